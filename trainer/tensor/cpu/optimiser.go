package cpu

import (
	"math"

	"github.com/parsetune/parsetune/trainer/tensor"
)

func (d *device) Step(weights tensor.Tensor, mean, variance tensor.Matrix, adam tensor.Adam) {
	d.changed(weights.Matrix)
	w, g, m, v := weights.Row(0), weights.Grad.Row(0), mean.Row(0), variance.Row(0)
	scale := float32(1)
	if adam.Clip > 0 {
		scale = min(1, adam.Clip/d.length(g))
	}
	d.team.spans(len(w), valuesPerTask, func(from, to int, _ *member) {
		d.kernels.Adam(w[from:to], g[from:to], m[from:to], v[from:to], scale, adam.Beta1, adam.Beta2, adam.Rate, adam.Epsilon, adam.Keep)
	})
}

func (d *device) length(x []float32) float32 {
	defer d.scratch.release(d.scratch.used)
	squares := d.scratch.take(ceilDiv(len(x), valuesPerTask))
	d.team.spans(len(x), valuesPerTask, func(from, to int, _ *member) {
		squares[from/valuesPerTask] = d.kernels.Dot(x[from:to], x[from:to])
	})
	var sum float64
	for _, square := range squares {
		sum += float64(square)
	}
	return float32(math.Sqrt(sum))
}

func (d *device) Blend(average, weights tensor.Matrix, share float32) {
	d.changed(average)
	d.team.spans(average.Cols, valuesPerTask, func(from, to int, _ *member) {
		d.kernels.Blend(average.Row(0)[from:to], weights.Row(0)[from:to], share)
	})
}
