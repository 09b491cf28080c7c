package study

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/parsetune/parsetune/search"
	"github.com/parsetune/parsetune/study/options"
	"github.com/parsetune/parsetune/study/summary"
	"github.com/parsetune/parsetune/study/worker"
	"github.com/parsetune/parsetune/trainer/settings"
)

var errHopeless = errors.New("too far behind the best trials")

// The attributes of a stored trial. Its value is its score less its handicap.
const (
	attrScore      = "score"
	attrHandicap   = "handicap"
	attrSteps      = "steps"
	attrSeed       = "seed"
	attrSeconds    = "seconds"
	attrExperiment = "experiment"
	attrRun        = "run" // tells experiments apart; their settings that are text are attributes too
)

// attempt is what a trial tries.
type attempt struct {
	values   options.Values
	label    string // for an experiment that its parameters do not describe
	warmFrom *settings.Transition
	prunable bool
}

// runTrial trains on one fold after another while the trial holds up, and stores how it ended.
// After an error the trial is left running, to be taken up again when the study is resumed.
func (l *lab) runTrial(ctx context.Context, trials *search.Search, trial search.Trial, a attempt) (search.Outcome, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	handicap := l.handicap(a.values)
	latest := 0.0
	report := func(at search.Progress, score float64) {
		latest = score
		if hopeless, err := trials.Report(trial, at, score-handicap); err != nil {
			stop(err)
		} else if hopeless && a.prunable {
			stop(errHopeless)
		}
	}

	task := l.trialTask(a)
	end := search.Outcome{State: search.Complete}
	var sum, spent float64
	for task.Fold = 0; task.Fold < l.allowance.Folds && end.State == search.Complete; task.Fold++ {
		began := l.clock.now()
		o, err := l.train(ctx, run{
			name: fmt.Sprintf("trial %d", trial.Number), task: task,
			watcher: worker.Watcher{Progress: func(p worker.Progress) {
				if p.Check > 0 && p.Check < task.Checks {
					report(search.Progress{Fold: task.Fold, Share: float64(p.Check) / float64(task.Checks)}, p.Score)
				}
			}},
		})
		switch spent += cmp.Or(o.Seconds, (l.clock.now() - began).Seconds()); { // one that is cut short has no result
		case errors.Is(err, errHopeless):
			end = search.Outcome{State: search.Pruned, Reason: err.Error()}
		case o.outOfTime():
			end = search.Outcome{State: search.Pruned, Reason: o.Failure}
		case !o.ok():
			end = search.Outcome{State: search.Failed, Reason: o.Failure}
			if err != nil { // the last of many failures, which ends the study
				return end, errors.Join(err, trials.Tell(trial, end))
			}
		case err != nil:
			return end, err
		default:
			report(search.Progress{Fold: task.Fold, Share: 1}, o.Score)
			sum += o.Score
			latest = sum / float64(task.Fold+1)
		}
	}
	end.Value = latest - handicap
	end.Attrs = map[string]string{
		attrScore: number(latest), attrHandicap: number(handicap), attrSeconds: strconv.FormatFloat(spent, 'f', 2, 64),
		attrSteps: strconv.Itoa(task.Steps), attrSeed: strconv.FormatUint(task.Seed, 10),
	}
	if a.label != "" {
		end.Attrs[attrExperiment], end.Attrs[attrRun] = a.label, l.runKey(a)
		for _, value := range a.values {
			if key, _ := settings.Lookup(value.Key); key.Kind == settings.Text {
				end.Attrs[value.Key] = value.Value
			}
		}
	}
	return end, trials.Tell(trial, end)
}

// trialTask gives all a phase's trials one seed, so that they differ in their settings alone.
func (l *lab) trialTask(a attempt) worker.Task {
	words := l.allowance.TrialWords
	return worker.Task{
		Settings: a.values, WarmFrom: a.warmFrom, Seed: l.seedFor("trial %s", l.id), Steps: l.stepsFor(a.values, words), Checks: l.checksFor(words, 4),
	}
}

func (l *lab) runKey(a attempt) string { return run{task: l.trialTask(a)}.key() }

// checksFor keeps the scoring of a learning curve to a few percent of the training.
func (s *study) checksFor(words, most int) int {
	const trainingPerScored = 12
	checks := min(most, words/(trainingPerScored*max(1, s.words(s.data.Folds[0].Search))))
	if checks < 2 {
		return 0
	}
	return checks
}

func (l *lab) showTrials(all []search.Trial) {
	finished := 0
	for _, t := range all {
		if t.State.IsFinished() {
			finished++
		}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.current.Trials = finished
}

var trialStates = map[search.State]summary.TrialState{
	search.Complete: summary.Complete, search.Pruned: summary.Pruned, search.Failed: summary.Failed,
}

// recordTrials accounts for the trials that never got their turn, and describes all for the report.
func (l *lab) recordTrials(trials *search.Search) error {
	all, err := trials.Trials()
	for _, t := range all {
		if t.State.IsFinished() {
			l.record.Trials = append(l.record.Trials, l.describe(t))
		} else if l.halted() == nil {
			err = errors.Join(err, trials.Tell(t, search.Outcome{State: search.Pruned, Reason: errOutOfTime.Error()}))
		}
	}
	l.row.Trials = len(l.record.Trials)
	return errors.Join(err, l.halted())
}

func (l *lab) describe(t search.Trial) summary.Trial {
	attr := func(name string) float64 {
		value, _ := strconv.ParseFloat(t.Attrs[name], 64)
		return value
	}
	d := summary.Trial{
		Engine: l.row.Engine, Phase: l.row.Name, Round: l.row.Round, Number: t.Number, State: trialStates[t.State], Reason: t.Reason,
		Experiment: t.Attrs[attrExperiment], Params: valuesOf(t.Point),
		Seconds: attr(attrSeconds), Steps: int(attr(attrSteps)), Seed: uint64(attr(attrSeed)),
	}
	if t.State != search.Failed && len(t.Curve) > 0 {
		d.Score = new(attr(attrScore))
	}
	for _, c := range t.Curve {
		if c.Fold == 0 {
			d.Curve = append(d.Curve, summary.Point{Words: int(c.Share * float64(l.allowance.TrialWords)), Score: c.Score + attr(attrHandicap)})
		}
	}
	return d
}
