package search

import (
	"cmp"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/c-bata/goptuna"
)

// model fits all finished trials. It returns goptuna.ErrNoCompletedTrials if none is complete.
func (s *Search) model() (*process, error) {
	trials, err := s.study.GetTrials()
	if err != nil {
		return nil, err
	}
	seen := s.sampler.historyOf(trials, -1).seen
	if !slices.ContainsFunc(seen, func(o observation) bool { return o.trial.State == Complete }) {
		return nil, goptuna.ErrNoCompletedTrials
	}
	return fit(s.space, s.sampler.centre, seen), nil
}

// Best is the complete trial whose point is expected to score highest if it is run again. A trial's neighbours
// count too, so this need not be the one with the highest score, which is partly luck.
// The error is goptuna.ErrNoCompletedTrials if there is none.
func (s *Search) Best() (Trial, error) {
	g, err := s.model()
	if err != nil {
		return Trial{}, err
	}
	var best *goptuna.FrozenTrial
	highest := math.Inf(-1)
	for _, o := range g.seen {
		if mean := g.mean(o.x); o.trial.State == Complete && mean > highest {
			best, highest = o.trial, mean
		}
	}
	return trialOf(*best), nil
}

// Importance is a parameter's share, from 0 to 1, of the differences between scores.
type Importance struct {
	Name  string
	Share float64
}

const (
	minTrialsForImportance = 8
	importanceSamples      = 256
)

// Importances ranks the parameters by how much the model's score changes when each alone is drawn again from the
// values tried (Sobol's total effect). It is empty if too few trials have finished to tell.
func (s *Search) Importances() ([]Importance, error) {
	g, err := s.model()
	if errors.Is(err, goptuna.ErrNoCompletedTrials) || err == nil && len(g.seen) < minTrialsForImportance {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	random := rand.New(rand.NewPCG(s.sampler.seed, 0))
	tried := func() []float64 { return g.seen[random.IntN(len(g.seen))].x }
	ranking := make([]Importance, len(s.space))
	total := 0.0
	for range importanceSamples {
		base := tried()
		score := g.mean(base)
		for d, p := range s.space {
			x := slices.Clone(base)
			x[d] = tried()[d]
			change := g.mean(x) - score
			ranking[d] = Importance{p.name, ranking[d].Share + change*change}
			total += change * change
		}
	}
	if total == 0 {
		return nil, nil
	}
	for d := range ranking {
		ranking[d].Share /= total
	}
	slices.SortStableFunc(ranking, func(a, b Importance) int { return cmp.Compare(b.Share, a.Share) })
	return ranking, nil
}
