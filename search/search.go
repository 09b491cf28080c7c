// Package search looks for the point of a Space with the highest score, one goptuna study at a time.
// It knows nothing of what the parameters mean.
package search

import (
	"errors"
	"sync"

	"github.com/c-bata/goptuna"

	"github.com/parsetune/parsetune/storage"
)

// Options describes a search.
type Options struct {
	Space Space
	Seed  uint64
	// First, unless nil, is a new search's first trial, and the search expects good points to lie near it.
	First Point
	// NoPrior drops that expectation.
	NoPrior bool
}

// Search hands out trials and takes their results. All its state is in the store, and goroutines may share it.
type Search struct {
	store   *storage.Store
	study   *goptuna.Study
	space   Space
	sampler *sampler
	asking  sync.Mutex // each proposal must see the ones before it
}

// Open starts the study of that name, or resumes it. Trials that were left running wait to be run again,
// so only one Search may be open on a study.
func Open(store *storage.Store, name string, o Options) (*Search, error) {
	if err := o.Space.check(); err != nil {
		return nil, err
	}
	s := &Search{store: store, space: o.Space, sampler: newSampler(o)}
	if err := s.load(name); err != nil {
		return nil, err
	}
	trials, err := s.study.GetTrials()
	if err != nil {
		return nil, err
	}
	if len(trials) == 0 && o.First != nil {
		return s, s.Enqueue(o.First)
	}
	for _, trial := range trials {
		if trial.State == goptuna.TrialStateRunning {
			if err := store.Requeue(trial.ID); err != nil {
				return nil, err
			}
		}
	}
	return s, nil
}

// load takes the steps of goptuna.CreateStudy itself, because a killed process may have taken only the first.
func (s *Search) load(name string) error {
	id, err := s.store.GetStudyIDFromName(name)
	if errors.Is(err, storage.ErrNotFound) {
		id, err = s.store.CreateNewStudy(name)
	}
	if err != nil {
		return err
	}
	if err := s.store.SetStudyDirection(id, goptuna.StudyDirectionMaximize); err != nil {
		return err
	}
	s.study, err = goptuna.LoadStudy(name,
		goptuna.StudyOptionStorage(s.store),
		goptuna.StudyOptionLogger(nil),
		goptuna.StudyOptionRelativeSampler(s.sampler),
		goptuna.StudyOptionDefineSearchSpace(s.space.distributions()),
		goptuna.StudyOptionPruner(pruner{}))
	return err
}

// Enqueue has point tried exactly as it is, even outside the Space's ranges, before any new proposal.
// Parameters that it leaves out are proposed, and those that do not apply are dropped.
func (s *Search) Enqueue(point Point) error {
	trial, err := s.space.waiting(point)
	if err != nil {
		return err
	}
	_, err = s.store.CloneTrial(s.study.ID, trial)
	return err
}

// Ask starts the oldest waiting trial, or else a new one, away from those that are running.
func (s *Search) Ask() (Trial, error) {
	s.asking.Lock()
	defer s.asking.Unlock()
	id, err := s.store.StartTrial(s.study.ID)
	if err != nil {
		return Trial{}, err
	}
	frozen, err := s.store.GetTrial(id)
	if err != nil {
		return Trial{}, err
	}
	trial := trialOf(frozen)
	return trial, s.space.complete(trial.Point, &goptuna.Trial{Study: s.study, ID: id})
}

// Report stores a running trial's score on one fold so far, and says whether it is too weak to go on.
// The caller decides: to stop the trial, Tell that it was Pruned.
func (s *Search) Report(trial Trial, at Progress, score float64) (hopeless bool, err error) {
	err = (&goptuna.Trial{Study: s.study, ID: trial.ID}).ShouldPrune(at.step(), score)
	if errors.Is(err, goptuna.ErrTrialPruned) {
		return true, nil
	}
	return false, err
}

// Tell finishes a trial, in one transaction. The search steers away from a failed trial's point.
func (s *Search) Tell(trial Trial, outcome Outcome) error { return s.store.Finish(trial.ID, outcome) }

// Trials lists every trial, by number.
func (s *Search) Trials() ([]Trial, error) {
	frozen, err := s.study.GetTrials()
	trials := make([]Trial, len(frozen))
	for i := range frozen {
		trials[i] = trialOf(frozen[i])
	}
	return trials, err
}
