package cuda

import (
	"slices"

	"github.com/parsetune/parsetune/trainer/tensor"
)

// gradientOf skips the backward pass of an output that has no gradient.
func gradientOf(y tensor.Tensor, backward tensor.Gradient) tensor.Gradient {
	if !y.Grad.Present() {
		return func() {}
	}
	return backward
}

// Gather implements tensor.Operations.
func (d *Device) Gather(y, table tensor.Tensor, index []int32) tensor.Gradient {
	need(y.Cols == table.Cols && below(index, y.Rows, table.Rows), "Gather")
	d.launch("gather", y.Matrix, view(table.Matrix), d.indices(index))
	return gradientOf(y, func() {
		if table.Grad.Present() {
			starts, members := d.groups(index, table.Rows)
			d.launch("addGroups", table.Grad, view(y.Grad), starts, members)
		}
	})
}

// Add implements tensor.Operations.
func (d *Device) Add(y, a, b tensor.Tensor) tensor.Gradient {
	need(alike(y.Matrix, a.Matrix) && optional(b.Matrix, y.Rows, y.Cols), "Add")
	d.launch("add", y.Matrix, view(a.Matrix), view(b.Matrix))
	return gradientOf(y, func() {
		d.launch("add", a.Grad, view(a.Grad), view(y.Grad))
		d.launch("add", b.Grad, view(b.Grad), view(y.Grad))
	})
}

// Multiply implements tensor.Operations.
func (d *Device) Multiply(y, a, b tensor.Tensor) tensor.Gradient {
	need(alike(y.Matrix, a.Matrix) && alike(y.Matrix, b.Matrix), "Multiply")
	d.launch("multiply", y.Matrix, absent, view(a.Matrix), view(b.Matrix))
	return gradientOf(y, func() {
		d.launch("multiply", a.Grad, view(a.Grad), view(y.Grad), view(b.Matrix))
		d.launch("multiply", b.Grad, view(b.Grad), view(y.Grad), view(a.Matrix))
	})
}

// ReLU implements tensor.Operations.
func (d *Device) ReLU(y, x tensor.Tensor, leak float32) tensor.Gradient {
	need(alike(y.Matrix, x.Matrix), "ReLU")
	d.launch("relu", y.Matrix, absent, view(x.Matrix), view(x.Matrix), float(leak))
	return gradientOf(y, func() { d.launch("relu", x.Grad, view(x.Grad), view(y.Grad), view(x.Matrix), float(leak)) })
}

// Noise implements tensor.Operations.
func (d *Device) Noise(mask tensor.Matrix, rate float32, seed uint32) {
	d.launch("noise", mask, float(rate), integer(seed))
}

// Mask implements tensor.Operations.
func (d *Device) Mask(y, x tensor.Tensor, mask tensor.Matrix, index []int32) tensor.Gradient {
	need(alike(y.Matrix, x.Matrix) && mask.Cols == y.Cols && below(index, y.Rows, mask.Rows) && slices.Min(index) >= 0, "Mask")
	rows := d.indices(index)
	d.launch("applyMask", y.Matrix, absent, view(x.Matrix), view(mask), rows)
	return gradientOf(y, func() { d.launch("applyMask", x.Grad, view(x.Grad), view(y.Grad), view(mask), rows) })
}

// Pool implements tensor.Operations.
func (d *Device) Pool(y, x, scores tensor.Tensor, over tensor.Sequences) tensor.Gradient {
	need(x.Rows == rowsOf(over) && shaped(y.Matrix, over.Count(), x.Cols) && shaped(scores.Matrix, x.Rows, 1), "Pool")
	starts, owners := d.sequences(over)
	weights := d.Scratch(x.Rows, 1)
	d.launch("poolWeights", weights, view(scores.Matrix), starts, owners)
	d.launch("pool", y.Matrix, view(x.Matrix), view(weights), starts)
	return gradientOf(y, func() {
		d.launch("poolInputGradient", x.Grad, view(y.Grad), view(weights), owners)
		d.launch("poolScoreGradient", scores.Grad, view(y.Grad), view(y.Matrix), view(x.Matrix), view(weights), owners)
	})
}

// Arcs implements tensor.Operations.
func (d *Device) Arcs(y, dep, head, distance tensor.Tensor, over tensor.Sequences) tensor.Gradient {
	need(shaped(y.Matrix, rowsOf(over), over.Longest()) && dep.Rows == y.Rows && alike(dep.Matrix, head.Matrix) &&
		optional(distance.Matrix, y.Rows, tensor.DistanceBuckets), "Arcs")
	starts, owners := d.sequences(over)
	headColumns := d.Scratch(head.Cols, head.Rows)
	d.launch("transpose", headColumns, view(head.Matrix))
	d.launch("arcs", y.Matrix, view(dep.Matrix), view(headColumns), view(distance.Matrix), starts, owners, float(tensor.Impossible))
	return gradientOf(y, func() {
		d.launch("arcsGradient", dep.Grad, view(y.Grad), view(head.Matrix), starts, owners, flag(false))
		d.launch("arcsGradient", head.Grad, view(y.Grad), view(dep.Matrix), starts, owners, flag(true))
		d.launch("distanceGradient", distance.Grad, view(y.Grad), starts, owners)
	})
}

// SoftmaxLoss implements tensor.Operations.
func (d *Device) SoftmaxLoss(loss tensor.Matrix, scores tensor.Tensor, targets []int32, weight float32) tensor.Gradient {
	need(shaped(loss, 1, 1) && below(targets, scores.Rows, scores.Cols), "SoftmaxLoss")
	losses, norms, wanted := d.Scratch(scores.Rows, 1), d.Scratch(scores.Rows, 2), d.indices(targets)
	d.launch("softmaxLoss", losses, view(norms), view(scores.Matrix), wanted, float(weight))
	d.sumRows(loss, loss, losses, false)
	return func() {
		d.launch("softmaxLossGradient", scores.Grad, view(norms), view(scores.Matrix), wanted, float(weight))
	}
}

// Step implements tensor.Optimiser.
func (d *Device) Step(weights tensor.Tensor, mean, variance tensor.Matrix, adam tensor.Adam) {
	need(shaped(weights.Grad, 1, weights.Cols) && alike(weights.Matrix, mean) && alike(mean, variance), "Step")
	var squares tensor.Matrix
	if adam.Clip > 0 {
		squares = d.Scratch(1, 1)
		d.sumRows(squares, tensor.Matrix{}, weights.Grad.Carve(0, weights.Cols, 1), true)
	}
	d.launch("adam", weights.Matrix, view(weights.Grad), view(mean), view(variance), view(squares),
		float(adam.Rate), float(adam.Beta1), float(adam.Beta2), float(adam.Epsilon), float(adam.Keep), float(adam.Clip))
}

// Blend implements tensor.Optimiser.
func (d *Device) Blend(average, weights tensor.Matrix, share float32) {
	need(alike(average, weights), "Blend")
	d.launch("blend", average, view(weights), float(share))
}
