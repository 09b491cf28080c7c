package search

import (
	"cmp"
	"math"
	"slices"

	"github.com/c-bata/goptuna"
)

const (
	minReferences = 3    // complete trials, before any is pruned
	maxReferences = 24   // the best ones; others say little about what can win
	minShare      = 0.33 // before this, a learning curve shows only who starts fast
)

// pruner stops a trial that would not win even if the rest went as well for it as for any complete trial.
// It compares where curves are heading, not where they stand, so that a slow start is no handicap.
type pruner struct{}

// Prune implements goptuna.Pruner.
func (pruner) Prune(study *goptuna.Study, trial goptuna.FrozenTrial) (bool, error) {
	own := curveOf(trial)
	if len(own) == 0 || own[len(own)-1].Share < minShare {
		return false, nil
	}
	trials, err := study.GetTrials()
	if err != nil {
		return false, err
	}
	f, known := forecastOf(own, referencesAmong(trials))
	return known && f.support >= minReferences && f.hopeful < f.target, nil
}

// reference is a complete trial, against which others are judged.
type reference struct {
	curve curve
	value float64
}

// referencesAmong lists the best complete trials, best first.
func referencesAmong(trials []goptuna.FrozenTrial) []reference {
	var complete []*goptuna.FrozenTrial
	for i := range trials {
		if trials[i].State == Complete && len(trials[i].IntermediateValues) > 0 {
			complete = append(complete, &trials[i])
		}
	}
	slices.SortStableFunc(complete, func(a, b *goptuna.FrozenTrial) int { return cmp.Compare(b.Value, a.Value) })
	references := make([]reference, min(len(complete), maxReferences))
	for i := range references {
		references[i] = reference{curveOf(*complete[i]), complete[i].Value}
	}
	return references
}

// forecast is what an unfinished trial's value might have been.
type forecast struct {
	likely, hopeful float64
	target          float64 // the value to beat
	support         int     // how many references it rests on
}

// forecastOf adds to a trial's standing what each reference gained from the same point on.
func forecastOf(own curve, references []reference) (f forecast, known bool) {
	if len(own) == 0 {
		return f, false
	}
	now := own[len(own)-1].Progress
	standing, known := own.standing(now)
	if !known {
		return f, false
	}
	var gains, values, paces []float64
	for _, r := range references {
		if then, known := r.curve.standing(now); known {
			gains, values = append(gains, r.value-then), append(values, r.value)
			if pace, known := r.curve.pace(now); known {
				paces = append(paces, pace)
			}
		}
	}
	if len(gains) == 0 {
		return f, false
	}
	lead := 0.0 // a curve that climbs faster than the references' may go on doing so
	if now.Share < 1 {
		pace, known := own.pace(now)
		if !known || len(paces) == 0 {
			return f, false
		}
		lead = max(0, pace-quantile(paces, 0.5)) * (1 - now.Share) / float64(now.Fold+1)
	}
	likely, most := quantile(gains, 0.5), slices.Max(gains)
	spread := most - slices.Min(gains)
	return forecast{
		likely:  standing + likely + lead/2,
		hopeful: standing + most + lead + spread/float64(len(gains)), // few references understate what is possible
		target:  (values[0] + values[min(1, len(values)-1)]) / 2,     // the very best was also lucky
		support: len(gains),
	}, true
}

func quantile(values []float64, q float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	whole, part := math.Modf(q * float64(len(sorted)-1))
	i := int(whole)
	return sorted[i] + part*(sorted[min(i+1, len(sorted)-1)]-sorted[i])
}
