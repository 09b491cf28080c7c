package conformance

import (
	"fmt"

	"github.com/parsetune/parsetune/trainer/tensor"
)

func linear(n, k, m int, v variant) testCase {
	return testCase{fmt.Sprintf("Linear %dx%dx%d, %s", n, k, m, v), true, func(r *rig) {
		x, w, bias := r.input("x", n, k), r.weights("w", k, m), r.weights("bias", 1, m)
		v.apply(&x, &w, &bias)
		if v == bare {
			bias = tensor.Tensor{}
		}
		if v == shared {
			w = x
		}
		r.Linear(r.output("y", n, m), x, w, bias)()
	}}
}

func gather(n, entries, cols int, v variant) testCase {
	return testCase{fmt.Sprintf("Gather %d of %dx%d, %s", n, entries, cols, v), false, func(r *rig) {
		table := r.weights("table", entries, cols)
		v.apply(&table)
		r.Gather(r.output("y", n, cols), table, r.indices(n, -2, entries))()
	}}
}

func pairwise(name string, operation func(d tensor.Device, y, a, b tensor.Tensor) tensor.Gradient, rows, cols int, v variant) testCase {
	return testCase{fmt.Sprintf("%s %dx%d, %s", name, rows, cols, v), false, func(r *rig) {
		a, b := r.input("a", rows, cols), r.input("b", rows, cols)
		v.apply(&a, &b)
		if v == bare {
			b = tensor.Tensor{}
		}
		if v == shared {
			b = a
		}
		operation(r.Device, r.output("y", rows, cols), a, b)()
	}}
}

func add(rows, cols int, v variant) testCase {
	return pairwise("Add", tensor.Device.Add, rows, cols, v)
}

func multiply(rows, cols int, v variant) testCase {
	return pairwise("Multiply", tensor.Device.Multiply, rows, cols, v)
}

func relu(rows, cols int, leak float32, v variant) testCase {
	return testCase{fmt.Sprintf("ReLU %dx%d, leak %g, %s", rows, cols, leak, v), false, func(r *rig) {
		x := r.input("x", rows, cols)
		v.apply(&x)
		r.ReLU(r.output("y", rows, cols), x, leak)()
	}}
}

func noise(rows, cols int, rate float32) testCase {
	return testCase{fmt.Sprintf("Noise %dx%d, rate %g", rows, cols, rate), false, func(r *rig) {
		r.Noise(r.output("mask", rows, cols).Matrix, rate, r.random.Uint32())
	}}
}

func mask(rows, masks, cols int, v variant) testCase {
	return testCase{fmt.Sprintf("Mask %dx%d, %d masks, %s", rows, cols, masks, v), false, func(r *rig) {
		x := r.input("x", rows, cols)
		v.apply(&x)
		r.Mask(r.output("y", rows, cols), x, r.given("mask", masks, cols, r.draw(masks*cols, 2)), r.indices(rows, 0, masks))()
	}}
}

func lstm(lengths []int, k, units, directions int, v variant) testCase {
	over, n := sequences(lengths)
	name := fmt.Sprintf("LSTM %d rows in %d sequences, %d inputs, %dx%d units, %s", n, len(lengths), k, directions, units, v)
	return testCase{name, true, func(r *rig) {
		width := directions * units
		layer := tensor.LSTM{
			Output: r.output("output", n, width), X: r.input("x", n, k), Over: over,
			Input:     r.weights("input weights", k, 4*width),
			Recurrent: r.weights("recurrent weights", units, 4*width),
			Bias:      r.weights("bias", 1, 4*width),
		}
		if v != bare {
			layer.Final = r.output("final cell", len(lengths), width)
			layer.Mask = r.given("mask", len(lengths), width, r.draw(len(lengths)*width, 1.5))
		}
		v.apply(&layer.X, &layer.Input, &layer.Recurrent, &layer.Bias)
		r.LSTM(layer)()
	}}
}

func pool(lengths []int, cols int, scoreSize float32, v variant) testCase {
	over, n := sequences(lengths)
	return testCase{fmt.Sprintf("Pool %dx%d in %d sequences, scores to %g, %s", n, cols, len(lengths), scoreSize, v), false, func(r *rig) {
		x, scores := r.input("x", n, cols), r.inputOf("scores", n, 1, r.draw(n, scoreSize))
		v.apply(&x, &scores)
		if v == shared {
			scores = x.Columns(0, 1)
		}
		r.Pool(r.output("y", len(lengths), cols), x, scores, over)()
	}}
}

func arcs(lengths []int, k int, v variant) testCase {
	over, n := sequences(lengths)
	return testCase{fmt.Sprintf("Arcs %dx%d in %d sequences, %s", n, k, len(lengths), v), true, func(r *rig) {
		dep, head := r.input("dep", n, k), r.inputOf("head", n, k, r.draw(n*k, weightSize(k)))
		distance := r.input("distance", n, tensor.DistanceBuckets)
		v.apply(&dep, &head, &distance)
		if v == bare {
			distance = tensor.Tensor{}
		}
		if v == shared {
			head = dep
		}
		r.Arcs(r.output("y", n, over.Longest()), dep, head, distance, over)()
	}}
}

func bilinear(n, j, k, labels int, v variant) testCase {
	return testCase{fmt.Sprintf("Bilinear %dx%dx%d, %d labels, %s", n, j, k, labels, v), true, func(r *rig) {
		a, w, b := r.input("a", n, j), r.weights("w", j, labels*k), r.input("b", n, k)
		v.apply(&a, &w, &b)
		if v == shared {
			b = a
		}
		r.Bilinear(r.output("y", n, labels), a, w, b)()
	}}
}

func softmaxLoss(rows, cols int, scoreSize float32, v variant) testCase {
	return testCase{fmt.Sprintf("SoftmaxLoss %dx%d, scores to %g, %s", rows, cols, scoreSize, v), false, func(r *rig) {
		targets, values := r.indices(rows, -1-cols/4, cols), r.draw(rows*cols, scoreSize)
		for i := 1; i < rows; i += 2 { // as Arcs leaves the rows of short sentences
			for j := max(cols/2, int(targets[i])) + 1; j < cols; j++ {
				values[i*cols+j] = tensor.Impossible
			}
		}
		scores := r.inputOf("scores", rows, cols, values)
		v.apply(&scores)
		r.SoftmaxLoss(r.lasting("loss", 1, 1, []float32{0.5}), scores, targets, 0.7)()
	}}
}
