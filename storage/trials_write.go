package storage

import (
	"database/sql"
	"errors"
	"math"
	"slices"
	"time"

	"github.com/c-bata/goptuna"
)

// CreateNewTrial implements goptuna.Storage.
func (s *Store) CreateNewTrial(studyID int) (int, error) {
	return s.CloneTrial(studyID, goptuna.FrozenTrial{State: goptuna.TrialStateRunning, DatetimeStart: time.Now()})
}

// CloneTrial implements goptuna.Storage.
func (s *Store) CloneTrial(studyID int, base goptuna.FrozenTrial) (trialID int, err error) {
	err = s.changeStudy(studyID, func(tx *sql.Tx) error {
		err := tx.QueryRow(`INSERT INTO trials (study_id, number, state, datetime_start, datetime_complete)
			VALUES (?1, (SELECT count(*) FROM trials WHERE study_id = ?1), ?2, ?3, ?4) RETURNING trial_id`,
			studyID, stateNames[base.State], encodeTime(base.DatetimeStart), encodeTime(base.DatetimeComplete)).Scan(&trialID)
		if err != nil {
			return err
		}
		return fill(tx, trialID, base)
	})
	return trialID, err
}

func fill(tx *sql.Tx, trialID int, base goptuna.FrozenTrial) error {
	for name, value := range base.InternalParams {
		if err := setParam(tx, trialID, name, value, base.Distributions[name]); err != nil {
			return err
		}
	}
	for step, value := range base.IntermediateValues {
		if err := setIntermediate(tx, trialID, step, value); err != nil {
			return err
		}
	}
	if hasValue(base.State) {
		if err := setValue(tx, trialID, base.Value); err != nil {
			return err
		}
	}
	if err := trialUser.set(tx, trialID, base.UserAttrs); err != nil {
		return err
	}
	return trialSystem.set(tx, trialID, base.SystemAttrs)
}

func hasValue(state goptuna.TrialState) bool {
	return state == goptuna.TrialStateComplete || state == goptuna.TrialStatePruned
}

// SetTrialValue implements goptuna.Storage. A trial whose value is NaN can end only as failed.
func (s *Store) SetTrialValue(trialID int, value float64) error {
	return s.write(ifUnfinished(trialID, func(tx *sql.Tx) error { return setValue(tx, trialID, value) }))
}

// SetTrialIntermediateValue implements goptuna.Storage. A step's last value stands.
func (s *Store) SetTrialIntermediateValue(trialID, step int, value float64) error {
	return s.write(ifUnfinished(trialID, func(tx *sql.Tx) error { return setIntermediate(tx, trialID, step, value) }))
}

// SetTrialParam implements goptuna.Storage.
func (s *Store) SetTrialParam(trialID int, name string, value float64, distribution any) error {
	return s.write(ifUnfinished(trialID, func(tx *sql.Tx) error { return setParam(tx, trialID, name, value, distribution) }))
}

// SetTrialState implements goptuna.Storage. Only a waiting trial can be set running, so that one caller alone claims it.
func (s *Store) SetTrialState(trialID int, state goptuna.TrialState) error {
	return s.write(ifUnfinished(trialID, func(tx *sql.Tx) error {
		if state != goptuna.TrialStateRunning {
			return setState(tx, trialID, state)
		}
		err := tx.QueryRow("UPDATE trials SET state = 'RUNNING', datetime_start = ? WHERE trial_id = ? AND state = 'WAITING' RETURNING 0",
			encodeTime(time.Now()), trialID).Scan(new(int))
		if errors.Is(err, sql.ErrNoRows) {
			return goptuna.ErrTrialCannotBeUpdated
		}
		return err
	}))
}

// ifUnfinished makes change refuse a trial that has finished, or does not exist.
func ifUnfinished(trialID int, change func(*sql.Tx) error) func(*sql.Tx) error {
	return func(tx *sql.Tx) error {
		var state string
		switch err := tx.QueryRow("SELECT state FROM trials WHERE trial_id = ?", trialID).Scan(&state); {
		case errors.Is(err, sql.ErrNoRows):
			return goptuna.ErrInvalidTrialID
		case err != nil:
			return err
		case goptuna.TrialState(slices.Index(stateNames, state)).IsFinished():
			return goptuna.ErrTrialCannotBeUpdated
		}
		return change(tx)
	}
}

// setState fails a trial that would be complete without a value: Optuna cannot read such a one.
func setState(tx *sql.Tx, trialID int, state goptuna.TrialState) error {
	var ended time.Time
	if state.IsFinished() {
		ended = time.Now()
	}
	_, err := tx.Exec(`UPDATE trials SET datetime_complete = ?3,
		state = iif(?2 = 'COMPLETE' AND NOT EXISTS (SELECT 1 FROM trial_values WHERE trial_id = ?1), 'FAIL', ?2)
		WHERE trial_id = ?1`, trialID, stateNames[state], encodeTime(ended))
	return err
}

func setValue(tx *sql.Tx, trialID int, value float64) error {
	if math.IsNaN(value) {
		_, err := tx.Exec("DELETE FROM trial_values WHERE trial_id = ?", trialID)
		return err
	}
	n := encodeNumber(value)
	_, err := tx.Exec("REPLACE INTO trial_values (trial_id, objective, value, value_type) VALUES (?, 0, ?, ?)", trialID, n.value, n.kind)
	return err
}

func setIntermediate(tx *sql.Tx, trialID, step int, value float64) error {
	n := encodeNumber(value)
	_, err := tx.Exec(`REPLACE INTO trial_intermediate_values (trial_id, step, intermediate_value, intermediate_value_type)
		VALUES (?, ?, ?, ?)`, trialID, step, n.value, n.kind)
	return err
}

func setParam(tx *sql.Tx, trialID int, name string, value float64, distribution any) error {
	text, err := encodeDistribution(distribution)
	if err != nil {
		return err
	}
	_, err = tx.Exec("REPLACE INTO trial_params (trial_id, param_name, param_value, distribution_json) VALUES (?, ?, ?, ?)",
		trialID, name, value, text)
	return err
}
