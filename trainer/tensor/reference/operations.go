package reference

import (
	"slices"

	"gorgonia.org/gorgonia"

	"github.com/parsetune/parsetune/trainer/tensor"
)

func (d *device) Linear(y, x, w, bias tensor.Tensor) tensor.Gradient {
	return d.overwrite(y, func(g *graph) node {
		xw := product(g.input(x), g.input(w))
		if !bias.Present() {
			return xw
		}
		return plus(xw, g.repeatRow(bias, y.Rows))
	})
}

func (g *graph) repeatRow(row tensor.Tensor, rows int) node {
	return product(g.all(rows, 1, 1), g.input(row))
}

func (d *device) Gather(y, table tensor.Tensor, index []int32) tensor.Gradient {
	return d.overwrite(y, func(g *graph) node { return g.gather(table, index) })
}

func (g *graph) gather(table tensor.Tensor, index []int32) node {
	oneHot := g.indicator(len(index), table.Rows, func(i, row int) bool { return int(index[i]) == row })
	return product(oneHot, g.input(table))
}

func (d *device) Add(y, a, b tensor.Tensor) tensor.Gradient {
	return d.overwrite(y, func(g *graph) node {
		if !b.Present() {
			return g.input(a)
		}
		return plus(g.input(a), g.input(b))
	})
}

func (d *device) Multiply(y, a, b tensor.Tensor) tensor.Gradient {
	return d.overwrite(y, func(g *graph) node { return times(g.input(a), g.input(b)) })
}

// ReLU takes back most of the negative part, so that its slope at zero is the leak.
func (d *device) ReLU(y, x tensor.Tensor, leak float32) tensor.Gradient {
	return d.overwrite(y, func(g *graph) node {
		in := g.input(x)
		negativePart := gorgonia.Must(gorgonia.Rectify(gorgonia.Must(gorgonia.Neg(in))))
		return plus(in, times(negativePart, g.all(x.Rows, x.Cols, 1-float64(leak))))
	})
}

func (d *device) Mask(y, x tensor.Tensor, mask tensor.Matrix, index []int32) tensor.Gradient {
	return d.overwrite(y, func(g *graph) node {
		return times(g.input(x), g.gather(tensor.Tensor{Matrix: mask}, index))
	})
}

func (d *device) Bilinear(y, a, w, b tensor.Tensor) tensor.Gradient {
	d.Zero(y.Matrix)
	return d.run(func(g *graph) {
		left, right, sumRows := g.input(a), g.input(b), g.all(b.Cols, 1, 1)
		for label := range y.Cols {
			terms := times(product(left, g.input(w.Columns(label*b.Cols, b.Cols))), right)
			g.outputRows(y.Columns(label, 1), span(0, y.Rows), product(terms, sumRows))
		}
	})
}

func (d *device) SoftmaxLoss(loss tensor.Matrix, scores tensor.Tensor, targets []int32, weight float32) tensor.Gradient {
	one := tensor.Matrix{Rows: 1, Cols: 1, Stride: 1, Host: []float32{1}}
	largest := make([]float32, scores.Rows)
	for i := range largest {
		largest[i] = slices.Max(scores.Row(i))
	}
	return d.run(func(g *graph) {
		rows, cols := scores.Rows, scores.Cols
		shifted := minus(g.input(scores), g.constant(rows, cols, func(i, _ int) float64 { return float64(largest[i]) }))
		sumRows := g.all(cols, 1, 1)
		chosen := times(shifted, g.indicator(rows, cols, func(i, j int) bool { return int(targets[i]) == j }))
		losses := minus(g.log(product(exp(shifted), sumRows)), product(chosen, sumRows))
		weights := g.constant(1, rows, func(_, i int) float64 { return float64(weight) * oneIf(targets[i] >= 0) })
		g.outputRows(tensor.Tensor{Matrix: loss, Grad: one}, span(0, 1), product(weights, losses))
	})
}
