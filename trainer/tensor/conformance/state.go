package conformance

import (
	"fmt"

	"github.com/parsetune/parsetune/trainer/tensor"
)

// bigStep has constants large enough for each to show in the result.
var bigStep = tensor.Adam{Rate: 0.3, Beta1: 0.8, Beta2: 0.9, Epsilon: 0.05, Keep: 0.95}

func (r *rig) moments(size int) (mean, variance tensor.Matrix) {
	squares := r.draw(size, 0.3)
	for i, v := range squares {
		squares[i] = v * v
	}
	return r.lasting("mean", 1, size, r.draw(size, 0.3)), r.lasting("variance", 1, size, squares)
}

func adam(size int, clip float32) testCase {
	return testCase{fmt.Sprintf("Step %d, clip %g", size, clip), false, func(r *rig) {
		constants := bigStep
		constants.Clip = clip
		weights := r.weights("weights", 1, size)
		mean, variance := r.moments(size)
		r.Step(weights, mean, variance, constants)
		r.observe()
		r.Step(weights, mean, variance, constants) // the gradient's length is now zero
	}}
}

func blend(size int) testCase {
	return testCase{fmt.Sprintf("Blend %d", size), false, func(r *rig) {
		r.Blend(r.lasting("average", 1, size, r.draw(size, 1)), r.lasting("weights", 1, size, r.draw(size, 1)), 0.3)
	}}
}

func zero(rows, cols int) testCase {
	return testCase{fmt.Sprintf("Zero %dx%d", rows, cols), false, func(r *rig) {
		r.Zero(r.output("y", rows, cols).Matrix)
	}}
}

// changingWeights catches a device that keeps a repacked copy of weights after they have changed.
func changingWeights() testCase {
	const k, units, size = 5, 4, (5 + 4 + 1) * 16
	over, n := sequences([]int{3, 2})
	return testCase{"weights changed after their first use", true, func(r *rig) {
		all := tensor.Tensor{Matrix: r.lasting("weights", 1, size, r.draw(size, 0.7)), Grad: r.lasting("gradient", 1, size, r.draw(size, 1))}
		part := func(row, rows int) tensor.Tensor {
			return tensor.Tensor{Matrix: all.Carve(16*row, rows, 16), Grad: all.Grad.Carve(16*row, rows, 16)}
		}
		input, recurrent, bias := part(0, k), part(k, units), part(k+units, 1)
		use := func(when string) {
			x := r.input("x "+when, n, k)
			r.Linear(r.output("Linear "+when, n, 16), x, input, bias)()
			r.Bilinear(r.output("Bilinear "+when, n, 4), x, input, x.Columns(0, 4))()
			r.LSTM(tensor.LSTM{Output: r.output("LSTM "+when, n, units), X: x, Input: input, Recurrent: recurrent, Bias: bias, Over: over})()
		}
		use("at first")
		r.Write(all.Matrix, r.draw(size, 0.7))
		use("after Write")
		r.Write(input.Block(1, 0, 2, 16), r.draw(32, 0.7))
		use("after Write to a part")
		r.Write(all.Grad, r.draw(size, 1))
		mean, variance := r.moments(size)
		r.Step(all, mean, variance, bigStep)
		use("after Step")
		r.Blend(all.Matrix, r.lasting("other weights", 1, size, r.draw(size, 0.7)), 0.5)
		use("after Blend")
	}}
}

// freshMemory checks that Alloc clears what it reuses, and that nothing known of freed weights outlives them.
func freshMemory() testCase {
	const size = 33
	return testCase{"memory reused after Free", true, func(r *rig) {
		x := r.input("x", 3, size)
		for round := range 3 {
			w := tensor.Tensor{Matrix: r.Alloc(size, size)}
			r.Linear(r.output(fmt.Sprint("product with new memory ", round), 3, size), x, w, tensor.Tensor{})()
			r.Write(w.Matrix, r.draw(size*size, weightSize(size)))
			r.Linear(r.output(fmt.Sprint("product with written memory ", round), 3, size), x, w, tensor.Tensor{})()
			r.Free(w.Matrix)
		}
	}}
}
