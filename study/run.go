package study

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/parsetune/parsetune/study/summary"
	"github.com/parsetune/parsetune/study/worker"
)

// failuresInARow is how many runs may fail, with no success between them, before the study stops.
const failuresInARow = 6

// run is one training, as a phase asks for it.
type run struct {
	name    string // for the progress display
	task    worker.Task
	watcher worker.Watcher
	again   bool // whatever result is stored
	// keep, unless nil, takes the model before the result is stored.
	keep func(worker.Result) error
}

// outcome is how a run ended: with a result, or with the reason why there is none.
type outcome struct {
	worker.Result
	Failure string `json:",omitempty"`
}

func (o outcome) ok() bool { return o.Failure == "" }

func (o outcome) outOfTime() bool { return o.Failure == errOutOfTime.Error() }

// key names everything that a task's result depends on.
func (r run) key() string {
	t := r.task
	text := fmt.Appendf(nil, "%q %d %t %d %d %d %t", t.Settings, t.Fold, t.AllData, t.Seed, t.Steps, t.Checks, t.Report)
	if t.WarmFrom != nil {
		text = fmt.Append(text, *t.WarmFrom)
	}
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:12])
}

// train does a run, or finds its result from before. An error ends the study, unless it is the cause
// with which the caller cancelled ctx; a run that fails or finds no time only says so in its outcome.
func (s *study) train(ctx context.Context, r run) (o outcome, err error) {
	if found, err := s.get(runRecords+r.key(), &o); found && !r.again || err != nil {
		return o, err
	}
	if o, err = s.execute(ctx, r); err != nil || !o.ok() {
		return o, err
	}
	stored := o
	stored.Model, stored.Predicted = nil, nil
	return o, s.put(runRecords+r.key(), stored)
}

func (s *study) execute(ctx context.Context, r run) (outcome, error) {
	r.task.Memory = s.memory(r.task.Settings)
	if r.keep == nil && r.task.Fold == 0 && len(s.data.Folds) > 0 { // only scores on the same sentences compare
		r.task.KeepAbove = s.scoreToBeat()
		r.keep = func(result worker.Result) error {
			return s.offer(best{Engine: engineOf(r.task.Settings), Score: result.Score}, result)
		}
	} else if r.keep == nil {
		r.task.KeepAbove = worker.KeepNone
	}
	watcher, hide := s.show(r)
	defer hide()

	started := s.clock.now()
	result, err := s.pool.Run(ctx, r.task, watcher)
	if failure, failed := errors.AsType[*worker.Failure](err); failed && failure.Hung && r.task.Report {
		// Any trial can be spared, but not a run that the table or the final model rests on.
		s.cfg.Say(fmt.Sprintf("%s is run again: %s", r.name, failure.Reason))
		result, err = s.pool.Run(ctx, r.task, watcher)
	}
	if failure, failed := errors.AsType[*worker.Failure](err); failed {
		return outcome{Failure: failure.Reason}, s.noteFailure(r.name, failure)
	}
	if errors.Is(err, errOutOfTime) {
		return outcome{Failure: errOutOfTime.Error()}, nil
	}
	if err != nil {
		return outcome{}, err
	}
	s.noteSuccess(r.task, result, s.clock.now()-started)
	if result.Model != nil {
		err = r.keep(result)
	}
	return outcome{Result: result}, err
}

func (s *study) noteSuccess(task worker.Task, result worker.Result, took time.Duration) {
	cost := s.cost(task.Settings)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.failures = 0
	if slept := seconds(result.Seconds) > took+tick; task.Members == nil && !slept {
		s.state.Engines[engineOf(task.Settings)].Pace.learn(result, cost, task)
	}
}

func (s *study) noteFailure(name string, failure *worker.Failure) error {
	s.cfg.Say(fmt.Sprintf("%s failed: %s", name, failure.Reason))
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.failures++; s.failures < failuresInARow {
		return nil
	}
	if failure.Fault != nil {
		return failure.Fault
	}
	return fmt.Errorf("%d trainings in a row have failed, the last because: %s\n  fix: check any values that you fixed in %s, "+
		"and the machine's free memory; the same command then resumes", failuresInARow, failure.Reason, s.folder.path(optionsFile))
}

// show lists a run in the status from when a worker takes it until hide is called.
func (s *study) show(r run) (watcher worker.Watcher, hide func()) {
	activity := &summary.Activity{Name: r.name}
	hide = func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.running = slices.DeleteFunc(s.running, func(a *summary.Activity) bool { return a == activity })
	}
	watcher = r.watcher
	watcher.Start = func(task *worker.Task) {
		hide()
		s.mu.Lock()
		s.running = append(s.running, activity)
		s.mu.Unlock()
		if r.watcher.Start != nil {
			r.watcher.Start(task)
		}
	}
	watcher.Progress = func(p worker.Progress) {
		s.mu.Lock()
		if activity.Done = p.Done; p.Check > 0 {
			activity.Score = &p.Score
		}
		s.mu.Unlock()
		if r.watcher.Progress != nil {
			r.watcher.Progress(p)
		}
	}
	return watcher, hide
}

// seedFor gives each purpose its own seed, short enough to type.
func (s *study) seedFor(format string, args ...any) uint64 {
	sum := sha256.Sum256(fmt.Appendf(fmt.Appendf(nil, "%d ", s.state.Identity.Seed), format, args...))
	return uint64(binary.BigEndian.Uint32(sum[:]))
}
