package study

import (
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/parsetune/parsetune/storage"
	"github.com/parsetune/parsetune/study/options"
	"github.com/parsetune/parsetune/study/summary"
	"github.com/parsetune/parsetune/trainer/settings"
)

// The names of records in study.db. All are JSON, to which a later release may only add fields.
const (
	stateRecord  = "state"
	spentRecord  = "spent"
	sampleRecord = "sample"
	runRecords   = "run/"
	phaseRecords = "phase/"
)

// state is what a study has decided so far. With the stored runs and trials, it is all that resuming needs.
type state struct {
	Identity identity
	Budget   time.Duration
	Round    int
	Done     bool

	Plan    *plan
	Engines map[string]*standing
	Rows    []summary.Phase
	Open    *openPhase
	Best    *best

	// Written is options.yaml as the study wrote it, by which it tells the user's edits.
	// There are two versions while the file is being replaced.
	Written []options.File
}

// standing is how far one engine has come.
type standing struct {
	Pace     pace
	Origin   options.Values // its starting settings
	Settings options.Values // its last phase's winner
	Measured *measure       // the runs behind its last row in the table
	Score    float64        // their mean on the sentences that the search sees
	Final    *summary.Delivered
}

// openPhase is what must not change when a phase is resumed.
type openPhase struct {
	ID        string
	Start     time.Duration
	Allowance allowance

	Members      []member `json:",omitempty"` // of a final phase
	EarlierScore float64  `json:",omitempty"` // of the model that it set aside
}

// change alters the state and stores it.
func (s *study) change(alter func(*state)) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	alter(&s.state)
	return s.put(stateRecord, s.state)
}

func (s *study) put(name string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return s.store.Put(name, data)
}

func (s *study) get(name string, into any) (found bool, err error) {
	data, err := s.store.Get(name)
	if errors.Is(err, storage.ErrNotFound) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	if err := json.Unmarshal(data, into); err != nil {
		return false, fmt.Errorf("%s: the record %q is damaged: %w", s.folder.path(databaseFile), name, err)
	}
	return true, nil
}

// settingsOf gives the settings that values, which have all been checked, stand for.
func settingsOf(values options.Values) settings.Settings {
	s := settings.Default()
	if err := s.Apply(values); err != nil {
		panic(err)
	}
	return s
}
