package score

import (
	"math"
	"math/rand/v2"
	"slices"
)

// DefaultSeedNoise is the standard deviation, in points, that is assumed for the luck that a seed brings to all
// sentences alike. Luck that differs from sentence to sentence needs no assumption: resampling sentences measures it.
const DefaultSeedNoise = 0.3

const (
	resamples = 2000
	// priorFreedom is the weight of the assumed seed noise against the measured, in degrees of freedom.
	priorFreedom = 2
)

// Gain is a signed difference in points, with its 95% interval.
type Gain struct {
	Points  float64 `json:"points"`
	Low     float64 `json:"low"`
	High    float64 `json:"high"`
	P       float64 `json:"p"`        // two-sided: how often chance alone would give such a difference
	OneSeed bool    `json:"one_seed"` // the seeds' part of the interval is assumed, not measured
}

// Reliable reports whether the whole interval lies above zero.
func (g Gain) Reliable() bool { return g.Low > 0 }

// Significant reports whether the interval excludes zero, on either side.
func (g Gain) Significant() bool { return g.Low > 0 || g.High < 0 }

// Compare gives the gain of one setting over another, each trained with one or more seeds: before[seed][sentence].
// All runs must have been scored on the same sentences. seedNoise is usually DefaultSeedNoise, and 0 for a trainer that
// has no seed. The same tallies always give the same interval.
//
// It is a paired bootstrap over sentences and seeds. Resampling two or three seeds would show far too little spread,
// so each resample draws the seeds' luck from a t distribution fitted to the runs and to seedNoise.
func Compare(before, after [][]Tally, seedNoise float64) Gain {
	squares := seedSquares(before) + seedSquares(after)
	freedom := len(before) + len(after) - 2
	variance := (priorFreedom*seedNoise*seedNoise + max(squares, 0)) / float64(priorFreedom+freedom)
	spread := math.Sqrt(variance * (1/float64(len(before)) + 1/float64(len(after))))
	gain := bootstrap(meanRun(before), meanRun(after), func(random *rand.Rand) float64 {
		if freedom == 0 {
			return spread * random.NormFloat64()
		}
		return spread * studentT(random, priorFreedom+freedom)
	})
	gain.OneSeed = freedom == 0
	return gain
}

// CompareOutputs gives the gain of one fixed output over another, by a paired bootstrap over sentences alone.
func CompareOutputs(before, after []Tally) Gain {
	return bootstrap(meanRun([][]Tally{before}), meanRun([][]Tally{after}), func(*rand.Rand) float64 { return 0 })
}

// share is a sentence's tally, averaged over seeds.
type share struct{ correct, total float64 }

func (s *share) add(other share) { s.correct, s.total = s.correct+other.correct, s.total+other.total }

func (s *share) points() float64 {
	if s.total == 0 {
		return 0
	}
	return 100 * s.correct / s.total
}

func meanRun(runs [][]Tally) []share {
	mean := make([]share, len(runs[0]))
	for i := range mean {
		for _, run := range runs {
			mean[i].add(share{float64(run[i].Correct), float64(run[i].Total)})
		}
		mean[i] = share{mean[i].correct / float64(len(runs)), mean[i].total / float64(len(runs))}
	}
	return mean
}

func sum(shares []share) *share {
	var whole share
	for _, s := range shares {
		whole.add(s)
	}
	return &whole
}

// seedSquares is the runs' squared deviations from their mean score, less the part that luck on single sentences explains.
func seedSquares(runs [][]Tally) (squares float64) {
	mean := meanRun(runs)
	whole := sum(mean)
	if whole.total == 0 {
		return 0
	}
	for _, run := range runs {
		deviation := Percent(run) - whole.points()
		squares += deviation * deviation
		for i, t := range run {
			residual := (100*(float64(t.Correct)-mean[i].correct) - deviation*mean[i].total) / whole.total
			squares -= residual * residual
		}
	}
	return squares
}

func bootstrap(before, after []share, seedLuck func(*rand.Rand) float64) Gain {
	random := rand.New(rand.NewPCG(1, 1))
	points := sum(after).points() - sum(before).points()
	draws := make([]float64, resamples)
	var atMostZero, atLeastZero float64
	for d := range draws {
		var b, a share
		for range before {
			i := random.IntN(len(before))
			b.add(before[i])
			a.add(after[i])
		}
		draws[d] = a.points() - b.points() + seedLuck(random)
		if draws[d] <= 0 {
			atMostZero++
		}
		if draws[d] >= 0 {
			atLeastZero++
		}
	}
	slices.Sort(draws)
	const tail = resamples / 40
	return Gain{Points: points, Low: draws[tail-1], High: draws[resamples-tail], P: min(1, 2*(min(atMostZero, atLeastZero)+1)/(resamples+1))}
}

func studentT(random *rand.Rand, freedom int) float64 {
	squares := 0.0
	for range freedom {
		z := random.NormFloat64()
		squares += z * z
	}
	return random.NormFloat64() / math.Sqrt(squares/float64(freedom))
}
