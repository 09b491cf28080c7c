package storage

import (
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"math"
	"time"

	"github.com/c-bata/goptuna"
)

// ReasonKey is the user attribute that says why a trial was pruned or failed.
const ReasonKey = "reason"

// Outcome is how a trial ended.
type Outcome struct {
	State  goptuna.TrialState // complete, pruned or failed
	Value  float64            // not stored for a failed trial
	Reason string
	Attrs  map[string]string // added to its user attributes, which Optuna's tools show
}

// Finish stores all of a trial's outcome or none of it. A value that is not finite fails the trial.
// A trial finishes once: after that, the error is goptuna.ErrTrialCannotBeUpdated.
func (s *Store) Finish(trialID int, o Outcome) error {
	if !o.State.IsFinished() {
		return fmt.Errorf("trial %d cannot finish in the state %s", trialID, stateNames[o.State])
	}
	if hasValue(o.State) && (math.IsNaN(o.Value) || math.IsInf(o.Value, 0)) {
		o.State, o.Reason = goptuna.TrialStateFail, fmt.Sprintf("its score was %v", o.Value)
	}
	attrs := map[string]string{}
	maps.Copy(attrs, o.Attrs)
	if o.Reason != "" {
		attrs[ReasonKey] = o.Reason
	}
	return s.writeDurably(ifUnfinished(trialID, func(tx *sql.Tx) error {
		if err := fill(tx, trialID, goptuna.FrozenTrial{State: o.State, Value: o.Value, UserAttrs: attrs}); err != nil {
			return err
		}
		return setState(tx, trialID, o.State)
	}))
}

// Requeue makes an unfinished trial wait to be run again. It keeps its number, parameters and attributes,
// and forgets its intermediate values.
func (s *Store) Requeue(trialID int) error {
	return s.write(ifUnfinished(trialID, func(tx *sql.Tx) error {
		if _, err := tx.Exec("DELETE FROM trial_intermediate_values WHERE trial_id = ?", trialID); err != nil {
			return err
		}
		return setState(tx, trialID, goptuna.TrialStateWaiting)
	}))
}

// StartTrial sets a study's oldest waiting trial running, or else creates one.
func (s *Store) StartTrial(studyID int) (trialID int, err error) {
	err = s.write(func(tx *sql.Tx) error {
		return tx.QueryRow(`UPDATE trials SET state = 'RUNNING', datetime_start = ?
			WHERE trial_id = (SELECT min(trial_id) FROM trials WHERE study_id = ? AND state = 'WAITING') RETURNING trial_id`,
			encodeTime(time.Now()), studyID).Scan(&trialID)
	})
	if errors.Is(err, sql.ErrNoRows) {
		return s.CreateNewTrial(studyID)
	}
	return trialID, err
}
