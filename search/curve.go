package search

import (
	"maps"
	"math"
	"slices"

	"github.com/c-bata/goptuna"
)

// Checkpoint is one reported score.
type Checkpoint struct {
	Progress
	Score float64
}

type curve []Checkpoint

// curveOf leaves out scores that are not numbers.
func curveOf(t goptuna.FrozenTrial) curve {
	var c curve
	for _, step := range slices.Sorted(maps.Keys(t.IntermediateValues)) {
		if score := t.IntermediateValues[step]; !math.IsNaN(score) && !math.IsInf(score, 0) {
			c = append(c, Checkpoint{progressAt(step), score})
		}
	}
	return c
}

// at interpolates between a fold's checkpoints.
func (c curve) at(p Progress) (score float64, known bool) {
	for i, next := range c {
		switch {
		case next.Fold != p.Fold || next.Share < p.Share:
			continue
		case next.Share == p.Share:
			return next.Score, true
		case i == 0 || c[i-1].Fold != p.Fold:
			return 0, false
		}
		last := c[i-1]
		return last.Score + (next.Score-last.Score)*(p.Share-last.Share)/(next.Share-last.Share), true
	}
	return 0, false
}

// result is the score at the end of a fold.
func (c curve) result(fold int) (score float64, known bool) { return c.at(Progress{fold, 1}) }

// standing sums up a trial at p: the mean of the earlier folds' results and of this fold's score so far.
func (c curve) standing(p Progress) (score float64, known bool) {
	score, known = c.at(p)
	for fold := range p.Fold {
		if result, done := c.result(fold); done {
			score += result
		} else {
			known = false
		}
	}
	return score / float64(p.Fold+1), known
}

// pace is the slope of the score over the last quarter of the way to p.
func (c curve) pace(p Progress) (slope float64, known bool) {
	now, knownNow := c.at(p)
	before, knownBefore := c.at(Progress{p.Fold, p.Share * 3 / 4})
	return (now - before) / (p.Share / 4), knownNow && knownBefore
}
