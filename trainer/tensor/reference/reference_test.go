package reference_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/parsetune/parsetune/trainer/tensor"
	"github.com/parsetune/parsetune/trainer/tensor/reference"
)

func matrix(rows, cols int, values ...float32) tensor.Tensor {
	d := reference.Open()
	t := tensor.Tensor{Matrix: d.Alloc(rows, cols), Grad: d.Alloc(rows, cols)}
	copy(t.Host, values)
	return t
}

func TestValuesWorkedOutOnPaper(t *testing.T) {
	d, none := reference.Open(), tensor.Tensor{}
	over := tensor.Sequences{Starts: []int32{0, 2, 3}}
	expect := func(name string, y tensor.Tensor, run func(y tensor.Tensor), want ...float64) {
		run(y)
		for i, w := range want {
			if got := float64(y.Host[i]); !(math.Abs(got-w) <= 1e-6*(1+math.Abs(w))) {
				t.Errorf("%s: got %v, want %v (device: %v)", name, y.Host, want, d.Err())
				return
			}
		}
	}
	expect("Linear", matrix(1, 1), func(y tensor.Tensor) { d.Linear(y, matrix(1, 2, 1, 2), matrix(2, 1, 3, 4), matrix(1, 1, 5)) }, 16)
	expect("Gather", matrix(3, 1), func(y tensor.Tensor) { d.Gather(y, matrix(2, 1, 3, 4), []int32{1, -1, 0}) }, 4, 0, 3)
	expect("Add", matrix(1, 1, 9), func(y tensor.Tensor) { d.Add(y, matrix(1, 1, 2), none) }, 2)
	expect("ReLU", matrix(1, 2), func(y tensor.Tensor) { d.ReLU(y, matrix(1, 2, -2, 3), 0.25) }, -0.5, 3)
	expect("Bilinear", matrix(1, 2), func(y tensor.Tensor) {
		d.Bilinear(y, matrix(1, 1, 2), matrix(1, 4, 1, 2, 3, 4), matrix(1, 2, 10, 1))
	}, 24, 68)
	expect("Pool", matrix(2, 1), func(y tensor.Tensor) {
		d.Pool(y, matrix(3, 1, 4, 8, 5), matrix(3, 1, 0, float32(math.Log(3)), 900), over)
	}, 7, 5)
	expect("Arcs", matrix(3, 2), func(y tensor.Tensor) {
		distance := matrix(3, tensor.DistanceBuckets)
		distance.Row(0)[tensor.FarthestDistance+1], distance.Row(1)[tensor.DistanceBuckets-1] = 100, 200
		d.Arcs(y, matrix(3, 1, 1, 2, 3), matrix(3, 1, 4, 5, 6), distance, over)
	}, 4, 105, 208, 10, 18, tensor.Impossible)
	expect("SoftmaxLoss", matrix(1, 1, 1), func(y tensor.Tensor) {
		d.SoftmaxLoss(y.Matrix, matrix(2, 3, 7, 7, tensor.Impossible, 1, 2, 3), []int32{1, -1}, 3)
	}, 1+3*math.Ln2)
	// With only the candidate's input weight set, every gate is a half: cell = (previous cell + tanh x) / 2.
	a, b := math.Tanh(1), math.Tanh(2)
	expect("LSTM", matrix(1, 2), func(y tensor.Tensor) {
		d.LSTM(tensor.LSTM{
			Output: matrix(2, 2), Final: y, X: matrix(2, 1, 1, 2), Input: matrix(1, 8, 0, 0, 1, 0, 0, 0, 1, 0),
			Recurrent: matrix(1, 8), Bias: matrix(1, 8), Over: tensor.Sequences{Starts: []int32{0, 2}},
		})
	}, a/4+b/2, b/4+a/2)
}

// Gorgonia reuses buffers in place, so its gradients are checked too. Each case's first shape is its output's.
func TestGradientsMatchFiniteDifferences(t *testing.T) {
	d, random := reference.Open(), rand.New(rand.NewPCG(1, 2))
	over, index := tensor.Sequences{Starts: []int32{0, 2, 3}}, []int32{1, 0, 1}
	type operands = []tensor.Tensor
	for name, c := range map[string]struct {
		shapes [][2]int
		run    func(operands) tensor.Gradient
	}{
		"Linear":   {[][2]int{{3, 1}, {3, 2}, {2, 1}, {1, 1}}, func(o operands) tensor.Gradient { return d.Linear(o[0], o[1], o[2], o[3]) }},
		"Gather":   {[][2]int{{3, 2}, {2, 2}}, func(o operands) tensor.Gradient { return d.Gather(o[0], o[1], index) }},
		"Add":      {[][2]int{{1, 2}, {1, 2}}, func(o operands) tensor.Gradient { return d.Add(o[0], o[1], o[1]) }},
		"Multiply": {[][2]int{{1, 2}, {1, 2}}, func(o operands) tensor.Gradient { return d.Multiply(o[0], o[1], o[1]) }},
		"ReLU":     {[][2]int{{2, 3}, {2, 3}}, func(o operands) tensor.Gradient { return d.ReLU(o[0], o[1], 0.1) }},
		"Pool":     {[][2]int{{2, 2}, {3, 2}, {3, 1}}, func(o operands) tensor.Gradient { return d.Pool(o[0], o[1], o[2], over) }},
		"Bilinear": {[][2]int{{3, 2}, {3, 2}, {2, 4}, {3, 2}}, func(o operands) tensor.Gradient { return d.Bilinear(o[0], o[1], o[2], o[3]) }},
		"Arcs": {[][2]int{{3, 2}, {3, 2}, {3, 2}, {3, tensor.DistanceBuckets}}, func(o operands) tensor.Gradient {
			return d.Arcs(o[0], o[1], o[2], o[3], over)
		}},
		"SoftmaxLoss": {[][2]int{{1, 1}, {3, 3}}, func(o operands) tensor.Gradient {
			o[0].Host[0], o[0].Grad.Host[0] = 0, 1
			return d.SoftmaxLoss(o[0].Matrix, o[1], []int32{2, -1, 0}, 0.7)
		}},
		"LSTM": {[][2]int{{5, 2}, {3, 2}, {2, 8}, {1, 8}, {1, 8}}, func(o operands) tensor.Gradient {
			rows := func(first, count int) tensor.Tensor {
				return tensor.Tensor{Matrix: o[0].Block(first, 0, count, 2), Grad: o[0].Grad.Block(first, 0, count, 2)}
			}
			return d.LSTM(tensor.LSTM{
				Output: rows(0, 3), Final: rows(3, 2), X: o[1], Input: o[2], Recurrent: o[3], Bias: o[4],
				Mask: matrix(2, 2, 2, 1.5, 0, 2).Matrix, Over: over,
			})
		}},
	} {
		var o operands
		for _, shape := range c.shapes {
			m := matrix(shape[0], shape[1])
			for i := range m.Host {
				m.Host[i] = float32(random.NormFloat64())
			}
			o = append(o, m)
		}
		copy(o[0].Grad.Host, o[0].Host)
		c.run(o)()
		cost := func(value *float32, change float32) (sum float64) {
			defer func(old float32) { *value = old }(*value)
			*value += change
			c.run(o)
			for i, y := range o[0].Host {
				if y != tensor.Impossible {
					sum += float64(y) * float64(o[0].Grad.Host[i])
				}
			}
			return sum
		}
		for n, in := range o[1:] {
			for i, got := range in.Grad.Host {
				const step = 1.0 / 256
				if want := (cost(&in.Host[i], step) - cost(&in.Host[i], -step)) / (2 * step); !(math.Abs(float64(got)-want) < 1e-3) {
					t.Errorf("%s: gradient %d of input %d is %g, want %g (device: %v)", name, i, n, got, want, d.Err())
				}
			}
		}
	}
}
