package study

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/parsetune/parsetune/study/summary"
)

// errStopped ends a study at the phase that the user named.
var errStopped = errors.New("stopped as asked")

func (s *study) work(ctx context.Context) error {
	s.cfg.Say(s.describeInputs())
	s.pool = s.cfg.Workers(s.data)
	defer s.pool.Close()
	if err := s.takeCommandsOptions(); err != nil {
		return err
	}
	// Neither Ctrl-C nor the end of the budget waits for a worker to answer.
	inBudget, cancel := s.clock.until(ctx, s.state.Budget)
	defer cancel()
	context.AfterFunc(inBudget, s.pool.Close)
	if err := s.pool.Ready(inBudget); err != nil && !errors.Is(err, errOutOfTime) {
		return err
	}
	announced := false
	for i, e := range s.engines {
		for _, p := range s.phasesToCome(e) {
			changed, err := s.replan(ctx)
			if err != nil {
				return err
			}
			if changed || !announced {
				s.cfg.Say(s.describePlan())
				announced = true
			}
			if err := s.advance(ctx, e, p); err != nil {
				return err
			}
			isLast := i == len(s.engines)-1 && p.name == phaseFinal
			if !isLast && s.stopsAfter(e, p) {
				return errStopped
			}
		}
	}
	if s.state.Best == nil {
		return errors.New("no model could be trained within the budget")
	}
	return s.change(func(st *state) { st.Done = true })
}

// advance runs one phase, between two readings of options.yaml.
func (s *study) advance(ctx context.Context, e *engine, p phase) error {
	if err := s.refreshOptions(); err != nil {
		return err
	}
	if err := s.runPhase(ctx, e, p); err != nil {
		return err
	}
	s.cfg.Say(describePhase(s.state.Rows[len(s.state.Rows)-1], s.data.Scoring.Metric))
	if err := s.refreshOptions(); err != nil {
		return err
	}
	status, err := s.publishStatus(summary.Running, "")
	return cmp.Or(err, s.publishSummary(status))
}

// stopsAfter takes a name that several engines have for the last one's.
func (s *study) stopsAfter(e *engine, p phase) bool {
	later := s.engines[slices.Index(s.engines, e)+1:]
	return s.cfg.StopAfter == e.name+"/"+p.name ||
		s.cfg.StopAfter == p.name && !slices.ContainsFunc(later, func(e *engine) bool { return s.isToCome(e, p.name) })
}
