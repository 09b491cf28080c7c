package study

import (
	"context"
	"slices"

	"github.com/parsetune/parsetune/study/options"
	"github.com/parsetune/parsetune/study/summary"
)

// engine is one kind of parser, with the phases that tune it.
type engine struct {
	name   string
	start  func(*study) options.Values // its settings before any phase
	phases []phase
}

// engines lists them in the order in which a study runs them. The last gets most of the budget.
var engines = []*engine{transitionEngine, neuralEngine}

// phase is one row of the table of gains. The runner owns time, storage and resumption: a phase that is resumed
// is simply run again, and finds the results that it had.
type phase struct {
	name  string
	share float64 // of the engine's time for searching; 0 for a phase that does not search
	once  bool    // not run again when a larger budget continues the study
	run   func(context.Context, *lab) error
}

// The phases that every engine has.
const (
	phaseDefault  = "default"
	phaseAnalysis = "analysis"
	phaseFinal    = "final"
)

// searching makes a phase out of a function that proposes better settings than lab.incumbent, through sampleSpace
// or lab.try. Its proposal is then confirmed on sentences and seeds that it has not seen.
func searching(name string, share float64, propose func(context.Context, *lab) (options.Values, error)) phase {
	return phase{name: name, share: share, run: func(ctx context.Context, l *lab) error {
		if !l.allowance.Search || ctx.Err() != nil {
			l.row.Note = noteUnaffordable
			return nil
		}
		winner, err := propose(ctx, l)
		if err != nil {
			return err
		}
		return l.confirm(ctx, winner)
	}}
}

func (s *study) standing(e *engine) *standing { return s.state.Engines[e.name] }

// incumbent is an engine's best settings so far, with the user's values.
func (s *study) incumbent(e *engine) options.Values { return s.pinned(s.standing(e).Settings) }

// pinned lays the user's values over one engine's settings.
func (s *study) pinned(values options.Values) options.Values {
	all := settingsOf(values.With(s.fixed.Without("engine")).With(s.state.Identity.Scoring))
	return all.Assignments()
}

// phasesToCome lists an engine's unfinished phases in this round.
func (s *study) phasesToCome(e *engine) []phase {
	if s.state.Done || !slices.Contains(s.engines, e) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(e.phases), func(p phase) bool {
		return slices.ContainsFunc(s.state.Rows, func(row summary.Phase) bool {
			return row.Engine == e.name && row.Name == p.name && (p.once || row.Round == s.state.Round)
		})
	})
}

func (s *study) isToCome(e *engine, name string) bool {
	return slices.ContainsFunc(s.phasesToCome(e), func(p phase) bool { return p.name == name })
}
