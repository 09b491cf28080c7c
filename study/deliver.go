package study

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/parsetune/parsetune/analysis/score"
	"github.com/parsetune/parsetune/study/summary"
	"github.com/parsetune/parsetune/study/worker"
)

// earlierModel is the number, among the members' files, of the best model from before the final phase.
const earlierModel = -1

// candidate is a model that the final phase may deliver.
type candidate struct {
	worker.Result
	number int
}

// isSane holds a final model to the scores of its engine's shorter trainings.
func (l *lab) isSane(result worker.Result) bool { return result.Score >= l.next.Score-l.luck() }

// finalBest rates a final model. Without a dev file its score is on its own training sentences, and means nothing.
func (l *lab) finalBest(result worker.Result) best {
	b := best{Engine: l.engine.name, Score: result.Score, Final: l.row.Round, Words: result.Words * result.Members, Projected: !l.validatesFinal()}
	if b.Projected {
		b.Score = l.next.Score + ensembleWorth(result.Members)
		if m := l.next.Measured; m != nil && m.Words > 0 {
			b.Score += l.climb(float64(m.Words), float64(result.Words))
		}
	}
	return b
}

// keepEarlierModel sets the best model so far aside: it was trained anyway, and may be good enough to join an ensemble.
func (l *lab) keepEarlierModel() error {
	b := l.state.Best
	if b == nil || b.Engine != l.engine.name || !isNeural(l.incumbent) || !l.validatesFinal() || l.cfg.Single {
		return nil
	}
	model, err := os.ReadFile(l.folder.path(summary.ModelFile))
	if err != nil {
		return nil // the user has taken it away
	}
	if err := l.folder.write(l.scratch("model", earlierModel), model); err != nil {
		return err
	}
	return l.change(func(st *state) { st.Open.EarlierScore = b.Score })
}

// deliver chooses between the best member and the ensemble, by the sentences that the search may see.
func (l *lab) deliver(ctx context.Context, outcomes []outcome) error {
	var members []candidate
	for i, o := range outcomes {
		switch {
		case !o.ok():
			l.row.Note = rating{failure: o.Failure}.note() + "; the best validated model stays"
		case !l.isSane(o.Result):
			l.row.Note = "it scored below shorter trainings; the best validated model stays"
		default:
			members = append(members, candidate{o.Result, i})
		}
	}
	if l.row.Trials = len(members); len(members) == 0 {
		return nil
	}
	l.row.Note = ""
	slices.SortStableFunc(members, func(a, b candidate) int { return cmp.Compare(l.finalBest(b.Result).Score, l.finalBest(a.Result).Score) })
	single, task := members[0], l.memberTask(members[0].number)
	chosen, err := l.join(ctx, members)
	if err == nil && chosen.Model == nil {
		chosen = single.Result
		chosen.Model, err = os.ReadFile(l.folder.path(l.scratch("model", single.number)))
	}
	if err != nil {
		return err
	}
	description := l.describeModel(chosen, single.Result)
	description.Tuning = l.tuningGain(outcomes)
	if err := cmp.Or(l.writeWinner(&l.row, task.Settings, single.Steps, task.Seed), l.rateFinal(ctx, chosen, description)); err != nil {
		return err
	}
	b, old := l.finalBest(chosen), l.state.Best
	switch {
	case l.isBetter(b) || old.Engine == b.Engine && old.Final == b.Final:
		l.next.Final = description
		return l.install(b, chosen)
	case old.Engine == b.Engine:
		l.row.Note = strings.TrimPrefix(l.row.Note+"; an earlier model is better, and stays", "; ")
	default:
		l.next.Final = description
	}
	return nil
}

// join makes an ensemble of the members that are near the best: choosing among more subsets than that would fit
// the noise of the validation sentences. The result is empty unless the ensemble helps.
func (l *lab) join(ctx context.Context, members []candidate) (none worker.Result, err error) {
	top := members[0]
	if earlier := l.state.Open.EarlierScore; earlier > 0 && earlier > top.Score-l.luck()/2 { // its score is the luckiest of many
		members = append(members, candidate{worker.Result{Score: earlier}, earlierModel})
	}
	task := worker.Task{Settings: l.incumbent, AllData: true, Report: true, KeepAbove: worker.KeepAny}
	sum := 0.0
	for _, m := range members {
		model, err := os.ReadFile(l.folder.path(l.scratch("model", m.number)))
		if err == nil && l.finalBest(m.Result).Score >= l.finalBest(top.Result).Score-l.luck() {
			task.Members, sum = append(task.Members, model), sum+m.Score
		}
	}
	if len(task.Members) < 2 || l.cfg.Single {
		return none, nil
	}
	o, err := l.execute(ctx, run{name: "ensemble", task: task, keep: func(worker.Result) error { return nil }})
	if err != nil || !o.ok() || !l.isSane(o.Result) || l.validatesFinal() && o.Score < sum/float64(len(task.Members)) {
		return none, err
	}
	o.Words = top.Words
	return o.Result, nil
}

// describeModel sets an ensemble beside its best member.
func (l *lab) describeModel(chosen, single worker.Result) *summary.Delivered {
	held := func(result worker.Result) *float64 {
		if !l.validatesFinal() {
			return nil
		}
		return percent(result.Held)
	}
	d := &summary.Delivered{
		Engine: l.engine.name, Members: chosen.Members, LAS: held(chosen), TestLAS: percent(chosen.Test), WordsPerSecond: chosen.ParseRate,
	}
	if d.Members == 1 {
		return d
	}
	d.Single = &summary.Single{LAS: held(single), TestLAS: percent(single.Test), WordsPerSecond: single.ParseRate}
	if l.validatesFinal() {
		gain := score.CompareOutputs(single.Held, chosen.Held)
		d.Single.Gain, d.Single.GainLow, d.Single.GainHigh = &gain.Points, &gain.Low, &gain.High
	}
	return d
}

// tuningGain compares the members that have the tuned settings with those that kept the starting ones.
func (l *lab) tuningGain(outcomes []outcome) *score.Gain {
	var start, tuned rating
	origin := l.pinned(l.next.Origin)
	for i, m := range l.state.Open.Members {
		if slices.Equal(m.Settings, origin) {
			start.add(outcomes[i : i+1])
		} else {
			tuned.add(outcomes[i : i+1])
		}
	}
	if !l.validatesFinal() || !start.ok() || !tuned.ok() {
		return nil
	}
	return new(tuned.gainOver(start, l.engine.name))
}

// rateFinal fills in the final row. Its gain is over shorter trainings, and the row says so.
func (l *lab) rateFinal(ctx context.Context, delivered worker.Result, d *summary.Delivered) error {
	l.row.LAS, l.row.TestLAS, l.row.Seeds = d.LAS, d.TestLAS, 1
	if isNeural(l.incumbent) {
		l.row.Words, l.row.Note = delivered.Words, "longer training"
	}
	if d.Members > 1 {
		l.row.Note += fmt.Sprintf(", ensemble of %d", d.Members)
	}
	if !l.validatesFinal() {
		l.row.Note = "trained on all the data, so not validated"
	}
	if !l.validatesFinal() || l.next.Measured == nil {
		return nil
	}
	before, err := l.rate(ctx, *l.next.Measured)
	if err == nil && before[0].ok() {
		showGain(&l.row, rating{seeds: [][]worker.Result{{delivered}}}.gainOver(before[0], l.engine.name))
	}
	return err
}
