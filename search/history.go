package search

import (
	"cmp"
	"math"
	"slices"

	"github.com/c-bata/goptuna"
)

// The model's cost is cubic in what it sees, so it sees no more than this.
const (
	maxObservations = 120
	maxPending      = 128
)

// Noise, as a variance of standardised scores, that an observation has on top of what all have.
const (
	forecastDoubt = 0.1
	failureDoubt  = 0.1
)

// worstScore is the cap on bad scores, where the median is 0 and the best 1.
const worstScore = -2.5

// observation is a finished trial as the model sees it.
type observation struct {
	trial *goptuna.FrozenTrial
	x     []float64
	y     float64
	doubt float64
}

// history is a study as the model sees it.
type history struct {
	seen    []observation // best first, with standardised scores
	pending [][]float64
}

// historyOf leaves out the trial with the id own.
func (s *sampler) historyOf(trials []goptuna.FrozenTrial, own int) history {
	var h history
	references := referencesAmong(trials)
	for i := range trials {
		switch t := &trials[i]; {
		case t.ID == own:
		case t.State.IsFinished():
			if o, telling := observe(t, references); telling {
				h.seen = append(h.seen, o)
			}
		case len(h.pending) < maxPending:
			h.pending = append(h.pending, s.space.encode(pointOf(*t), s.centre))
		}
	}
	slices.SortStableFunc(h.seen, func(a, b observation) int { return cmp.Compare(b.y, a.y) })
	h.seen = thin(h.seen)
	for i := range h.seen {
		h.seen[i].x = s.space.encode(pointOf(*h.seen[i].trial), s.centre)
	}
	standardise(h.seen)
	return h
}

// observe gives a failure the score -Inf, and a pruned trial the one that it was heading for. One that was
// stopped too soon to foresee that, as when time ran out, tells nothing about its point.
func observe(t *goptuna.FrozenTrial, references []reference) (o observation, telling bool) {
	switch t.State {
	case Complete:
		return observation{trial: t, y: t.Value}, true
	case Pruned:
		f, known := forecastOf(curveOf(*t), references)
		return observation{trial: t, y: min(f.likely, f.target), doubt: forecastDoubt}, known
	}
	return observation{trial: t, y: math.Inf(-1), doubt: failureDoubt}, true
}

// thin keeps the best observations, and an even sample of the others.
func thin(ranked []observation) []observation {
	if len(ranked) <= maxObservations {
		return ranked
	}
	const best = maxObservations / 3
	kept, rest := slices.Clone(ranked[:best]), ranked[best:]
	for i := range maxObservations - best {
		kept = append(kept, rest[i*len(rest)/(maxObservations-best)])
	}
	return kept
}

// standardise scales scores by the spread of the better ones, and squeezes and caps the bad ones: how badly
// a diverged trial did says nothing about where the best point is.
func standardise(ranked []observation) {
	var scores []float64
	for _, o := range ranked {
		if !math.IsInf(o.y, 0) {
			scores = append(scores, o.y)
		}
	}
	median, spread := 0.0, 1.0
	if len(scores) > 0 {
		median = quantile(scores, 0.5)
		spread = cmp.Or(scores[0]-median, median-scores[len(scores)-1], 1)
	}
	for i := range ranked {
		y := (ranked[i].y - median) / spread
		if y < 0 {
			y = max(-math.Log1p(-y), worstScore)
		}
		ranked[i].y = y
	}
	mean, square := 0.0, 0.0
	for _, o := range ranked {
		mean += o.y / float64(len(ranked))
		square += o.y * o.y / float64(len(ranked))
	}
	deviation := math.Sqrt(max(square-mean*mean, 0.1))
	for i := range ranked {
		ranked[i].y = (ranked[i].y - mean) / deviation
	}
}
