package search_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/parsetune/parsetune/search"
)

const checkpoints = 8

// learner is a made-up training: it approaches final, at a pace of its own.
type learner struct{ final, pace float64 }

func (l learner) score(share float64) float64 {
	return l.final - 40*(math.Exp(-l.pace*share)-math.Exp(-l.pace))
}

// train runs one trial as a coordinator would, and gives the share of its work that was done.
func train(t *testing.T, s *search.Search, l learner, foldOffsets []float64, noise func() float64) float64 {
	t.Helper()
	trial, total := must(s.Ask()), 0.0
	all := len(foldOffsets) * checkpoints
	for i := range all {
		at := search.Progress{Fold: i / checkpoints, Share: float64(i%checkpoints+1) / checkpoints}
		score := l.score(at.Share) + foldOffsets[at.Fold] + noise()
		if must(s.Report(trial, at, score)) && i < all-1 {
			check(t, s.Tell(trial, search.Outcome{State: search.Pruned, Value: score}))
			return float64(i+1) / float64(all)
		}
		if at.Share == 1 {
			total += score
		}
	}
	check(t, s.Tell(trial, complete(total/float64(len(foldOffsets)))))
	return 1
}

func TestPrunerJudgesWhereACurveIsHeading(t *testing.T) {
	for name, c := range map[string]struct {
		learner  learner
		folds    []float64
		min, max float64 // of the work done
	}{
		"slow start, best end":       {learner{81, 2.5}, []float64{0}, 1, 1},
		"fast start, poor end":       {learner{72, 14}, []float64{0}, 0, 0.5},
		"same pace, far behind":      {learner{70, 7}, []float64{0}, 0.375, 0.375},
		"good, on a hard first fold": {learner{80.5, 7}, []float64{-6, 2, 2, 1, 1}, 1, 1},
		"poor, on an easy first":     {learner{78, 7}, []float64{6, -2, -2, -1, -1}, 0, 0.2},
	} {
		t.Run(name, func(t *testing.T) {
			s, quiet := open(t, search.Options{}), func() float64 { return 0 }
			for _, l := range []learner{{80, 7}, {60, 8}, {79.5, 6}} {
				if train(t, s, l, c.folds, quiet) < 1 {
					t.Fatal("a trial was pruned with fewer than three to judge by")
				}
			}
			if done := train(t, s, c.learner, c.folds, quiet); done < c.min || done > c.max {
				t.Errorf("%.2f of the work was done, want %.2f to %.2f", done, c.min, c.max)
			}
		})
	}
}

func TestPruningSavesWorkAndKeepsWinners(t *testing.T) {
	for name, folds := range map[string][]float64{"one fold": {0}, "five folds": {-2, 1, 0, 2, -1}} {
		t.Run(name, func(t *testing.T) {
			const studies, trials = 6, 30
			var work, lost float64
			for seed := range uint64(studies) {
				s, random := open(t, search.Options{}), rand.New(rand.NewPCG(seed, 0))
				var best, bestKept float64
				for range trials {
					l := learner{80 - 4*math.Abs(random.NormFloat64()), 4 + 6*random.Float64()}
					done := train(t, s, l, folds, func() float64 { return 0.2 * random.NormFloat64() })
					work, best = work+done/studies/trials, max(best, l.final)
					if done == 1 {
						bestKept = max(bestKept, l.final)
					}
				}
				lost += (best - bestKept) / studies
			}
			t.Logf("%.0f%% of the work, %.2f points lost", 100*work, lost)
			if work > 0.8 || lost > 0.1 {
				t.Fail()
			}
		})
	}
}
