// Package reference is the device that defines the right answer. Each operation's forward pass is stated in
// Gorgonia, in float64, and its gradient comes from Gorgonia's automatic differentiation. It is slow.
package reference

import (
	"math"

	"github.com/parsetune/parsetune/trainer/tensor"
)

type device struct{ err error }

// Open returns a reference device.
func Open() tensor.Device { return &device{} }

func (*device) Name() string     { return "reference" }
func (*device) Describe() string { return "Gorgonia reference, float64 products" }
func (d *device) Err() error     { return d.err }
func (*device) Close() error     { return nil }

func (*device) Alloc(rows, cols int) tensor.Matrix {
	return tensor.Matrix{Rows: rows, Cols: cols, Stride: cols, Host: make([]float32, rows*cols), Lasting: true}
}

// Scratch is full of NaN, so that a caller who relies on its values finds out.
func (d *device) Scratch(rows, cols int) tensor.Matrix {
	m := d.Alloc(rows, cols)
	m.Lasting = false
	fill(m, func(int, int) float32 { return float32(math.NaN()) })
	return m
}

func (*device) Free(tensor.Matrix) {}
func (*device) Reset()             {}

func (*device) Zero(m tensor.Matrix) { fill(m, func(int, int) float32 { return 0 }) }

func (*device) Write(m tensor.Matrix, values []float32) {
	fill(m, func(i, j int) float32 { return values[i*m.Cols+j] })
}

func (*device) Read(values []float32, m tensor.Matrix) {
	for i := range m.Rows {
		copy(values[i*m.Cols:(i+1)*m.Cols], m.Row(i))
	}
}

func (*device) Noise(mask tensor.Matrix, rate float32, seed uint32) {
	fill(mask, func(i, j int) float32 {
		if tensor.Kept(seed, uint32(i*mask.Cols+j), rate) {
			return 1 / (1 - rate)
		}
		return 0
	})
}

func (d *device) Step(weights tensor.Tensor, mean, variance tensor.Matrix, adam tensor.Adam) {
	var squares float64
	for _, g := range weights.Grad.Row(0) {
		squares += float64(g) * float64(g)
	}
	scale := 1.0
	if adam.Clip > 0 {
		scale = min(1, float64(adam.Clip)/math.Sqrt(squares))
	}
	w, m, v := weights.Row(0), mean.Row(0), variance.Row(0)
	for i, g := range weights.Grad.Row(0) {
		g *= float32(scale)
		m[i] = adam.Beta1*m[i] + (1-adam.Beta1)*g
		v[i] = adam.Beta2*v[i] + (1-adam.Beta2)*g*g
		w[i] = adam.Keep*w[i] - adam.Rate*m[i]/(float32(math.Sqrt(float64(v[i])))+adam.Epsilon)
	}
	d.Zero(weights.Grad)
}

func (*device) Blend(average, weights tensor.Matrix, share float32) {
	a := average.Row(0)
	for i, w := range weights.Row(0) {
		a[i] += share * (w - a[i])
	}
}

func fill(m tensor.Matrix, value func(i, j int) float32) {
	for i := range m.Rows {
		for j := range m.Cols {
			m.Host[i*m.Stride+j] = value(i, j)
		}
	}
}
