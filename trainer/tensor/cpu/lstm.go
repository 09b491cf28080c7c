package cpu

import (
	"slices"

	"github.com/parsetune/parsetune/trainer/tensor"
)

// mostSequences keeps one time step's gates in the second-level cache.
const mostSequences = 64

// recurrence is one LSTM layer at work. Sequences are independent, so each task takes one direction of a group
// of them through all time steps, and threads never wait for each other.
type recurrence struct {
	tensor.LSTM
	device            *device
	directions, units int
	groups            []int         // first sequence of each group, then their count
	gates             tensor.Matrix // projected inputs, then activations, then their gradient
	cells             tensor.Matrix
	previous          tensor.Matrix // the masked output that each row's gates were computed from
	ones              []float32
}

func (d *device) LSTM(layer tensor.LSTM) tensor.Gradient {
	r := &recurrence{LSTM: layer, device: d}
	r.directions, r.units = layer.Shape()
	r.group()
	rows := layer.X.Rows
	r.gates, r.cells = d.Scratch(rows, 4*layer.Output.Cols), d.Scratch(rows, layer.Output.Cols)
	if layer.Recurrent.Grad.Present() {
		r.previous = d.Scratch(rows, layer.Output.Cols)
	}
	r.ones = d.scratch.take(r.units)
	for i := range r.ones {
		r.ones[i] = 1
	}
	project := d.Linear(tensor.Tensor{Matrix: r.gates, Grad: r.gates}, layer.X, layer.Input, layer.Bias)
	r.each(false, r.forward)
	return func() {
		r.each(true, r.backward)
		project()
		if r.previous.Present() {
			for dir := range r.directions {
				d.weightGradient(r.gatesOf(r.Recurrent.Grad, dir), tensor.Matrix{}, r.unitsOf(r.previous, dir), r.gatesOf(r.gates, dir))
			}
		}
	}
}

func (r *recurrence) unitsOf(m tensor.Matrix, dir int) tensor.Matrix {
	return m.Columns(dir*r.units, r.units)
}
func (r *recurrence) gatesOf(m tensor.Matrix, dir int) tensor.Matrix {
	return m.Columns(dir*4*r.units, 4*r.units)
}

// group divides the sequences so that every thread has about as many words.
func (r *recurrence) group() {
	count := r.Over.Count()
	wordsEach := ceilDiv(r.X.Rows, ceilDiv(len(r.device.team.members), r.directions))
	r.groups = make([]int, 1, 2+count/mostSequences+len(r.device.team.members))
	for first := 0; first < count; {
		end, _ := slices.BinarySearch(r.Over.Starts, r.Over.Starts[first]+int32(wordsEach))
		first = min(count, first+min(mostSequences, roundUp(end-first, r.device.tileRows)))
		r.groups = append(r.groups, first)
	}
}

// pass is one direction of one group of sequences.
type pass struct {
	dir, first, count int
	weights           panels
	member            *member
}

func (r *recurrence) each(transposed bool, do func(pass)) {
	var weights [2]panels
	for dir := range r.directions {
		weights[dir] = r.device.weights(r.gatesOf(r.Recurrent.Matrix, dir), transposed)
	}
	r.device.team.run((len(r.groups)-1)*r.directions, func(task int, m *member) {
		group, dir := task/r.directions, task%r.directions
		do(pass{dir, r.groups[group], r.groups[group+1] - r.groups[group], weights[dir], m})
	})
}

// states lays out the rows that a pass keeps for each sequence: its gates, and two of its units.
func (r *recurrence) states(p pass) (gates, carried, cell tensor.Matrix) {
	stride := roundUp(r.units, cacheLine)
	all := dense(p.member.states.take(p.count*6*stride), p.count, 6*stride)
	return all.Columns(0, 4*r.units), all.Columns(4*stride, r.units), all.Columns(5*stride, r.units)
}

// active counts the sequences of a pass that reach time t.
func (r *recurrence) active(p pass, t int) int {
	n := p.count
	for n > 0 && int(r.Over.Starts[p.first+n]-r.Over.Starts[p.first+n-1]) <= t {
		n--
	}
	return n
}

// slot is the place of one time step of one sequence.
type slot struct {
	row          int
	last         bool
	before, mask []float32 // the previous step's cell; the sequence's dropout
}

func (r *recurrence) slot(p pass, sequence, t int) slot {
	start, length := r.Over.Span(p.first + sequence)
	s, step := slot{row: start + t, last: t == length-1, before: r.device.zeros, mask: r.ones}, 1
	if p.dir == 1 {
		s.row, step = start+length-1-t, -1
	}
	if t > 0 {
		s.before = r.cells.Host[(s.row-step)*r.cells.Stride+p.dir*r.units:]
	}
	if r.Mask.Present() {
		s.mask = r.Mask.Host[(p.first+sequence)*r.Mask.Stride+p.dir*r.units:]
	}
	return s
}

func (r *recurrence) forward(p pass) {
	d := r.device
	recurrent, carried, _ := r.states(p)
	gates, cells, output := r.gatesOf(r.gates, p.dir), r.unitsOf(r.cells, p.dir), r.unitsOf(r.Output.Matrix, p.dir)
	previous, final := r.unitsOf(r.previous, p.dir), r.unitsOf(r.Final.Matrix, p.dir)
	_, longest := r.Over.Span(p.first)
	for t := range longest {
		n := r.active(p, t)
		if t > 0 {
			d.multiply(rowsOf(recurrent, 0, n), tensor.Matrix{}, d.packRows(rowsOf(carried, 0, n), &p.member.operand), p.weights, p.member)
		}
		for i := range n {
			s, fromPrevious, input := r.slot(p, i, t), d.zeros, d.zeros
			if t > 0 {
				fromPrevious, input = recurrent.Row(i), carried.Row(i)
			}
			if previous.Present() {
				copy(previous.Row(s.row), input)
			}
			d.kernels.Cell(cells.Row(s.row), s.before, output.Row(s.row), s.mask, carried.Row(i), gates.Row(s.row), fromPrevious)
			if s.last && final.Present() {
				copy(final.Row(p.first+i), cells.Row(s.row))
			}
		}
	}
}

func (r *recurrence) backward(p pass) {
	d := r.device
	dGates, dCarried, dCell := r.states(p)
	gates, cells := r.gatesOf(r.gates, p.dir), r.unitsOf(r.cells, p.dir)
	dOutput, dFinal := r.unitsOf(r.Output.Grad, p.dir), r.unitsOf(r.Final.Grad, p.dir)
	for i := range p.count {
		clear(dCarried.Row(i))
		if clear(dCell.Row(i)); dFinal.Present() {
			copy(dCell.Row(i), dFinal.Row(p.first+i))
		}
	}
	_, longest := r.Over.Span(p.first)
	for t := longest - 1; t >= 0; t-- {
		n := r.active(p, t)
		for i := range n {
			s, fromAbove := r.slot(p, i, t), d.zeros
			if dOutput.Present() {
				fromAbove = dOutput.Row(s.row)
			}
			d.kernels.CellGradient(cells.Row(s.row), s.before, fromAbove, s.mask, dCarried.Row(i), dCell.Row(i), gates.Row(s.row), dGates.Row(i))
		}
		if t > 0 {
			d.multiply(rowsOf(dCarried, 0, n), tensor.Matrix{}, d.packRows(rowsOf(dGates, 0, n), &p.member.operand), p.weights, p.member)
		}
	}
}
