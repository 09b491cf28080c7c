package search

import "math"

// kernel is the prior over score surfaces. On average they are a dome over the centre. To that they add a constant,
// a parabola in each parameter, a smooth function of them all (Matérn 5/2), and noise. A few trials pin down
// the parabolas; more reveal the rest.
type kernel struct {
	space  Space
	centre []float64
	// weights holds each parameter's relevance, which scales its part in all of these, and then the weights below.
	weights []float64
}

// The places in weights, counted from the end of the relevances.
const (
	domeWeight = iota
	parabolaWeight
	smoothWeight
	noiseWeight
	sharedWeights
)

// These and the beliefs below were chosen on bench/sampler's made-up surfaces, with seeds that it does not report.
const (
	constantVariance = 4
	choiceVariance   = 0.8 // of a choice's effect, where a number's slope has 1
	bendVariance     = 0.5 // of a parabola's bend, likewise
)

func (k kernel) weight(which int) float64 { return k.weights[len(k.space)+which] }

// compare gives two coordinates' squared distance, and the covariance of a random parabola's heights at them.
func (p *Param) compare(a, b float64) (distance, parabola float64) {
	if p.choices != nil {
		if a == b {
			return 0, choiceVariance
		}
		return choiceVariance / 2, 0
	}
	a, b = 2*a-1, 2*b-1
	return (a - b) * (a - b) / 4, a*b + bendVariance*(a*a-1.0/3)*(b*b-1.0/3)
}

// fall is how far the dome drops between the centre and x, along one parameter.
func (k kernel) fall(x []float64, d int) float64 {
	distance, _ := k.space[d].compare(x[d], k.centre[d])
	return k.weight(domeWeight) * math.Sqrt(k.weights[d]/float64(len(k.space))) * distance
}

// prior is the score expected at x before any trial.
func (k kernel) prior(x []float64) (score float64) {
	for d := range k.space {
		score -= k.fall(x, d)
	}
	return score
}

// addPriorGradient adds scale times the derivative of prior(x) by the logarithm of each weight.
func (k kernel) addPriorGradient(gradient, x []float64, scale float64) {
	for d := range k.space {
		change := scale * k.fall(x, d)
		gradient[d] -= change / 2
		gradient[len(k.space)+domeWeight] -= change
	}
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
		beliefs[d] = belief{math.Log(7 / float64(len(s))), 1.5}
	}
	return append(beliefs, []belief{
		domeWeight:     {math.Log(12), 0.7},
		parabolaWeight: {math.Log(0.4), 1},
		smoothWeight:   {math.Log(2.5), 1},
		noiseWeight:    {math.Log(0.025), 1.5},
	}...)
}
