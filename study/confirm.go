package study

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/parsetune/parsetune/analysis/score"
	"github.com/parsetune/parsetune/study/options"
	"github.com/parsetune/parsetune/study/summary"
	"github.com/parsetune/parsetune/study/worker"
	"github.com/parsetune/parsetune/trainer/settings"
)

// measure is the runs that rate one setting for the table of gains: on seeds and sentences that no search saw.
type measure struct {
	Settings     options.Values
	Words        int
	Folds, Seeds int
}

func (m measure) count() int { return m.Folds * m.Seeds }

func (m measure) equal(other *measure) bool {
	return other != nil && slices.Equal(m.Settings, other.Settings) && m.Words == other.Words && m.Folds == other.Folds && m.Seeds == other.Seeds
}

func (l *lab) measureOf(values options.Values) measure {
	return measure{Settings: values, Words: l.allowance.ConfirmWords, Folds: l.allowance.Folds, Seeds: l.allowance.Seeds}
}

func (s *study) confirmSeed(seed, fold int) uint64 { return s.seedFor("confirm %d %d", seed, fold) }

// rating is a measure's results, by seed and then fold. Seeds with a failed run are left out.
type rating struct {
	seeds   [][]worker.Result
	failure string
}

// rate does the runs of several measures side by side, seed by seed, so that pairs are complete if time runs out.
func (s *study) rate(ctx context.Context, measures ...measure) ([]rating, error) {
	outcomes := make([][]outcome, len(measures))
	most := 0
	for i, m := range measures {
		outcomes[i], most = make([]outcome, m.count()), max(most, m.count())
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(max(1, s.slots(measures[0].Settings)))
	for n := range most {
		for i, m := range measures {
			if n < m.count() {
				group.Go(func() (err error) {
					outcomes[i][n], err = s.train(ctx, s.confirmingRun(m, n/m.Folds, n%m.Folds))
					return err
				})
			}
		}
	}
	err := group.Wait()
	ratings := make([]rating, len(measures))
	for i, m := range measures {
		for runs := range slices.Chunk(outcomes[i], m.Folds) {
			ratings[i].add(runs)
		}
	}
	return ratings, err
}

func (s *study) confirmingRun(m measure, seed, fold int) run {
	task := worker.Task{Settings: m.Settings, Fold: fold, Seed: s.confirmSeed(seed, fold), Steps: s.stepsFor(m.Settings, m.Words), Report: true}
	if isNeural(m.Settings) && settingsOf(m.Settings).Neural.Schedule == settings.SchedulePaper {
		task.Checks = s.checksFor(m.Words, 30) // it keeps its best point, and does not end on one
	}
	return run{name: fmt.Sprintf("seed %d", seed+1), task: task}
}

func (r *rating) add(runs []outcome) {
	var results []worker.Result
	for _, o := range runs {
		if !o.ok() {
			r.failure = o.Failure
			return
		}
		results = append(results, o.Result)
	}
	r.seeds = append(r.seeds, results)
}

func (r rating) ok() bool { return len(r.seeds) > 0 }

// held pools the first folds' held-back sentences, for each seed.
func (r rating) held(folds int) [][]score.Tally {
	pooled := make([][]score.Tally, len(r.seeds))
	for seed, results := range r.seeds {
		for _, result := range results[:folds] {
			pooled[seed] = append(pooled[seed], result.Held...)
		}
	}
	return pooled
}

func (r rating) folds() int { return len(r.seeds[0]) }

// gainOver compares on the folds that both have.
func (r rating) gainOver(before rating, engine string) score.Gain {
	folds, noise := min(r.folds(), before.folds()), 0.0
	if engine == settings.EngineNeural {
		noise = score.DefaultSeedNoise
	}
	return score.Compare(before.held(folds), r.held(folds), noise)
}

// percent is nil where nothing was scored.
func percent(tallies []score.Tally) *float64 {
	if len(tallies) == 0 {
		return nil
	}
	return new(score.Percent(tallies))
}

// adopt hands a measure's settings on to the next phase, and shows its scores.
func (l *lab) adopt(m measure, r rating) {
	var test []score.Tally
	search := 0.0
	for _, results := range r.seeds {
		search += results[0].Score / float64(len(r.seeds))
		for _, result := range results {
			test = append(test, result.Test...)
		}
	}
	l.next.Settings, l.next.Measured, l.next.Score = m.Settings, &m, search
	l.row.LAS, l.row.TestLAS = percent(slices.Concat(r.held(r.folds())...)), percent(test)
	if l.row.Seeds = len(r.seeds); m.Words > 0 {
		l.row.Words = r.seeds[0][0].Words
	}
}

func showGain(row *summary.Phase, gain score.Gain) {
	row.Gain, row.GainLow, row.GainHigh = &gain.Points, &gain.Low, &gain.High
}

// establish rates settings that no search chose, against the previous row if there is one.
func (l *lab) establish(ctx context.Context, m measure) error {
	measures := []measure{m}
	if l.next.Measured != nil {
		measures = append(measures, *l.next.Measured)
	}
	ratings, err := l.rate(ctx, slices.CompactFunc(measures, func(a, b measure) bool { return a.equal(&b) })...)
	if err != nil {
		return err
	}
	if !ratings[0].ok() {
		l.row.Note = ratings[0].note()
		return nil
	}
	l.adopt(m, ratings[0])
	l.row.Trials = len(ratings[0].seeds) * m.Folds
	if len(ratings) > 1 && ratings[1].ok() {
		showGain(&l.row, ratings[0].gainOver(ratings[1], l.engine.name))
	}
	return nil
}

func (r rating) note() string {
	if r.failure == errOutOfTime.Error() {
		return noteUnaffordable
	}
	return "failed: " + r.failure
}

// confirm decides between the incumbent and a phase's winner, which was picked for being lucky as well as good.
func (l *lab) confirm(ctx context.Context, winner options.Values) error {
	measures := []measure{l.measureOf(l.incumbent), l.measureOf(l.pinned(winner))}
	unchanged := measures[0].equal(&measures[1])
	if unchanged {
		measures = measures[:1]
	}
	ratings, err := l.rate(ctx, measures...)
	if err != nil {
		return err
	}
	if ratings[0].ok() {
		l.adopt(measures[0], ratings[0])
	}
	last := len(ratings) - 1
	switch {
	case unchanged && l.current.Trials == 0:
		l.row.Note = cmp.Or(l.row.Note, "nothing was tried")
	case unchanged:
		showGain(&l.row, score.Gain{})
		l.row.Note = cmp.Or(l.row.Note, "no trial beat the earlier settings")
	case !ratings[last].ok():
		l.row.Rejected, l.row.Note = true, "its winner was not confirmed: "+ratings[last].failure
	case !ratings[0].ok():
		l.adopt(measures[last], ratings[last])
		l.row.Note = "the earlier settings could not be rated: " + ratings[0].failure
	default:
		gain := ratings[last].gainOver(ratings[0], l.engine.name)
		showGain(&l.row, gain)
		if l.row.Rejected = !l.pays(gain, measures[last].Settings); !l.row.Rejected {
			l.adopt(measures[last], ratings[last])
		}
	}
	return nil
}

// pays asks a winner to make up for any extra cost, and the shorter its trials were, to win the more clearly.
func (l *lab) pays(gain score.Gain, winner options.Values) bool {
	standardError := (gain.High - gain.Low) / 4
	extraCost := max(0, l.handicap(winner)-l.handicap(l.incumbent))
	return gain.Points > extraCost+(1-l.allowance.fidelity())*standardError
}
