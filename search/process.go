package search

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

const (
	fittingSteps = 16
	leastNoise   = 1e-4 // keeps the covariances positive definite when points coincide
)

// process is a Gaussian process (Rasmussen and Williams 2006, algorithm 2.1) around a prior mean.
type process struct {
	kernel
	seen   []observation
	factor mat.Cholesky // of the observations' covariances
	lower  mat.TriDense
	alpha  []float64 // the inverse of those covariances, times the scores less their prior
}

// fit finds the most probable weights by resilient propagation, which needs only the gradient's signs.
func fit(space Space, centre []float64, seen []observation) *process {
	beliefs := space.beliefs()
	g := &process{kernel: kernel{space, centre, make([]float64, len(beliefs))}, seen: seen}
	strides, previous := make([]float64, len(beliefs)), make([]float64, len(beliefs))
	for i, b := range beliefs {
		g.weights[i], strides[i] = math.Exp(b.mean), 0.4
	}
	for range fittingSteps {
		g.solve()
		for i, slope := range g.gradient() {
			b := beliefs[i]
			slope -= (math.Log(g.weights[i]) - b.mean) / (b.deviation * b.deviation)
			if slope*previous[i] < 0 {
				strides[i] /= 2
			}
			g.weights[i] *= math.Exp(math.Copysign(strides[i], slope))
			previous[i] = slope
		}
	}
	g.solve()
	return g
}

func (g *process) solve() {
	n := len(g.seen)
	covariances, residuals := mat.NewSymDense(n, nil), make([]float64, n)
	for i, a := range g.seen {
		for j, b := range g.seen[:i] {
			covariances.SetSym(i, j, g.covariance(a.x, b.x))
		}
		covariances.SetSym(i, i, g.covariance(a.x, a.x)+g.weight(noiseWeight)+a.doubt+leastNoise)
		residuals[i] = a.y - g.prior(a.x)
	}
	if !g.factor.Factorize(covariances) {
		panic("search: the covariances are not positive definite")
	}
	g.alpha = make([]float64, n)
	_ = g.factor.SolveVecTo(mat.NewVecDense(n, g.alpha), mat.NewVecDense(n, residuals)) // it only warns of poor conditioning
	g.lower.Reset()
	g.factor.LTo(&g.lower)
}

// gradient is that of the log likelihood by the logarithms of the weights (eq. 5.9).
func (g *process) gradient() []float64 {
	var inverse mat.SymDense
	_ = g.factor.InverseTo(&inverse) // as in solve
	gradient := make([]float64, len(g.weights))
	for i, a := range g.seen {
		for j, b := range g.seen[:i] {
			g.addGradient(gradient, a.x, b.x, g.alpha[i]*g.alpha[j]-inverse.At(i, j))
		}
		g.addPriorGradient(gradient, a.x, g.alpha[i])
		half := (g.alpha[i]*g.alpha[i] - inverse.At(i, i)) / 2
		g.addGradient(gradient, a.x, a.x, half)
		gradient[len(g.space)+noiseWeight] += half * g.weight(noiseWeight)
	}
	return gradient
}

// expect supposes that each pending point scores as predicted, which leaves nothing to be learnt near it.
func (g *process) expect(pending [][]float64) {
	if len(pending) == 0 {
		return
	}
	expected := make([]observation, len(pending))
	for i, x := range pending {
		expected[i] = observation{x: x, y: g.mean(x)}
	}
	g.seen = append(expected, g.seen...)
	g.solve()
}

func (g *process) mean(x []float64) float64 {
	mean := g.prior(x)
	for i, o := range g.seen {
		mean += g.alpha[i] * g.covariance(x, o.x)
	}
	return mean
}

// predict gives the mean and standard deviation of the noiseless score at x. scratch is as long as g.seen.
func (g *process) predict(x, scratch []float64) (mean, deviation float64) {
	mean = g.prior(x)
	lower := g.lower.RawTriangular()
	for i, o := range g.seen {
		covariance := g.covariance(x, o.x)
		mean += g.alpha[i] * covariance
		row := lower.Data[i*lower.Stride:]
		scratch[i] = (covariance - floats.Dot(row[:i], scratch[:i])) / row[i]
	}
	return mean, math.Sqrt(max(g.covariance(x, x)-floats.Dot(scratch, scratch), 1e-12))
}
