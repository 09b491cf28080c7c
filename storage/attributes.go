package storage

import (
	"database/sql"
	"encoding/json"
	"fmt"
)

// attributes is one of Optuna's four tables of named texts.
type attributes struct{ table, owner string }

var (
	studyUser   = attributes{"study_user_attributes", "study_id"}
	studySystem = attributes{"study_system_attributes", "study_id"}
	trialUser   = attributes{"trial_user_attributes", "trial_id"}
	trialSystem = attributes{"trial_system_attributes", "trial_id"}
)

func (a attributes) set(tx *sql.Tx, owner int, values map[string]string) error {
	statement := fmt.Sprintf(`REPLACE INTO %s (%s, "key", value_json) VALUES (?, ?, ?)`, a.table, a.owner)
	for key, value := range values {
		text, err := json.Marshal(value)
		if err != nil {
			return err
		}
		if a == trialSystem && key == "fixed_params" { // goptuna's queue writes JSON there, where Optuna expects an object
			text = []byte(value)
		}
		if _, err := tx.Exec(statement, owner, key, string(text)); err != nil {
			return err
		}
	}
	return nil
}

// SetStudyUserAttr implements goptuna.Storage.
func (s *Store) SetStudyUserAttr(studyID int, key, value string) error {
	return s.changeStudy(studyID, func(tx *sql.Tx) error { return studyUser.set(tx, studyID, map[string]string{key: value}) })
}

// SetStudySystemAttr implements goptuna.Storage.
func (s *Store) SetStudySystemAttr(studyID int, key, value string) error {
	return s.changeStudy(studyID, func(tx *sql.Tx) error { return studySystem.set(tx, studyID, map[string]string{key: value}) })
}

// SetTrialUserAttr implements goptuna.Storage.
func (s *Store) SetTrialUserAttr(trialID int, key, value string) error {
	return s.write(ifUnfinished(trialID, func(tx *sql.Tx) error { return trialUser.set(tx, trialID, map[string]string{key: value}) }))
}

// SetTrialSystemAttr implements goptuna.Storage.
func (s *Store) SetTrialSystemAttr(trialID int, key, value string) error {
	return s.write(ifUnfinished(trialID, func(tx *sql.Tx) error { return trialSystem.set(tx, trialID, map[string]string{key: value}) }))
}

// GetStudyUserAttrs implements goptuna.Storage.
func (s *Store) GetStudyUserAttrs(studyID int) (map[string]string, error) {
	return s.attributesOf(studyUser, studyID)
}

// GetStudySystemAttrs implements goptuna.Storage.
func (s *Store) GetStudySystemAttrs(studyID int) (map[string]string, error) {
	return s.attributesOf(studySystem, studyID)
}

// GetTrialUserAttrs implements goptuna.Storage.
func (s *Store) GetTrialUserAttrs(trialID int) (map[string]string, error) {
	return s.attributesOf(trialUser, trialID)
}

// GetTrialSystemAttrs implements goptuna.Storage.
func (s *Store) GetTrialSystemAttrs(trialID int) (map[string]string, error) {
	return s.attributesOf(trialSystem, trialID)
}

func (s *Store) attributesOf(a attributes, owner int) (map[string]string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	values := map[string]string{}
	var key, value string
	query := fmt.Sprintf(`SELECT "key", value_json FROM %s WHERE %s = ?`, a.table, a.owner)
	return values, s.eachRow(query, owner, []any{&key, &value}, func() error {
		values[key] = decodeAttribute(value)
		return nil
	})
}
