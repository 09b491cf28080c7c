package study

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/parsetune/parsetune/search"
	"github.com/parsetune/parsetune/study/options"
	"github.com/parsetune/parsetune/trainer/settings"
)

// noScore is the score of an experiment that failed or found no time. It loses every comparison.
var noScore = math.Inf(-1)

// experiments is the stored trials of a phase that chooses them itself.
type experiments struct {
	trials *search.Search
	space  search.Space

	mu          sync.Mutex
	scores      map[string]float64 // by runKey
	interrupted []search.Trial     // waiting for their experiments to be asked for again
}

// try scores experiments side by side, each as a stored trial. One that was tried before a resumption is not
// run again, so a phase that branches on scores retraces its path at once.
func (l *lab) try(ctx context.Context, all ...attempt) ([]float64, error) {
	if err := l.openExperiments(); err != nil {
		return nil, err
	}
	scores := make([]float64, len(all))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(max(1, l.slots(l.incumbent)))
	for i, e := range all {
		group.Go(func() (err error) {
			scores[i], err = l.tryOnce(ctx, e)
			return err
		})
	}
	return scores, group.Wait()
}

func (l *lab) tryOnce(ctx context.Context, e attempt) (float64, error) {
	x, key := l.experiments, l.runKey(e)
	x.mu.Lock()
	score, known := x.scores[key]
	if !known {
		score = noScore
	}
	enough := l.cfg.Trials > 0 && len(x.scores) >= l.cfg.Trials
	if known || enough || len(x.scores) >= fewestTrials && l.clock.now()+l.trialTime() > l.searchEnd(l.incumbent) || ctx.Err() != nil {
		x.mu.Unlock()
		return score, l.halted()
	}
	trial, err := x.start(pointOf(e.values, x.space))
	x.scores[key] = noScore
	x.mu.Unlock()
	if err != nil {
		return noScore, err
	}

	if err := l.trainFolds(ctx, trial, e); err != nil {
		return noScore, err
	}
	end, err := l.runTrial(ctx, x.trials, trial, e)
	if err != nil || end.State != search.Complete {
		return noScore, err
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	x.scores[key] = end.Value
	l.mu.Lock()
	defer l.mu.Unlock()
	l.current.Trials++
	return end.Value, nil
}

// trainFolds does an experiment's folds side by side, for runTrial to find: no experiment is pruned, and most wait on the one before.
func (l *lab) trainFolds(ctx context.Context, trial search.Trial, e attempt) error {
	if l.allowance.Folds == 1 {
		return nil
	}
	group, ctx := errgroup.WithContext(ctx)
	for fold := range l.allowance.Folds {
		r := run{name: fmt.Sprintf("trial %d", trial.Number), task: l.trialTask(e)}
		r.task.Fold = fold
		group.Go(func() error {
			_, err := l.train(ctx, r)
			return err
		})
	}
	return group.Wait()
}

func (x *experiments) start(point search.Point) (search.Trial, error) {
	if i := slices.IndexFunc(x.interrupted, func(t search.Trial) bool { return maps.Equal(t.Point, point) }); i >= 0 {
		trial := x.interrupted[i]
		x.interrupted = slices.Delete(x.interrupted, i, i+1)
		return trial, nil
	}
	if err := x.trials.Enqueue(point); err != nil {
		return search.Trial{}, err
	}
	return x.trials.Ask()
}

func (l *lab) openExperiments() (err error) {
	if l.experiments != nil {
		return nil
	}
	x := &experiments{scores: map[string]float64{}, space: ownKeys(l.engine.name)}
	if x.trials, err = search.Open(l.store, l.id, search.Options{Space: x.space}); err != nil {
		return err
	}
	all, err := x.trials.Trials()
	if err != nil {
		return err
	}
	for _, t := range all {
		switch t.State {
		case search.Complete:
			x.scores[t.Attrs[attrRun]] = t.Value
		case search.Waiting:
			if t, err = x.trials.Ask(); err != nil {
				return err
			}
			x.interrupted = append(x.interrupted, t)
		default:
			x.scores[t.Attrs[attrRun]] = noScore
		}
	}
	l.showTrials(all)
	l.experiments = x
	return nil
}

// ownKeys is the space of every choice and number of an engine, so that a stored trial shows them all.
func ownKeys(engine string) (space search.Space) {
	for _, key := range settings.Keys() {
		r := options.Range{Key: key.Name, Values: key.Choices}
		if key.Kind != settings.Choice {
			r.Values = []string{number(key.Valid.Low), number(key.Valid.High)}
		}
		if key.Engine == engine && key.Kind != settings.Text {
			space = append(space, paramOf(key, r))
		}
	}
	return space
}

func (l *lab) closeExperiments() error {
	if l.experiments == nil {
		return nil
	}
	return l.recordTrials(l.experiments.trials)
}
