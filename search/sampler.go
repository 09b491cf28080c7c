package search

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/c-bata/goptuna"
)

const (
	minObservations = 4    // the model waits for so many results; until then, trials are spread around the centre
	trustInFirst    = 0.65 // how far the centre moves from the middle of a range towards the first point
)

// sampler proposes the point of highest expected improvement under a Gaussian process. A proposal depends only
// on the seed, the trial's number and the stored trials, so resuming changes nothing.
type sampler struct {
	space  Space
	seed   uint64
	centre []float64
}

func newSampler(o Options) *sampler {
	s := &sampler{space: o.Space, seed: o.Seed, centre: o.Space.middle()}
	if o.First == nil || o.NoPrior {
		return s
	}
	for d, first := range o.Space.encode(o.First, s.centre) {
		if o.Space[d].isChoice() {
			s.centre[d] = first
		} else { // a guess at the end of a range can be wrong in one direction only
			s.centre[d] += trustInFirst * (first - s.centre[d])
		}
	}
	return s
}

// SampleRelative implements goptuna.RelativeSampler.
func (s *sampler) SampleRelative(study *goptuna.Study, trial goptuna.FrozenTrial, _ map[string]any) (map[string]float64, error) {
	trials, err := study.GetTrials()
	if err != nil {
		return nil, err
	}
	x := s.propose(s.historyOf(trials, trial.ID), rand.New(rand.NewPCG(s.seed, uint64(trial.Number))))
	values := make(map[string]float64, len(x))
	for d, p := range s.space {
		values[p.name] = p.rounded(x[d])
	}
	return values, nil
}

func (s *sampler) propose(h history, random *rand.Rand) []float64 {
	c := climber{space: s.space, absent: s.centre, random: random, taken: slices.Clone(h.pending)}
	for _, o := range h.seen {
		c.taken = append(c.taken, o.x)
	}
	if len(h.seen) < minObservations {
		return c.apart(s.centre)
	}
	g := fit(s.space, s.centre, h.seen)
	g.expect(h.pending)
	leader, best := s.centre, math.Inf(-1)
	for _, o := range g.seen {
		if mean := g.mean(o.x); mean > best {
			leader, best = o.x, mean
		}
	}
	scratch := make([]float64, len(g.seen))
	return c.climb([][]float64{leader, h.seen[0].x, s.centre}, func(x []float64) float64 {
		mean, deviation := g.predict(x, scratch)
		return logExpectedImprovement(mean-best, deviation)
	})
}

// logExpectedImprovement is log E[max(0, Y)] for a normal Y.
func logExpectedImprovement(mean, deviation float64) float64 {
	z := mean / deviation
	logDensity := -z*z/2 - math.Log(2*math.Pi)/2
	if z < -6 { // the sum below would cancel
		return math.Log(deviation) + logDensity - math.Log(z*z+3)
	}
	return math.Log(deviation * (math.Exp(logDensity) + z*math.Erfc(-z/math.Sqrt2)/2))
}
