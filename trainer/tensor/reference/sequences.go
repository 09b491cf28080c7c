package reference

import (
	"math"

	"github.com/parsetune/parsetune/trainer/tensor"
)

func (d *device) LSTM(layer tensor.LSTM) tensor.Gradient {
	d.Zero(layer.Output.Matrix)
	d.Zero(layer.Final.Matrix)
	directions, _ := layer.Shape()
	var gradients []tensor.Gradient
	for direction := range directions {
		gradients = append(gradients, d.run(func(g *graph) { g.recur(layer, direction) }))
	}
	return func() {
		for _, gradient := range gradients {
			gradient()
		}
	}
}

// recur states one direction for all sequences at once. One that has ended runs on, but nothing reads it.
func (g *graph) recur(l tensor.LSTM, direction int) {
	_, units := l.Shape()
	count := l.Over.Count()
	var input, recurrent, bias [4]node
	for gate := range 4 {
		first := (4*direction + gate) * units
		input[gate] = g.input(l.Input.Columns(first, units))
		recurrent[gate] = g.input(l.Recurrent.Columns(first, units))
		bias[gate] = g.repeatRow(l.Bias.Columns(first, units), count)
	}
	mask := g.all(count, units, 1)
	if l.Mask.Present() {
		mask = g.copyOf(l.Mask.Columns(direction*units, units), span(0, count))
	}
	cell, output := g.all(count, units, 0), g.all(count, units, 0)
	for step := range l.Over.Longest() {
		rows := rowsAt(l.Over, step, direction == 1)
		x, previous := g.inputRows(l.X, rows), times(output, mask)
		gate := func(i int) node { return plus(product(x, input[i]), product(previous, recurrent[i]), bias[i]) }
		cell = plus(times(sigmoid(gate(1)), cell), times(sigmoid(gate(0)), tanh(gate(2))))
		output = times(sigmoid(gate(3)), tanh(cell))
		g.outputRows(l.Output.Columns(direction*units, units), rows, output)
		if l.Final.Present() {
			g.outputRows(l.Final.Columns(direction*units, units), ofLength(l.Over, step+1), cell)
		}
	}
}

// rowsAt gives each sequence's row at a step, or -1 if it has ended.
func rowsAt(over tensor.Sequences, step int, backwards bool) []int {
	rows := make([]int, over.Count())
	for s := range rows {
		switch start, length := over.Span(s); {
		case step >= length:
			rows[s] = -1
		case backwards:
			rows[s] = start + length - 1 - step
		default:
			rows[s] = start + step
		}
	}
	return rows
}

// ofLength lists the sequences, with -1 for each of another length.
func ofLength(over tensor.Sequences, wanted int) []int {
	sequences := span(0, over.Count())
	for s := range sequences {
		if _, length := over.Span(s); length != wanted {
			sequences[s] = -1
		}
	}
	return sequences
}

func (d *device) Pool(y, x, scores tensor.Tensor, over tensor.Sequences) tensor.Gradient {
	owner, largest := owners(over), make([]float64, over.Count())
	for s := range largest {
		largest[s] = math.Inf(-1)
	}
	for i, s := range owner {
		largest[s] = max(largest[s], float64(scores.Row(i)[0]))
	}
	return d.overwrite(y, func(g *graph) node {
		sum := g.indicator(over.Count(), x.Rows, func(s, i int) bool { return owner[i] == s })
		spread := g.indicator(x.Rows, over.Count(), func(i, s int) bool { return owner[i] == s })
		shifted := minus(g.input(scores), g.constant(x.Rows, 1, func(i, _ int) float64 { return largest[owner[i]] }))
		softmax := exp(minus(shifted, product(spread, g.log(product(sum, exp(shifted))))))
		return product(sum, times(product(softmax, g.all(1, x.Cols, 1)), g.input(x)))
	})
}

// owners gives each row's sequence.
func owners(over tensor.Sequences) (owner []int) {
	for s := range over.Count() {
		_, length := over.Span(s)
		for range length {
			owner = append(owner, s)
		}
	}
	return owner
}

func (d *device) Arcs(y, dep, head, distance tensor.Tensor, over tensor.Sequences) tensor.Gradient {
	owner := owners(over)
	exists := func(s, j int) bool {
		_, length := over.Span(s)
		return j < length
	}
	fill(y.Matrix, func(i, j int) float32 { return float32(tensor.Impossible * oneIf(!exists(owner[i], j))) })
	return d.run(func(g *graph) {
		for s := range over.Count() {
			rows := span(over.Span(s))
			g.outputRows(y.Columns(0, len(rows)), rows, product(g.inputRows(dep, rows), transpose(g.inputRows(head, rows))))
		}
		if !distance.Present() {
			return
		}
		inside := g.indicator(over.Count(), y.Cols, exists)
		for position := range over.Longest() {
			rows := rowsAt(over, position, false)
			buckets := g.indicator(tensor.DistanceBuckets, y.Cols, func(bucket, j int) bool {
				return tensor.DistanceBucket(position, j) == bucket
			})
			g.outputRows(y, rows, times(product(g.inputRows(distance, rows), buckets), inside))
		}
	})
}
