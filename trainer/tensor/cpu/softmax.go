package cpu

import (
	"math"

	"github.com/parsetune/parsetune/trainer/tensor"
)

// softmax sets p to the softmax of scores, and returns the logarithm of its denominator.
func (d *device) softmax(p, scores []float32) float32 {
	largest := d.kernels.Largest(scores)
	sum := d.kernels.SumExp(p, scores, largest)
	d.kernels.Scale(p, p, 1/sum)
	return largest + float32(math.Log(float64(sum)))
}

func (d *device) SoftmaxLoss(loss tensor.Matrix, scores tensor.Tensor, targets []int32, weight float32) tensor.Gradient {
	p, losses := d.Scratch(scores.Rows, scores.Cols), d.scratch.take(scores.Rows)
	d.eachRow(p, func(i int) {
		if losses[i] = 0; targets[i] >= 0 {
			losses[i] = d.softmax(p.Row(i), scores.Row(i)) - scores.Row(i)[targets[i]]
		}
	})
	var total float64
	for _, l := range losses {
		total += float64(l)
	}
	loss.Host[0] += weight * float32(total)
	return func() {
		d.eachRow(scores.Grad, func(i int) {
			if targets[i] >= 0 {
				p.Row(i)[targets[i]]--
				d.kernels.AddScaled(scores.Grad.Row(i), p.Row(i), weight)
			}
		})
	}
}

// eachSequence runs do on each sequence, whose rows cost about cols values.
func (d *device) eachSequence(over tensor.Sequences, cols int, do func(s, start, length int)) {
	d.team.rows(over.Count(), cols*int(over.Starts[over.Count()])/over.Count(), func(s int) {
		start, length := over.Span(s)
		do(s, start, length)
	})
}

func (d *device) Pool(y, x, scores tensor.Tensor, over tensor.Sequences) tensor.Gradient {
	attention := d.scratch.take(x.Rows)
	d.Read(attention, scores.Matrix)
	d.eachSequence(over, x.Cols, func(s, start, length int) {
		shares := attention[start : start+length]
		d.softmax(shares, shares)
		clear(y.Row(s))
		for i, share := range shares {
			d.kernels.AddScaled(y.Row(s), x.Row(start+i), share)
		}
	})
	return func() {
		d.eachSequence(over, x.Cols, func(s, start, length int) {
			dy := y.Grad.Row(s)
			mean := d.kernels.Dot(dy, y.Row(s))
			for i := start; i < start+length; i++ {
				if scores.Grad.Present() {
					scores.Grad.Row(i)[0] += attention[i] * (d.kernels.Dot(dy, x.Row(i)) - mean)
				}
				if x.Grad.Present() {
					d.kernels.AddScaled(x.Grad.Row(i), dy, attention[i])
				}
			}
		})
	}
}
