package storage

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/c-bata/goptuna"
)

// GetAllTrials implements goptuna.Storage. The trials are in order of creation, and their maps must not be changed.
func (s *Store) GetAllTrials(studyID int) ([]goptuna.FrozenTrial, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var list string
	if err := s.db.QueryRow("SELECT json_group_array(trial_id) FROM trials WHERE study_id = ?", studyID).Scan(&list); err != nil {
		return nil, s.explain(err)
	}
	var ids []int
	if err := json.Unmarshal([]byte(list), &ids); err != nil {
		return nil, err
	}
	slices.Sort(ids)
	return s.trials(ids)
}

// GetTrial implements goptuna.Storage. The trial's maps must not be changed.
func (s *Store) GetTrial(trialID int) (goptuna.FrozenTrial, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	trials, err := s.trials([]int{trialID})
	if err != nil {
		return goptuna.FrozenTrial{}, err
	}
	return trials[0], nil
}

// GetBestTrial implements goptuna.Storage.
func (s *Store) GetBestTrial(studyID int) (goptuna.FrozenTrial, error) {
	var trialID int
	err := s.scanOne(&trialID, goptuna.ErrNoCompletedTrials, `SELECT trial_id
		FROM trials JOIN trial_values USING (trial_id) JOIN study_directions USING (study_id, objective)
		WHERE study_id = ? AND state = 'COMPLETE'
		ORDER BY iif(direction = 'MAXIMIZE', -1, 1) * coalesce(value, iif(value_type = 'INF_POS', 9e999, -9e999)), trial_id
		LIMIT 1`, studyID)
	if err != nil {
		return goptuna.FrozenTrial{}, err
	}
	return s.GetTrial(trialID)
}

// GetTrialNumberFromID implements goptuna.Storage.
func (s *Store) GetTrialNumberFromID(trialID int) (n int, err error) {
	err = s.scanOne(&n, goptuna.ErrInvalidTrialID, "SELECT number FROM trials WHERE trial_id = ?", trialID)
	return n, err
}

// GetTrialParam implements goptuna.Storage.
func (s *Store) GetTrialParam(trialID int, name string) (value float64, err error) {
	err = s.scanOne(&value, ErrNotFound, "SELECT param_value FROM trial_params WHERE trial_id = ? AND param_name = ?", trialID, name)
	return value, err
}

// GetTrialParams implements goptuna.Storage.
func (s *Store) GetTrialParams(trialID int) (map[string]any, error) {
	trial, err := s.GetTrial(trialID)
	return maps.Clone(trial.Params), err
}

// trials reads from the file only those that were not known to be finished.
func (s *Store) trials(ids []int) ([]goptuna.FrozenTrial, error) {
	unknown := slices.DeleteFunc(slices.Clone(ids), func(id int) bool { _, known := s.finished[id]; return known })
	fresh, err := s.load(unknown)
	if err != nil {
		return nil, err
	}
	trials := make([]goptuna.FrozenTrial, len(ids))
	for i, id := range ids {
		trial, known := s.finished[id]
		if !known {
			if fresh[id] == nil {
				return nil, goptuna.ErrInvalidTrialID
			}
			if trial = *fresh[id]; trial.State.IsFinished() {
				s.finished[id] = trial
			}
		}
		trials[i] = trial
	}
	return trials, nil
}

// loading is a batch of trials, read table by table.
type loading struct {
	*Store
	ids  string // a JSON array
	byID map[int]*goptuna.FrozenTrial
}

func (s *Store) load(ids []int) (map[int]*goptuna.FrozenTrial, error) {
	list, err := json.Marshal(ids)
	if err != nil || len(ids) == 0 {
		return nil, err
	}
	l := loading{s, string(list), map[int]*goptuna.FrozenTrial{}}
	// States come first: a trial seen as finished is then whole, whatever another process writes meanwhile.
	for _, read := range []func() error{l.states, l.params, l.intermediates, l.attributes} {
		if err := read(); err != nil {
			return nil, err
		}
	}
	return l.byID, nil
}

// each scans the batch's rows of "SELECT trial_id, selection" into columns, and calls use with each row's trial.
func (l loading) each(selection string, columns []any, use func(*goptuna.FrozenTrial) error) error {
	var id int
	query := "SELECT trial_id, " + selection + " WHERE trial_id IN (SELECT value FROM json_each(?))"
	return l.eachRow(query, l.ids, append([]any{&id}, columns...), func() error {
		if l.byID[id] == nil {
			l.byID[id] = &goptuna.FrozenTrial{
				ID: id, IntermediateValues: map[int]float64{}, InternalParams: map[string]float64{}, Params: map[string]any{},
				Distributions: map[string]any{}, UserAttrs: map[string]string{}, SystemAttrs: map[string]string{},
			}
		}
		return use(l.byID[id])
	})
}

func (l loading) states() error {
	var (
		studyID, position int
		state             string
		start, end        sql.NullTime
		value             number
	)
	return l.each(`study_id, number, state, datetime_start, datetime_complete, value, coalesce(value_type, '')
		FROM trials LEFT JOIN trial_values USING (trial_id)`,
		[]any{&studyID, &position, &state, &start, &end, &value.value, &value.kind}, func(t *goptuna.FrozenTrial) error {
			t.StudyID, t.Number, t.State = studyID, position, goptuna.TrialState(slices.Index(stateNames, state))
			t.DatetimeStart, t.DatetimeComplete, t.Value = start.Time, end.Time, value.decode()
			return nil
		})
}

func (l loading) params() error {
	var name, text string
	var value float64
	decoded := map[string]any{}
	return l.each("param_name, param_value, distribution_json FROM trial_params", []any{&name, &value, &text},
		func(t *goptuna.FrozenTrial) (err error) {
			if decoded[text] == nil {
				if decoded[text], err = decodeDistribution(text); err != nil {
					return fmt.Errorf("%s: %w", l.path, err)
				}
			}
			if d, ok := decoded[text].(goptuna.CategoricalDistribution); ok && !d.Contains(value) {
				return fmt.Errorf("%s: trial %d has no choice number %v for %s", l.path, t.ID, value, name)
			}
			t.InternalParams[name], t.Distributions[name] = value, decoded[text]
			t.Params[name], err = goptuna.ToExternalRepresentation(decoded[text], value)
			return err
		})
}

func (l loading) intermediates() error {
	var step int
	var value number
	return l.each("step, intermediate_value, intermediate_value_type FROM trial_intermediate_values",
		[]any{&step, &value.value, &value.kind}, func(t *goptuna.FrozenTrial) error {
			t.IntermediateValues[step] = value.decode()
			return nil
		})
}

func (l loading) attributes() error {
	var key, value string
	err := l.each(`"key", value_json FROM `+trialUser.table, []any{&key, &value}, func(t *goptuna.FrozenTrial) error {
		t.UserAttrs[key] = decodeAttribute(value)
		return nil
	})
	if err != nil {
		return err
	}
	return l.each(`"key", value_json FROM `+trialSystem.table, []any{&key, &value}, func(t *goptuna.FrozenTrial) error {
		t.SystemAttrs[key] = decodeAttribute(value)
		return nil
	})
}
