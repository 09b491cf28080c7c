// Package study tunes a parser: it plans phases to fit a budget, runs their trials in worker processes,
// confirms each phase's winner, and keeps all of it in a folder from which the same call resumes.
package study

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/parsetune/parsetune/analysis"
	"github.com/parsetune/parsetune/analysis/fault"
	"github.com/parsetune/parsetune/storage"
	"github.com/parsetune/parsetune/study/options"
	"github.com/parsetune/parsetune/study/summary"
	"github.com/parsetune/parsetune/study/worker"
	"github.com/parsetune/parsetune/trainer/settings"
)

// DefaultBudget is that of a new study.
const DefaultBudget = 8 * time.Hour

// Config describes a study. Where Budget, Seed or Validation is unset, a resumed study keeps its own.
type Config struct {
	Dir        string
	Data       Data
	Budget     time.Duration
	Started    time.Time // when the command began: reading the data counts against the budget
	Seed       *uint64
	Validation string

	// Options' chosen values are where a new study starts; its fixed values and ranges beat options.yaml.
	Options   options.File
	StopAfter string // a phase, as "name" or "engine/name"
	Seeds     int    // that confirm each winner; 0 for as many as the budget allows
	Trials    int    // at most, in each searching phase; 0 for no limit
	Single    bool   // deliver no ensemble

	Workers func(*worker.Data) Pool
	Command []string             // for the report, and for remedies
	Say     func(message string) // hears the plan, each phase's result, and every failure
	Watch   func(summary.Status) // is called every second
}

// Pool runs a study's tasks, as worker.Pool does.
type Pool interface {
	Ready(context.Context) error
	Capacity(memory int64) worker.Machine
	Run(context.Context, worker.Task, worker.Watcher) (worker.Result, error)
	Close()
}

type study struct {
	cfg        Config
	folder     *folder
	store      *storage.Store
	pool       Pool
	clock      *clock
	halted     func() error // why the study must stop, if it must
	engines    []*engine
	profile    analysis.Profile
	taught     analysis.Profile // of TRAIN with the related treebanks
	enough     int              // training words past which little is gained
	validation analysis.Validation
	data       *worker.Data

	// The user's say. It changes only between phases.
	fixed  options.Values
	ranges map[string]options.Range

	delivering sync.Mutex // one model at a time replaces parser.model
	publishing sync.Mutex // a later status never lands before an earlier one

	mu       sync.Mutex // guards what follows from the runs and the status, which have goroutines of their own
	state    state
	current  *summary.Current
	running  []*summary.Activity
	failures int // in a row
}

// Run starts or resumes the study in cfg.Dir, and works until it is done, stopped or cancelled.
// The status is meaningful, if it has a State, even with an error.
func Run(ctx context.Context, cfg Config) (status summary.Status, err error) {
	if err := cfg.check(); err != nil {
		return status, err
	}
	s := &study{cfg: cfg, profile: analysis.Describe(cfg.Data.Train.Sentences)}
	if s.taught = s.profile; len(cfg.Data.Related) > 0 {
		s.taught = analysis.Describe(cfg.Data.withRelated())
	}
	s.enough = settings.EnoughWords(s.taught.Words)
	if s.folder, err = claim(ctx, cfg.Dir); err != nil {
		return status, err
	}
	defer s.folder.release()
	if err := awaitOtherHost(ctx, cfg.Dir, cfg.Say); err != nil {
		return status, err
	}
	if s.store, err = storage.Open(s.folder.path(databaseFile)); err != nil {
		return status, err
	}
	defer func() { err = cmp.Or(err, s.store.Close()) }()

	ctx, halt := context.WithCancelCause(ctx)
	defer halt(nil)
	s.halted = func() error { return context.Cause(ctx) }
	if err := s.open(ctx); err != nil {
		return status, err
	}
	if !s.state.Done {
		var publisher sync.WaitGroup
		publishing, stop := context.WithCancel(ctx)
		publisher.Go(func() { s.keepPublishing(publishing, halt) })
		err = s.work(ctx)
		stop()
		publisher.Wait()
	}
	return s.conclude(err)
}

func (c Config) check() error {
	if c.Budget != 0 && c.Budget < shortestBudget {
		return usageFault(fmt.Sprintf("a budget of %s is too short", c.Budget), "give at least --budget "+summary.Duration(shortestBudget))
	}
	return cmp.Or(checkValidation(c.Validation, c.Data), checkPhaseName(c.StopAfter, engines))
}

func usageFault(cause, remedy string) error { return &fault.Error{Cause: cause, Remedy: remedy} }

// open loads the study or begins it. It writes nothing until it knows that the command fits the study.
func (s *study) open(ctx context.Context) error {
	var spent time.Duration
	resumed, err := s.get(stateRecord, &s.state)
	_, unread := s.get(spentRecord, &spent)
	if err := cmp.Or(err, unread, s.readEdits()); err != nil {
		return err
	}
	if !resumed {
		defaults := settings.Default()
		blank := identity{Seed: 1, Validation: validationAuto, Scoring: scoringOf(options.Values(defaults.Assignments()).With(s.cfg.Options.Chosen))}
		s.state = state{Identity: s.identify(blank), Budget: DefaultBudget, Round: 1, Engines: map[string]*standing{}}
	}
	if err := s.checkIdentity(); err != nil {
		return err
	}
	s.divide()
	if err := s.chooseEngines(); err != nil {
		return err
	}
	s.takeBudget()
	if open := s.state.Open; open != nil { // a kill may have come before the time was next stored
		spent = max(spent, open.Start)
	}
	if !s.state.Done {
		spent += time.Since(s.cfg.Started)
	}
	s.clock = startClock(ctx, spent)
	s.folder.sweep()
	if _, err := os.Stat(s.folder.path(summary.ModelFile)); errors.Is(err, os.ErrNotExist) && !s.state.Done {
		s.state.Best = nil
	}
	return s.change(func(*state) {})
}

func (s *study) takeBudget() {
	switch st := &s.state; {
	case st.Done && s.cfg.Budget > st.Budget:
		st.Done, st.Round, st.Budget = false, st.Round+1, s.cfg.Budget
	case st.Done:
		s.cfg.Say(fmt.Sprintf("This study is finished. To continue it, give a --budget above %s.", summary.Duration(st.Budget)))
	case s.cfg.Budget > 0:
		st.Budget = s.cfg.Budget
	}
}

func (s *study) chooseEngines() error {
	name, chosen := s.fixed.Get("engine")
	if !chosen && len(s.data.Folds) == 0 { // nothing could decide between two
		name, chosen = settings.EngineNeural, true
	}
	s.engines = slices.DeleteFunc(slices.Clone(engines), func(e *engine) bool { return chosen && e.name != name })
	if len(s.engines) == 0 {
		return usageFault(fmt.Sprintf("the %s engine cannot be tuned", name), "leave --engine out")
	}
	for _, e := range s.engines {
		if s.standing(e) == nil {
			start := s.pinned(e.start(s).With(s.cfg.Options.Chosen.Without("engine")))
			s.state.Engines[e.name] = &standing{Origin: start, Settings: start}
		}
	}
	return checkPhaseName(s.cfg.StopAfter, s.engines)
}
