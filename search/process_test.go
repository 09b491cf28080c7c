package search

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestGradientMatchesFiniteDifferences(t *testing.T) {
	space := Space{Float("a", 0, 1), Float("b", 0, 1), Choice("c", "x", "y")}
	random := rand.New(rand.NewPCG(1, 1))
	seen := make([]observation, 12)
	for i := range seen {
		seen[i] = observation{x: []float64{random.Float64(), random.Float64(), float64(i % 2)}, y: random.NormFloat64()}
	}
	g := fit(space, []float64{0.3, 0.6, 1}, seen)
	logLikelihood := func(weight int, shift float64) float64 {
		defer func(before float64) { g.weights[weight] = before }(g.weights[weight])
		g.weights[weight] *= math.Exp(shift)
		g.solve()
		total := -g.factor.LogDet() / 2
		for i, o := range seen {
			total -= g.alpha[i] * (o.y - g.prior(o.x)) / 2
		}
		return total
	}
	const h = 1e-5
	for weight, got := range g.gradient() {
		if want := (logLikelihood(weight, h) - logLikelihood(weight, -h)) / (2 * h); math.Abs(got-want) > 1e-5 {
			t.Errorf("weight %d: gradient %g, want %g", weight, got, want)
		}
	}
}
