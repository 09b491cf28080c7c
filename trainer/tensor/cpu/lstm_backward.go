package cpu

import (
	"slices"

	"github.com/parsetune/parsetune/trainer/tensor"
)

func (r *recurrence) gradient() {
	defer r.scratch.release(r.scratch.used)
	// Both directions reach the same rows of the input's gradient at once, so the second goes through a copy.
	var fromSecond tensor.Matrix
	if r.directions == 2 && r.X.Grad.Present() && len(r.team.members) > 1 {
		fromSecond = r.Scratch(r.X.Rows, r.X.Cols)
	}
	r.eachPass(true, func(p *pass, w lstmWeights, m *member) { r.backward(p, w, m, fromSecond) })
	r.eachRow(fromSecond, func(i int) { r.kernels.Add(r.X.Grad.Row(i), r.X.Grad.Row(i), fromSecond.Row(i)) })
	r.addWeightGradients()
}

func (r *recurrence) backward(p *pass, w lstmWeights, m *member, fromSecond tensor.Matrix) {
	sequences := p.active(0)
	dCarried, dCell := m.carried.matrix(sequences, r.units), m.step.matrix(sequences, r.units)
	clear(dCarried.Host)
	clear(dCell.Host)
	clear(p.dBias)
	if r.Final.Grad.Present() {
		r.Read(dCell.Host, r.Final.Grad.Block(p.first, p.dir*r.units, sequences, r.units))
	}
	dOutput := r.unitsOf(r.Output.Grad, p.dir)
	for j := range slices.Backward(p.blocks) {
		b := &p.blocks[j]
		gates, dGates := dense(p.kept[j].gates, b.rows, 4*r.units), m.gates.matrix(b.rows, 4*r.units)
		fromAbove := m.rows.matrix(b.rows, r.units)
		if dOutput.Present() {
			r.eachRowOf(p, b, func(place, row int) { copy(fromAbove.Row(place), dOutput.Row(row)) })
		} else {
			clear(fromAbove.Host)
		}
		packed := r.roomForRows(dGates, &m.operand)
		for t := b.end - 1; t >= b.first; t-- {
			active, place := p.active(t), p.within(b, t)
			for i := range active {
				cell, before, mask := r.state(p, i, t)
				row := dGates.Row(place + i)
				r.kernels.CellGradient(cell, before, fromAbove.Row(place+i), mask, dCarried.Row(i), dCell.Row(i), gates.Row(place+i), row)
				r.kernels.Add(p.dBias, p.dBias, row)
				r.packRow(packed.Row(place+i), row)
			}
			if t > 0 {
				r.multiply(rowsOf(dCarried, 0, active), tensor.Matrix{}, rowsOf(packed, place, place+active), w.recurrent, m)
			}
		}
		r.packPanels(dGates, p.kept[j].gates)
		if !r.X.Grad.Present() {
			continue
		}
		dx := m.rows.matrix(b.rows, r.X.Cols)
		r.multiply(dx, tensor.Matrix{}, packed, w.input, m)
		r.eachRowOf(p, b, func(place, row int) {
			if p.dir == 1 && fromSecond.Present() {
				copy(fromSecond.Row(row), dx.Row(place))
			} else {
				r.kernels.Add(r.X.Grad.Row(row), r.X.Grad.Row(row), dx.Row(place))
			}
		})
	}
}

// addWeightGradients gives each task some columns of one direction, to sum over all blocks.
func (r *recurrence) addWeightGradients() {
	gates := 4 * r.units
	cols := roundUp(ceilDiv(gates, ceilDiv(gates, r.gradientColumns(r.X.Cols+r.units))), r.width)
	parts := ceilDiv(gates, cols)
	r.team.run(r.directions*parts, func(task int, m *member) {
		dir, first := task/parts, task%parts*cols
		cols := min(cols, gates-first)
		own := func(grad tensor.Matrix) tensor.Matrix { return grad.Columns(dir*gates+first, cols) }
		dInput, dRecurrent, dBias := own(r.Input.Grad), own(r.Recurrent.Grad), own(r.Bias.Grad)
		for i := dir; i < len(r.passes); i += r.directions {
			for _, kept := range r.passes[i].kept {
				dGates := panels{kept.gates[first*kept.input.depth:], kept.input.depth, cols}
				r.multiplyTransposed(dInput, kept.input, dGates, m)
				r.multiplyTransposed(dRecurrent, kept.carried, dGates, m)
			}
			if dBias.Present() {
				r.kernels.Add(dBias.Row(0), dBias.Row(0), r.passes[i].dBias[first:])
			}
		}
	})
}
