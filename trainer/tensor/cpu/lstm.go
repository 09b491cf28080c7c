package cpu

import "github.com/parsetune/parsetune/trainer/tensor"

// recurrence is one LSTM layer at work. It goes block by block, and does all that needs a block's gates while they
// are in the cache: main memory, and not arithmetic, would otherwise set the speed.
type recurrence struct {
	tensor.LSTM
	*device
	directions, units int
	training          bool
	groups            []group
	passes            []pass // for each group, each direction
	ones              []float32
}

// pass is one direction of one group.
type pass struct {
	*group
	dir   int
	cells tensor.Matrix // of the whole direction, by time
	kept  []keptBlock
	dBias []float32
}

// keptBlock is what the gradient needs of a block.
type keptBlock struct {
	gates          []float32 // activations; afterwards the packed gradient
	input, carried panels
}

func (d *device) LSTM(layer tensor.LSTM) tensor.Gradient {
	r := &recurrence{LSTM: layer, device: d, training: layer.Output.Grad.Present() || layer.Final.Grad.Present()}
	r.directions, r.units = layer.Shape()
	r.plan()
	r.eachPass(false, r.forward)
	return r.gradient
}

func (r *recurrence) plan() {
	blockRows := max(fewestBlockRows, min(mostRowsOfBlock, blockGates/(4*r.units)))
	r.groups = divide(r.Over, ceilDiv(len(r.team.members), r.directions), r.tileRows, blockRows)
	r.ones = r.scratch.take(r.units)
	for i := range r.ones {
		r.ones[i] = 1
	}
	cells := r.Scratch(r.directions*r.X.Rows, r.units)
	r.passes = make([]pass, len(r.groups)*r.directions)
	for i := range r.passes {
		p := &r.passes[i]
		p.group, p.dir = &r.groups[i/r.directions], i%r.directions
		if p.cells = rowsOf(cells, p.dir*r.X.Rows, (p.dir+1)*r.X.Rows); !r.training {
			continue
		}
		p.dBias, p.kept = r.scratch.take(4*r.units), make([]keptBlock, len(p.blocks))
		for j, b := range p.blocks {
			p.kept[j] = keptBlock{
				gates:   r.scratch.take(max(b.rows*4*r.units, r.panelsSize(b.rows, 4*r.units))),
				input:   panels{values: r.scratch.take(r.panelsSize(b.rows, r.X.Cols))},
				carried: panels{values: r.scratch.take(r.panelsSize(b.rows, r.units))},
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

// lstmWeights are one direction's, packed.
type lstmWeights struct{ input, recurrent panels }

func (r *recurrence) eachPass(backward bool, do func(*pass, lstmWeights, *member)) {
	var weights [2]lstmWeights
	for dir := range r.directions {
		weights[dir] = lstmWeights{
			r.weights(r.gatesOf(r.Input.Matrix, dir), backward), r.weights(r.gatesOf(r.Recurrent.Matrix, dir), backward),
		}
	}
	r.team.run(len(r.passes), func(task int, m *member) { do(&r.passes[task], weights[r.passes[task].dir], m) })
}

// row is where the pass's sequence i has time step t in the layer's input and output.
func (r *recurrence) row(p *pass, i, t int) int {
	if p.dir == 1 {
		return int(r.Over.Starts[p.first+i+1]) - 1 - t
	}
	return int(r.Over.Starts[p.first+i]) + t
}

// eachRowOf visits a block's rows, with their places in it.
func (r *recurrence) eachRowOf(p *pass, b *block, visit func(place, row int)) {
	for t, place := b.first, 0; t < b.end; t++ {
		for i := range p.active(t) {
			visit(place, r.row(p, i, t))
			place++
		}
	}
}

// state gives sequence i's cell at time t and at the step before, and its dropout mask.
func (r *recurrence) state(p *pass, i, t int) (cell, before, mask []float32) {
	first := int(r.Over.Starts[p.first]) + i
	cell, before, mask = p.cells.Row(first+int(p.steps[t])), r.zeros, r.ones
	if t > 0 {
		before = p.cells.Row(first + int(p.steps[t-1]))
	}
	if r.LSTM.Mask.Present() {
		mask = r.LSTM.Mask.Host[(p.first+i)*r.LSTM.Mask.Stride+p.dir*r.units:]
	}
	return cell, before, mask
}
