package cpu

import "github.com/parsetune/parsetune/trainer/tensor"

func (d *device) Arcs(y, dep, head, distance tensor.Tensor, over tensor.Sequences) tensor.Gradient {
	sameShape(dep.Matrix, head.Matrix)
	cost := dep.Cols * over.Longest()
	d.eachSequence(over, cost, func(_, start, length int) {
		for p := range length {
			scores, dependent := y.Row(start+p), dep.Row(start+p)
			for j := range length {
				scores[j] = d.kernels.Dot(dependent, head.Row(start+j))
			}
			for j := length; j < len(scores); j++ {
				scores[j] = tensor.Impossible
			}
			if distance.Present() {
				buckets := distance.Row(start + p)
				for j := range length {
					scores[j] += buckets[tensor.DistanceBucket(p, j)]
				}
			}
		}
	})
	return func() {
		d.eachSequence(over, cost, func(_, start, length int) {
			for p := range length {
				i := start + p
				for j, g := range y.Grad.Row(i)[:length] {
					if dep.Grad.Present() {
						d.kernels.AddScaled(dep.Grad.Row(i), head.Row(start+j), g)
					}
					if head.Grad.Present() {
						d.kernels.AddScaled(head.Grad.Row(start+j), dep.Row(i), g)
					}
					if distance.Grad.Present() {
						distance.Grad.Row(i)[tensor.DistanceBucket(p, j)] += g
					}
				}
			}
		})
	}
}

func (d *device) Bilinear(y, a, w, b tensor.Tensor) tensor.Gradient {
	// The largest matrix of the network: its gradient takes its place.
	half := d.Scratch(a.Rows, w.Cols)
	project := d.Linear(tensor.Tensor{Matrix: half, Grad: half}, a, w, tensor.Tensor{})
	d.eachRow(half, func(i int) {
		scores, forms, right := y.Row(i), half.Row(i), b.Row(i)
		for l := range scores {
			scores[l] = d.kernels.Dot(right, forms[l*b.Cols:][:b.Cols])
		}
	})
	return func() {
		d.eachRow(half, func(i int) {
			forms, right := half.Row(i), b.Row(i)
			for l, g := range y.Grad.Row(i) {
				form := forms[l*b.Cols:][:b.Cols]
				if b.Grad.Present() {
					d.kernels.AddScaled(b.Grad.Row(i), form, g)
				}
				d.kernels.Scale(form, right, g)
			}
		})
		project()
	}
}
