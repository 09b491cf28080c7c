// Package maltopt is the procedure of MaltOptimizer (Ballesteros and Nivre 2012), with extensions: which experiments
// to make with the transition engine, and what to conclude. Its caller runs and stores them.
package maltopt

import (
	"fmt"
	"math"
	"slices"

	"github.com/parsetune/parsetune/analysis"
	"github.com/parsetune/parsetune/trainer/settings"
	"github.com/parsetune/parsetune/trainer/transition/feature"
)

// Experiment is settings to score.
type Experiment struct {
	Label    string
	Settings settings.Transition
	WarmFrom *settings.Transition // nil for a cold start
}

// Lab is what a phase works with.
type Lab struct {
	Profile     analysis.Profile
	Columns     feature.Columns
	ScoredWords int // how many words a score rests on
	// Pin lays the user's own values over some settings.
	Pin func(settings.Transition) settings.Transition
	// Score runs experiments, side by side if it can. One that fails or finds no time scores minus infinity.
	Score func([]Experiment) []float64
}

// How much better than the best so far a change must score, in points.
const (
	noLoss   = -1e-9
	anyGain  = 0
	realGain = 0.05
)

// search is a greedy walk from some settings.
type search struct {
	Lab
	best   settings.Transition
	score  float64
	warm   bool // experiments start from the solution of best
	scores map[settings.Transition]float64
}

// change is a candidate for the best settings.
type change struct {
	label string
	to    settings.Transition
}

func (l Lab) begin(start settings.Transition) *search {
	s := &search{Lab: l, best: l.Pin(start), scores: map[settings.Transition]float64{}}
	s.score = s.measure(change{"the settings so far", start})[0]
	return s
}

// measure scores each setting at most once, so a change that the user's values undo costs nothing.
func (s *search) measure(changes ...change) []float64 {
	var fresh []Experiment
	for i := range changes {
		to := s.Pin(changes[i].to)
		changes[i].to = to
		if _, known := s.scores[to]; !known {
			s.scores[to] = math.Inf(-1)
			if s.isPossible(to) {
				fresh = append(fresh, Experiment{Label: changes[i].label, Settings: to})
			}
		}
	}
	for i := range fresh {
		if s.warm {
			fresh[i].WarmFrom = new(s.best)
		}
	}
	for i, score := range s.Score(fresh) {
		s.scores[fresh[i].Settings] = score
	}
	scores := make([]float64, len(changes))
	for i, c := range changes {
		scores[i] = s.scores[c.to]
	}
	return scores
}

// isPossible is false for no features at all, or for the user's features under an algorithm that lacks their addresses.
func (s *search) isPossible(t settings.Transition) bool {
	model, err := feature.Resolve(t.Features, t.Algorithm, s.Columns)
	if err == nil {
		_, err = feature.Compile(model, t.Algorithm)
	}
	return err == nil
}

// try keeps the highest scoring of some changes if it gains more than margin, and reports whether it did.
func (s *search) try(margin float64, changes ...change) bool {
	if len(changes) == 0 {
		return false
	}
	scores := s.measure(changes...)
	top := slices.Index(scores, slices.Max(scores))
	if changes[top].to == s.best || scores[top] <= s.score+margin {
		return false
	}
	s.best, s.score = changes[top].to, scores[top]
	return true
}

// vary makes a change to the best settings.
func (s *search) vary(label string, alter func(*settings.Transition)) change {
	c := change{label, s.best}
	alter(&c.to)
	return c
}

func (s *search) costs(values ...float64) (changes []change) {
	for _, cost := range values {
		changes = append(changes, s.vary(fmt.Sprintf("C = %g", cost), func(t *settings.Transition) { t.Cost = cost }))
	}
	return changes
}
