package study

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/parsetune/parsetune/analysis/fault"
	"github.com/parsetune/parsetune/study/summary"
	"github.com/parsetune/parsetune/study/worker"
	"github.com/parsetune/parsetune/trainer/settings"
)

const (
	shortestBudget = 5 * time.Second
	probeSteps     = 400
)

// replan makes a plan where there is none, or where the budget or the machine is no longer the one planned for.
func (s *study) replan(ctx context.Context) (changed bool, err error) {
	main := s.engines[len(s.engines)-1]
	old := s.state.Plan
	underWay := old != nil && old.Round == s.state.Round
	if underWay && (s.planHolds(main) || s.clock.now() >= s.end()) {
		return false, nil
	}
	if old == nil || old.Device != s.pool.Capacity(0).Device || !s.standing(main).Pace.isKnown(main) {
		err = s.probe(ctx, main)
	}
	if err == nil && !underWay {
		err = s.checkBudget(main)
	}
	if fault.Is(err) && old != nil && !underWay { // too little was added to a finished study, which stays as it was
		return false, cmp.Or(s.change(func(st *state) { st.Done, st.Round, st.Budget = true, old.Round, old.Budget }), err)
	}
	if err != nil {
		return false, err
	}
	next := s.makePlan()
	return true, s.change(func(st *state) { st.Plan = next })
}

func (s *study) planHolds(main *engine) bool {
	p := s.state.Plan
	slots := s.slots(s.incumbent(main))
	sameMachine := p.Device == s.pool.Capacity(0).Device && isNear(float64(slots), float64(p.Slots))
	// A whole run tells the speed better than the probe did. Once a search has begun, allowances stay comparable.
	if s.state.Open == nil && s.isToCome(main, settings.PhaseArchitecture) {
		sameMachine = sameMachine && isNear(s.standing(main).Pace.SecondsPerCost, p.SecondsPerCost)
	}
	return sameMachine && p.Budget == s.state.Budget && len(p.Engines) == len(s.engines) && p.Engines[main.name].Time > 0
}

func isNear(a, b float64) bool { return max(a, b) < 1.4*min(a, b) || a == b }

// probe measures the machine under full load, by a short real training whose model is the study's first.
func (s *study) probe(ctx context.Context, e *engine) error {
	if err := s.change(func(*state) { s.standing(e).Pace = pace{} }); err != nil {
		return err
	}
	ctx, cancel := s.clock.until(ctx, s.end())
	defer cancel()
	task := worker.Task{Settings: s.incumbent(e), AllData: len(s.data.Folds) == 0, KeepAbove: s.scoreToBeat()}
	if isNeural(task.Settings) {
		task.Steps, task.Limit = probeSteps, clamp(s.state.Budget/80, 400*time.Millisecond, 4*time.Second)
	}
	keep := func(result worker.Result) error { return s.offer(best{Engine: e.name, Score: result.Score}, result) }
	for attempt := 0; !s.paceOf(task.Settings).isKnown(e); attempt++ {
		if errors.Is(context.Cause(ctx), errOutOfTime) {
			return s.budgetFault(4 * max(s.state.Budget, s.clock.now()))
		}
		group, ctx := errgroup.WithContext(ctx)
		for slot := range max(1, s.slots(task.Settings)) {
			task.Seed = s.seedFor("probe %d %d", attempt, slot)
			r := run{name: "speed test", task: task, keep: keep}
			group.Go(func() error {
				_, err := s.execute(ctx, r)
				return err
			})
		}
		if err := group.Wait(); err != nil {
			return err
		}
		if isNeural(task.Settings) { // reading a large treebank in may have taken all of the time
			task.Limit = 2*task.Limit + seconds(s.paceOf(task.Settings).Overhead)
		}
	}
	return nil
}

// checkBudget refuses a budget in which not even the final model could be trained.
func (s *study) checkBudget(e *engine) error {
	start := s.incumbent(e)
	words := max(s.profile.TreeWords/2, fewestSteps*s.stepWords(start))
	done := s.clock.now() + scaled(s.runTime(start, words)+s.finishingTime(start, 1), 1.3)
	if done <= s.end() {
		return nil
	}
	return s.budgetFault(scaled(done, 1.2) + 2*time.Second) // the next attempt must start up again
}

func (s *study) budgetFault(least time.Duration) error {
	return usageFault(
		fmt.Sprintf("a budget of %s is too short for this treebank on this machine", summary.Duration(s.state.Budget)),
		"give at least --budget "+summary.Duration(least.Truncate(time.Second)+time.Second))
}
