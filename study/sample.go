package study

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/c-bata/goptuna"

	"github.com/parsetune/parsetune/search"
	"github.com/parsetune/parsetune/study/options"
	"github.com/parsetune/parsetune/study/summary"
	"github.com/parsetune/parsetune/trainer/settings"
)

const (
	fewestTrials = 2 // the incumbent and one challenger
	dearestTrial = 3 // times the incumbent's time, for which room is left at the end of a search
)

// sampleSpace lets the sampler search the phase's keys until its time is up or nothing is left to gain.
func sampleSpace(ctx context.Context, l *lab) (options.Values, error) {
	space := l.space()
	if len(space) == 0 {
		l.row.Note = "every setting is fixed"
		return l.incumbent, nil
	}
	trials, err := search.Open(l.store, l.id, search.Options{Space: space, Seed: l.seedFor("%s", l.id), First: pointOf(l.incumbent, space)})
	if err != nil {
		return nil, err
	}
	if err := l.enqueueDataChoices(trials, space); err != nil {
		return nil, err
	}
	if err := l.keepSlotsBusy(ctx, trials, len(space)); err != nil {
		return nil, err
	}
	if err := l.recordTrials(trials); err != nil {
		return nil, err
	}
	ranking, err := trials.Importances()
	if err != nil {
		return nil, err
	}
	for _, i := range ranking {
		l.record.Importances = append(l.record.Importances,
			summary.Importance{Engine: l.row.Engine, Phase: l.row.Name, Round: l.row.Round, Key: i.Name, Share: i.Share})
	}
	winner, err := trials.Best()
	if errors.Is(err, goptuna.ErrNoCompletedTrials) {
		l.row.Note = "no trial finished"
		return l.incumbent, nil
	}
	return l.settingsAt(winner.Point), err
}

// enqueueDataChoices tries each way of using --vectors and --related first, with all else equal.
func (l *lab) enqueueDataChoices(trials *search.Search, space search.Space) error {
	all, err := trials.Trials()
	if err != nil || len(all) > 1 {
		return err
	}
	first := pointOf(l.incumbent, space)
	for _, name := range []string{"transfer", "vectors"} {
		key, _ := settings.Lookup(name)
		for _, choice := range l.rangeOf(key, l.allowance).Values {
			if value, searched := first[name]; searched && value != choice {
				point := maps.Clone(first)
				point[name] = choice
				err = errors.Join(err, trials.Enqueue(point))
			}
		}
	}
	return err
}

// keepSlotsBusy starts a trial whenever a slot is free. Slots come and go with their workers.
func (l *lab) keepSlotsBusy(ctx context.Context, trials *search.Search, dimensions int) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	ended := make(chan error)
	var failure error
	for running := 0; ; {
		wanted, err := l.wantsTrial(trials, dimensions)
		if failure = cmp.Or(failure, err); failure != nil {
			stop(failure)
		}
		slots := max(1, l.slots(l.incumbent))
		switch wanted = wanted && ctx.Err() == nil; {
		case !wanted && running == 0:
			return failure
		case wanted && running < slots:
			var trial search.Trial
			if trial, failure = trials.Ask(); failure == nil {
				running++
				go func() { ended <- l.sampleOnce(ctx, trials, trial) }()
			}
			continue
		}
		if finished, err := l.awaitSlot(ended, slots); finished {
			running, failure = running-1, cmp.Or(failure, err)
		}
	}
}

// awaitSlot waits until a trial ends or a worker joins.
func (l *lab) awaitSlot(ended <-chan error, slots int) (finished bool, err error) {
	for memory := l.memory(l.incumbent); l.pool.Capacity(memory).Slots <= slots; {
		select {
		case err := <-ended:
			return true, err
		case <-time.After(tick):
		}
	}
	return false, nil
}

func (l *lab) wantsTrial(trials *search.Search, dimensions int) (bool, error) {
	all, err := trials.Trials()
	if err != nil {
		return false, err
	}
	l.showTrials(all)
	started := slices.DeleteFunc(all, func(t search.Trial) bool { return t.State == search.Waiting })
	if l.cfg.Trials > 0 && len(started) >= l.cfg.Trials {
		return false, nil
	}
	if len(started) < fewestTrials {
		return true, nil
	}
	patience := 8*dimensions + 2*l.slots(l.incumbent)
	return sinceGain(started) < patience && l.clock.now()+l.trialTime()*3/4 <= l.searchEnd(l.leader(started)), nil
}

// leader is the settings of the best complete trial, or else the incumbent.
func (l *lab) leader(trials []search.Trial) options.Values {
	best := search.Trial{Value: noScore}
	for _, t := range trials {
		if t.State == search.Complete && t.Value > best.Value {
			best = t
		}
	}
	return l.settingsAt(best.Point)
}

// sinceGain counts the trials after the last one that raised the best score by enough to matter.
func sinceGain(trials []search.Trial) int {
	const worthHaving = 0.05
	best, last := 0.0, 0
	for i, t := range trials {
		if t.State == search.Complete && t.Value > best+worthHaving {
			best, last = t.Value, i
		}
	}
	return len(trials) - 1 - last
}

// trialTime foresees a trial that gets every fold.
func (l *lab) trialTime() time.Duration {
	return l.runTime(l.incumbent, l.allowance.TrialWords) * time.Duration(l.allowance.Folds)
}

// searchEnd leaves the phase time to confirm its winner, which may be a dearer model than the incumbent.
func (l *lab) searchEnd(winner options.Values) time.Duration {
	m := l.measureOf(l.incumbent)
	runs := m.count()
	if !m.equal(l.next.Measured) {
		runs *= 2
	}
	confirming := max(l.batchTime(l.incumbent, m.Words, runs), l.batchTime(winner, m.Words, runs))
	if isNeural(winner) { // a long confirmation takes half of the phase, and the rest from what the final phase can spare
		const caution = 1.5
		return min(max(l.until-confirming, (l.state.Open.Start+l.until)/2), l.deadline-scaled(confirming, caution))
	}
	// Most of the transition engine's trials start warm, and take a fraction of the time of a confirming run.
	cold := seconds(1.5*l.paceOf(l.incumbent).Longest) * time.Duration(waves(runs, l.slots(l.incumbent)))
	return min(l.until-confirming, l.deadline-max(dearestTrial*confirming, cold))
}

func (l *lab) sampleOnce(ctx context.Context, trials *search.Search, trial search.Trial) error {
	ctx, cancel := l.clock.until(ctx, max(l.searchEnd(l.incumbent), l.clock.now()+dearestTrial*l.trialTime()+tick))
	defer cancel()
	_, err := l.runTrial(ctx, trials, trial, attempt{values: l.settingsAt(trial.Point), prunable: true})
	return err
}

// handicap is what a model that is dearer than the starting one will lose by getting less of the final training.
// Every trial trains on equally many words, so without it the largest model would win.
func (l *lab) handicap(values options.Values) float64 {
	a := l.allowance
	if a.FinalWords == 0 {
		return 0
	}
	words := float64(a.FinalWords) * max(1, a.SpareCost)
	dearer := l.cost(values) / l.cost(l.pinned(l.next.Origin))
	// A larger model's lead in a short trial also shrinks with longer training.
	return (l.shortfall(words/dearer) - l.shortfall(words)) * (2 - a.fidelity())
}
