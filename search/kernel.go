package search

import "math"

// kernel is the prior over score surfaces: a constant, plus a parabola in each parameter, plus a smooth
// function of them all (Matérn 5/2), plus noise. A few trials pin down the parabolas; more reveal the rest.
type kernel struct {
	space Space
	// weights holds each parameter's relevance, which scales both its parabola and its distances,
	// and then the variances below.
	weights []float64
}

// The places in weights, counted from the end of the relevances.
const (
	parabolaWeight = iota
	smoothWeight
	noiseWeight
	sharedWeights
)

const constantVariance = 4

func (k kernel) weight(which int) float64 { return k.weights[len(k.space)+which] }

// compare gives two coordinates' squared distance, and the covariance of a random parabola's heights at them.
func (p *Param) compare(a, b float64) (distance, parabola float64) {
	if p.choices != nil {
		if a == b {
			return 0, tune.Choice
		}
		return tune.Choice / 2, 0
	}
	a, b = 2*a-1, 2*b-1
	return (a - b) * (a - b) / 4, a*b + tune.Curve*(a*a-1.0/3)*(b*b-1.0/3)
}

// matern gives the correlation at a squared distance, and its derivative by that.
func matern(squared float64) (value, slope float64) {
	r := math.Sqrt(5 * squared)
	decay := math.Exp(-r)
	return (1 + r + r*r/3) * decay, -5.0 / 6 * (1 + r) * decay
}

// sums weighs each parameter's comparison by its relevance.
func (k kernel) sums(a, b []float64) (distance, parabola float64) {
	for d := range k.space {
		dist, par := k.space[d].compare(a[d], b[d])
		distance += k.weights[d] * dist
		parabola += k.weights[d] * par
	}
	return distance, parabola
}

// covariance leaves out the noise.
func (k kernel) covariance(a, b []float64) float64 {
	distance, parabola := k.sums(a, b)
	smooth, _ := matern(distance)
	return constantVariance + k.weight(parabolaWeight)*parabola + k.weight(smoothWeight)*smooth
}

// addGradient adds scale times the derivative of covariance(a, b) by the logarithm of each weight.
func (k kernel) addGradient(gradient, a, b []float64, scale float64) {
	distance, parabola := k.sums(a, b)
	smooth, slope := matern(distance)
	byDistance, byParabola := scale*k.weight(smoothWeight)*slope, scale*k.weight(parabolaWeight)
	for d := range k.space {
		dist, par := k.space[d].compare(a[d], b[d])
		gradient[d] += k.weights[d] * (byDistance*dist + byParabola*par)
	}
	gradient[len(k.space)+parabolaWeight] += byParabola * parabola
	gradient[len(k.space)+smoothWeight] += scale * k.weight(smoothWeight) * smooth
}

// belief is a normal prior on the logarithm of a weight.
type belief struct{ mean, deviation float64 }

func (s Space) beliefs() []belief {
	beliefs := make([]belief, len(s), len(s)+sharedWeights)
	for d := range beliefs {
		beliefs[d] = belief{math.Log(tune.Rel / float64(len(s))), tune.RelSD}
	}
	return append(beliefs, belief{math.Log(tune.Par), 1}, belief{math.Log(tune.Smooth), 1}, belief{math.Log(tune.Noise), 1.5})
}
