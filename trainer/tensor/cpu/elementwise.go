package cpu

import "github.com/parsetune/parsetune/trainer/tensor"

func (d *device) eachRow(m tensor.Matrix, do func(i int)) {
	if m.Present() {
		d.team.rows(m.Rows, m.Cols, do)
	}
}

func sameShape(a, b tensor.Matrix) {
	if a.Rows != b.Rows || a.Cols != b.Cols {
		panic("cpu: the shapes of an elementwise operation differ")
	}
}

func (d *device) Gather(y, table tensor.Tensor, index []int32) tensor.Gradient {
	d.eachRow(y.Matrix, func(i int) {
		if index[i] < 0 {
			clear(y.Row(i))
		} else {
			copy(y.Row(i), table.Row(int(index[i])))
		}
	})
	return func() {
		if !table.Grad.Present() {
			return
		}
		// Rows may repeat, so this stays on one thread.
		for i, row := range index[:y.Rows] {
			if row >= 0 {
				sum := table.Grad.Row(int(row))
				d.kernels.Add(sum, sum, y.Grad.Row(i))
			}
		}
	}
}

func (d *device) Add(y, a, b tensor.Tensor) tensor.Gradient {
	sameShape(y.Matrix, a.Matrix)
	if b.Present() {
		sameShape(y.Matrix, b.Matrix)
		d.eachRow(y.Matrix, func(i int) { d.kernels.Add(y.Row(i), a.Row(i), b.Row(i)) })
	} else {
		d.eachRow(y.Matrix, func(i int) { copy(y.Row(i), a.Row(i)) })
	}
	return func() {
		d.eachRow(a.Grad, func(i int) { d.kernels.Add(a.Grad.Row(i), a.Grad.Row(i), y.Grad.Row(i)) })
		d.eachRow(b.Grad, func(i int) { d.kernels.Add(b.Grad.Row(i), b.Grad.Row(i), y.Grad.Row(i)) })
	}
}

func (d *device) Multiply(y, a, b tensor.Tensor) tensor.Gradient {
	sameShape(y.Matrix, a.Matrix)
	sameShape(y.Matrix, b.Matrix)
	d.eachRow(y.Matrix, func(i int) { d.kernels.Multiply(y.Row(i), a.Row(i), b.Row(i)) })
	return func() {
		d.eachRow(a.Grad, func(i int) { d.kernels.AddProduct(a.Grad.Row(i), y.Grad.Row(i), b.Row(i)) })
		d.eachRow(b.Grad, func(i int) { d.kernels.AddProduct(b.Grad.Row(i), y.Grad.Row(i), a.Row(i)) })
	}
}

func (d *device) ReLU(y, x tensor.Tensor, leak float32) tensor.Gradient {
	sameShape(y.Matrix, x.Matrix)
	d.eachRow(y.Matrix, func(i int) { d.kernels.ReLU(y.Row(i), x.Row(i), leak) })
	return func() {
		d.eachRow(x.Grad, func(i int) { d.kernels.ReLUGradient(x.Grad.Row(i), y.Grad.Row(i), x.Row(i), leak) })
	}
}

func (d *device) Noise(mask tensor.Matrix, rate float32, seed uint32) {
	values := [2]float32{0, 1 / (1 - rate)}
	d.eachRow(mask, func(i int) {
		row, first := mask.Row(i), uint32(i*mask.Cols)
		for j := range row {
			kept := 0 // an index, because a branch on chance is mispredicted
			if tensor.Kept(seed, first+uint32(j), rate) {
				kept = 1
			}
			row[j] = values[kept]
		}
	})
}

func (d *device) Mask(y, x tensor.Tensor, mask tensor.Matrix, index []int32) tensor.Gradient {
	sameShape(y.Matrix, x.Matrix)
	maskOf := func(i int) []float32 { return mask.Row(int(index[i]))[:y.Cols] }
	d.eachRow(y.Matrix, func(i int) { d.kernels.Multiply(y.Row(i), x.Row(i), maskOf(i)) })
	return func() {
		d.eachRow(x.Grad, func(i int) { d.kernels.AddProduct(x.Grad.Row(i), y.Grad.Row(i), maskOf(i)) })
	}
}
