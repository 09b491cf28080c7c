package study

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/parsetune/parsetune/study/options"
	"github.com/parsetune/parsetune/study/summary"
	"github.com/parsetune/parsetune/trainer/settings"
)

const (
	noteUnaffordable = "not affordable"
	noteNoValidation = "too little data to validate on"
)

// lab is one phase at work: what it starts from, what it may spend, and the row that it fills in.
type lab struct {
	*study
	engine    *engine
	id        string
	allowance allowance
	incumbent options.Values

	until    time.Duration // when the phase should end
	deadline time.Duration // when it must

	row         summary.Phase
	next        standing // the engine's standing once the phase has ended
	record      phaseRecord
	experiments *experiments
}

// phaseRecord is the bulky part of a finished phase's results.
type phaseRecord struct {
	Trials      []summary.Trial
	Importances []summary.Importance
}

func phaseID(engine, name string, round int) string { return engine + "/" + name + roundSuffix(round) }

func (s *study) runPhase(ctx context.Context, e *engine, p phase) error {
	l, err := s.openLab(e, p)
	if err != nil {
		return err
	}
	if l.allowance.Folds == 0 && p.name != phaseFinal {
		l.row.Note = noteNoValidation
		return l.close()
	}
	limited, cancel := s.clock.until(ctx, l.deadline)
	defer cancel()
	if err := p.run(limited, l); err != nil {
		return err
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return l.close()
}

func (s *study) openLab(e *engine, p phase) (*lab, error) {
	l := &lab{
		study: s, engine: e, id: phaseID(e.name, p.name, s.state.Round), incumbent: s.incumbent(e), next: *s.standing(e),
		row: summary.Phase{Engine: e.name, Name: p.name, Round: s.state.Round},
	}
	l.next.Settings = l.incumbent
	err := s.change(func(st *state) {
		if st.Open == nil || st.Open.ID != l.id {
			st.Open = &openPhase{ID: l.id, Start: s.clock.now(), Allowance: st.Plan.Engines[e.name]}
		}
		s.current = &summary.Current{Engine: e.name, Name: p.name}
	})
	l.allowance = s.state.Open.Allowance
	l.schedule(p)
	return l, err
}

// schedule shares out the time that is really left, so that a phase that ends early or late moves the others.
func (l *lab) schedule(p phase) {
	planned := l.state.Plan.Engines[l.engine.name]
	end, grace := l.end(), time.Duration(0)
	for _, later := range l.engines[slices.Index(l.engines, l.engine)+1:] {
		// A later engine can better spare a little time than this one can lose a phase's work.
		end, grace = end-l.state.Plan.Engines[later.name].Time, planned.Time/2
	}
	if p.name == phaseFinal {
		l.until, l.deadline = end+grace, end+2*grace+(l.state.Budget-l.end())*2/3
		return
	}
	shares := 0.0
	for _, later := range l.phasesToCome(l.engine) {
		shares += later.share
	}
	final := planned.FinalTime
	if !isNeural(l.incumbent) {
		final = max(4*l.runTime(l.incumbent, 0)-2*grace, seconds(2*l.paceOf(l.incumbent).Longest)-2*grace, planned.Time/10)
	} else if shares == p.share { // the last search: the model's size is known, and so is what it needs
		final = min(final, scaled(l.fullFinalTime(l.incumbent), 1.2))
	}
	const sureOfFinal = 0.85
	l.deadline = end + grace - scaled(final, sureOfFinal)
	l.until = l.deadline
	if start := l.state.Open.Start; p.share > 0 {
		l.until = start + scaled(end-final-start, p.share/shares)
	}
}

// close makes the phase's results permanent. Everything before its one change of state may be done twice.
func (l *lab) close() error {
	if err := l.closeExperiments(); err != nil {
		return err
	}
	l.row.Seconds = (l.clock.now() - l.state.Open.Start).Seconds()
	l.row.Changes = changes(l.standing(l.engine).Settings, l.next.Settings)
	if l.row.Options == "" {
		steps := 0
		if m := l.next.Measured; m != nil && l.row.LAS != nil {
			steps = l.stepsFor(m.Settings, m.Words)
		}
		if err := l.writeWinner(&l.row, l.next.Settings, steps, l.confirmSeed(0, 0)); err != nil {
			return err
		}
	}
	if err := l.put(phaseRecords+l.id, l.record); err != nil {
		return err
	}
	return l.change(func(st *state) {
		l.next.Pace = l.standing(l.engine).Pace
		*l.standing(l.engine) = l.next
		st.Rows, st.Open, l.current = append(st.Rows, l.row), nil, nil
	})
}

func changes(from, to options.Values) (all []summary.Change) {
	for _, a := range to {
		if before, _ := from.Get(a.Key); before != a.Value {
			all = append(all, summary.Change{Key: a.Key, From: before, To: a.Value})
		}
	}
	return all
}

// stepsFor turns an allowance of words into the steps by which a run is stored and repeated.
func (s *study) stepsFor(values options.Values, words int) int {
	if words == 0 || !isNeural(values) {
		return 0
	}
	if settingsOf(values).Neural.Transfer == settings.TransferOwn {
		// Without the related treebanks a model converges sooner, and on equal words it would win every short trial.
		const leastSteps = 200
		sooner := float64(settings.EnoughWords(s.profile.Words)) / float64(s.enough)
		words = max(int(sooner*float64(words)), min(words, leastSteps*s.stepWords(values)))
	}
	return max(1, words/s.stepWords(values))
}

// stepWords is what one step of the neural engine learns from.
func (s *study) stepWords(values options.Values) int {
	return min(settingsOf(values).Neural.BatchWords, s.taught.Words)
}

// checkPhaseName refuses a name that --stop-after could never meet.
func checkPhaseName(name string, among []*engine) error {
	var names []string
	for _, e := range among {
		for _, p := range e.phases {
			if name == "" || p.name == name || e.name+"/"+p.name == name {
				return nil
			}
			names = append(names, p.name)
		}
	}
	return usageFault(fmt.Sprintf("this study has no phase %q", name), "the nearest one is "+settings.Nearest(name, names))
}
