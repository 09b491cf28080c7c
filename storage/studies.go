package storage

import (
	"crypto/rand"
	"database/sql"
	"errors"
	"strings"

	"github.com/c-bata/goptuna"
)

// CreateNewStudy implements goptuna.Storage. The study minimises until its direction is set.
func (s *Store) CreateNewStudy(name string) (studyID int, err error) {
	if name == "" {
		name = goptuna.DefaultStudyNamePrefix + rand.Text()
	}
	err = s.write(func(tx *sql.Tx) error {
		if err := tx.QueryRow("INSERT INTO studies (study_name) VALUES (?) RETURNING study_id", name).Scan(&studyID); err != nil {
			return err
		}
		return setDirection(tx, studyID, goptuna.StudyDirectionMinimize)
	})
	return studyID, err
}

// DeleteStudy implements goptuna.Storage.
func (s *Store) DeleteStudy(studyID int) error {
	return s.changeStudy(studyID, func(tx *sql.Tx) error {
		clear(s.finished)
		_, err := tx.Exec("DELETE FROM studies WHERE study_id = ?", studyID)
		return err
	})
}

// SetStudyDirection implements goptuna.Storage.
func (s *Store) SetStudyDirection(studyID int, direction goptuna.StudyDirection) error {
	return s.changeStudy(studyID, func(tx *sql.Tx) error { return setDirection(tx, studyID, direction) })
}

func setDirection(tx *sql.Tx, studyID int, direction goptuna.StudyDirection) error {
	_, err := tx.Exec("REPLACE INTO study_directions (study_id, objective, direction) VALUES (?, 0, ?)",
		studyID, strings.ToUpper(string(direction)))
	return err
}

func (s *Store) changeStudy(studyID int, change func(*sql.Tx) error) error {
	return s.write(func(tx *sql.Tx) error {
		var exists bool
		if err := tx.QueryRow("SELECT count(*) FROM studies WHERE study_id = ?", studyID).Scan(&exists); err != nil {
			return err
		}
		if !exists {
			return goptuna.ErrInvalidStudyID
		}
		return change(tx)
	})
}

// GetStudyIDFromName implements goptuna.Storage. It returns ErrNotFound for an unknown name.
func (s *Store) GetStudyIDFromName(name string) (studyID int, err error) {
	err = s.scanOne(&studyID, ErrNotFound, "SELECT study_id FROM studies WHERE study_name = ?", name)
	return studyID, err
}

// GetStudyIDFromTrialID implements goptuna.Storage.
func (s *Store) GetStudyIDFromTrialID(trialID int) (studyID int, err error) {
	err = s.scanOne(&studyID, goptuna.ErrInvalidTrialID, "SELECT study_id FROM trials WHERE trial_id = ?", trialID)
	return studyID, err
}

// GetStudyNameFromID implements goptuna.Storage.
func (s *Store) GetStudyNameFromID(studyID int) (name string, err error) {
	err = s.scanOne(&name, goptuna.ErrInvalidStudyID, "SELECT study_name FROM studies WHERE study_id = ?", studyID)
	return name, err
}

// GetStudyDirection implements goptuna.Storage.
func (s *Store) GetStudyDirection(studyID int) (direction goptuna.StudyDirection, err error) {
	err = s.scanOne(&direction, goptuna.ErrInvalidStudyID,
		"SELECT lower(direction) FROM study_directions WHERE study_id = ? AND objective = 0", studyID)
	return direction, err
}

// GetAllStudySummaries implements goptuna.Storage. The studies are in order of creation.
func (s *Store) GetAllStudySummaries() ([]goptuna.StudySummary, error) {
	var all []goptuna.StudySummary
	var study goptuna.StudySummary
	s.mu.Lock()
	err := s.eachRow(`SELECT study_id, study_name, lower(direction) FROM studies JOIN study_directions USING (study_id)
		WHERE objective = ? ORDER BY study_id`, 0, []any{&study.ID, &study.Name, &study.Direction}, func() error {
		all = append(all, study)
		return nil
	})
	s.mu.Unlock()
	for i := 0; i < len(all) && err == nil; i++ {
		err = s.summarise(&all[i])
	}
	return all, err
}

func (s *Store) summarise(study *goptuna.StudySummary) error {
	trials, err := s.GetAllTrials(study.ID)
	if err != nil {
		return err
	}
	if len(trials) > 0 {
		study.DatetimeStart = trials[0].DatetimeStart
	}
	if study.BestTrial, err = s.GetBestTrial(study.ID); err != nil && !errors.Is(err, goptuna.ErrNoCompletedTrials) {
		return err
	}
	if study.UserAttrs, err = s.GetStudyUserAttrs(study.ID); err != nil {
		return err
	}
	study.SystemAttrs, err = s.GetStudySystemAttrs(study.ID)
	return err
}
