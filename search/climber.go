package search

import (
	"math"
	"math/rand/v2"
	"slices"
)

const (
	scatteredCandidates = 120
	climbingSteps       = 380
	spacedCandidates    = 6
	firstStride         = 0.18 // a share of each range
)

// climber searches the space for a point that has not been taken, by random moves.
type climber struct {
	space  Space
	absent []float64
	random *rand.Rand
	taken  [][]float64
}

// move changes each coordinate with some chance, and one of them for certain. A number moves by about stride.
func (c climber) move(from []float64, chance, stride float64) []float64 {
	x := slices.Clone(from)
	certain := c.random.IntN(len(x))
	for d, p := range c.space {
		switch {
		case p.isChoice():
			if d == certain || x[d] < 0 || c.random.Float64() < chance*min(1, 2*stride) {
				x[d] = float64(c.random.IntN(len(p.choices)))
			}
		case d == certain && p.step > 0: // far enough to leave a coarse step
			x[d] += c.random.NormFloat64() * max(stride, p.step/max(p.high-p.low, 1))
		case d == certain || c.random.Float64() < chance:
			x[d] += c.random.NormFloat64() * stride
		}
	}
	c.space.snap(x, c.absent)
	return x
}

// clearance is the squared distance from x to the nearest point taken.
func (c climber) clearance(x []float64) float64 {
	least := math.Inf(1)
	for _, other := range c.taken {
		total := 0.0
		for d := 0; d < len(x) && total < least; d++ {
			distance, _ := c.space[d].compare(x[d], other[d])
			total += distance
		}
		least = min(least, total)
	}
	return least
}

// fresh is false for a point that is, or might be rounded to, one already taken.
func (c climber) fresh(x []float64) bool { return c.clearance(x) > 1e-4 }

// apart picks, of a few points around centre, the one farthest from those taken. It repeats a point only
// when it finds no other.
func (c climber) apart(centre []float64) []float64 {
	var best []float64
	widest := -1.0
	for i := 0; i < spacedCandidates || i < climbingSteps && !c.fresh(best); i++ {
		x := c.move(centre, 1, firstStride+float64(i/spacedCandidates)/20)
		if clearance := c.clearance(x); clearance > widest {
			best, widest = x, clearance
		}
	}
	return best
}

// climb scatters candidates around the starts, and improves the one of most merit with ever smaller moves.
func (c climber) climb(starts [][]float64, merit func([]float64) float64) []float64 {
	best := c.apart(starts[0])
	most := merit(best)
	consider := func(x []float64) {
		if m := merit(x); m > most && c.fresh(x) {
			best, most = x, m
		}
	}
	for i := range scatteredCandidates {
		consider(c.move(starts[i%len(starts)], c.random.Float64(), 0.5*c.random.Float64()))
	}
	for i := range climbingSteps {
		consider(c.move(best, 1/float64(len(best)), 0.3-0.27*float64(i)/climbingSteps))
	}
	return best
}
