package cpu

import "github.com/parsetune/parsetune/trainer/tensor"

func (r *recurrence) forward(p *pass, w lstmWeights, m *member) {
	sequences := p.active(0)
	recurrent, carried := m.step.matrix(sequences, 4*r.units), m.carried.matrix(sequences, r.units)
	clear(recurrent.Host)
	clear(carried.Host)
	output, final := r.unitsOf(r.Output.Matrix, p.dir), r.unitsOf(r.Final.Matrix, p.dir)
	for j := range p.blocks {
		b := &p.blocks[j]
		gates := r.project(p, j, w.input, m)
		previous := m.rows.matrix(b.rows, r.units)
		for t := b.first; t < b.end; t++ {
			active, place := p.active(t), p.within(b, t)
			if t > 0 {
				r.multiply(rowsOf(recurrent, 0, active), tensor.Matrix{}, r.packRows(rowsOf(carried, 0, active), &m.operand), w.recurrent, m)
			}
			if r.training {
				copy(previous.Host[place*r.units:], carried.Host[:active*r.units])
			}
			for i := range active {
				cell, before, mask := r.state(p, i, t)
				r.kernels.Cell(cell, before, output.Row(r.row(p, i, t)), mask, carried.Row(i), gates.Row(place+i), recurrent.Row(i))
				if _, length := r.Over.Span(p.first + i); t == length-1 && final.Present() {
					copy(final.Row(p.first+i), cell)
				}
			}
		}
		if r.training {
			p.kept[j].carried = r.packPanels(previous, p.kept[j].carried.values)
		}
	}
}

// project gives the inputs' share of the gates of block j.
func (r *recurrence) project(p *pass, j int, weights panels, m *member) (gates tensor.Matrix) {
	b := &p.blocks[j]
	x := m.rows.matrix(b.rows, r.X.Cols)
	r.eachRowOf(p, b, func(place, row int) { copy(x.Row(place), r.X.Row(row)) })
	if r.training {
		p.kept[j].input = r.packPanels(x, p.kept[j].input.values)
		gates = dense(p.kept[j].gates, b.rows, 4*r.units)
	} else {
		gates = m.gates.matrix(b.rows, 4*r.units)
	}
	r.multiply(gates, r.gatesOf(r.Bias.Matrix, p.dir), r.packRows(x, &m.operand), weights, m)
	return gates
}
