package cuda

import (
	"sort"

	"github.com/parsetune/parsetune/trainer/tensor"
)

// recurrence is an LSTM layer at work. Each time step is one batched product, for the directions, and one kernel.
// The gradient reuses cell, state and product for their own gradients.
type recurrence struct {
	tensor.LSTM
	device                  *Device
	directions, units       int
	starts                  argument
	gates                   tensor.Matrix // [n, d·4h]
	cellBefore, stateBefore tensor.Matrix // [n, d·h]
	cell                    tensor.Matrix // [sequences, d·h]
	state                   tensor.Matrix // [d·sequences, h], the masked output
	product                 tensor.Matrix // [d·sequences, 4h], state·Recurrent
}

// LSTM implements tensor.Operations.
func (d *Device) LSTM(layer tensor.LSTM) tensor.Gradient {
	directions, units := layer.Shape()
	n, count, width := rowsOf(layer.Over), layer.Over.Count(), directions*units
	need(directions <= 2 && shaped(layer.Output.Matrix, n, width) && layer.Recurrent.Cols == 4*width && shaped(layer.Bias.Matrix, 1, 4*width) &&
		optional(layer.Final.Matrix, count, width) && optional(layer.Mask, count, width), "LSTM")
	r := &recurrence{
		LSTM: layer, device: d, directions: directions, units: units, starts: d.indices(layer.Over.Starts),
		gates: d.Scratch(n, 4*width), cellBefore: d.Scratch(n, width), stateBefore: d.Scratch(n, width),
		cell: d.Scratch(count, width), state: d.Scratch(directions*count, units), product: d.Scratch(directions*count, 4*units),
	}
	r.forward()
	return r.backward
}

func (r *recurrence) forward() {
	d := r.device
	d.setProduct(r.gates, plain(r.X.Matrix), plain(r.Input.Matrix))
	for step := range r.Over.Longest() {
		active, recurrent := r.longerThan(step), absent
		if step > 0 {
			weights := plain(r.Recurrent.Matrix.Columns(0, 4*r.units)).every(4 * r.units)
			d.products(r.directions, &zero, r.byDirection(r.product, active), r.byDirection(r.state, active), weights)
			recurrent = view(r.product)
		}
		d.launch("lstmStep", topRows(r.cell, active), view(r.state), view(r.Output.Matrix), view(r.gates), view(r.cellBefore), view(r.stateBefore),
			recurrent, view(r.Bias.Matrix), view(r.Mask), r.starts, integer(step))
	}
	d.copy(r.Final.Matrix, r.cell)
}

func (r *recurrence) backward() {
	d, gateCount := r.device, 4*r.units
	d.copy(r.cell, r.Final.Grad)
	weights := flipped(r.Recurrent.Matrix.Columns(0, gateCount)).every(gateCount)
	for step := r.Over.Longest() - 1; step >= 0; step-- {
		continuing := r.longerThan(step + 1)
		d.products(r.directions, &zero, r.byDirection(r.state, continuing), r.byDirection(r.product, continuing), weights)
		d.launch("lstmStepGradient", topRows(r.cell, r.longerThan(step)), view(r.product), view(r.gates), view(r.state), view(r.Output.Grad),
			view(r.cellBefore), view(r.Mask), r.starts, integer(step), integer(continuing))
	}
	d.productGradient(r.gates, r.X, r.Input)
	d.sumRows(r.Bias.Grad, r.Bias.Grad, r.gates, false)
	for direction := range r.directions {
		d.addProduct(r.Recurrent.Grad.Columns(direction*gateCount, gateCount),
			flipped(r.stateBefore.Columns(direction*r.units, r.units)), plain(r.gates.Columns(direction*gateCount, gateCount)))
	}
}

// longerThan counts the sequences that have a row at a step. They are the first ones.
func (r *recurrence) longerThan(step int) int {
	return sort.Search(r.Over.Count(), func(s int) bool {
		_, length := r.Over.Span(s)
		return length <= step
	})
}

// byDirection is the batch of each direction's first rows.
func (r *recurrence) byDirection(m tensor.Matrix, rows int) factor {
	return plain(topRows(m, rows)).every(r.Over.Count() * m.Stride)
}

func topRows(m tensor.Matrix, rows int) tensor.Matrix { return m.Block(0, 0, rows, m.Cols) }
