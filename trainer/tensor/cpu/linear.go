package cpu

import "github.com/parsetune/parsetune/trainer/tensor"

// Block sizes keep what a task reuses within a 1 MB second-level cache.
const (
	blockValues    = 64 << 10 // of a product's left operand
	mostBlockRows  = 192
	summedRows     = 256      // taken at a time in a weight gradient
	gradientValues = 96 << 10 // of the part of a weight gradient that one task sums
)

type packedKey struct {
	first              *float32
	rows, cols, stride int
	transposed         bool
}

type packedWeights struct {
	values  []float32
	version int
}

// weights packs w or wᵀ as the right operand of products. A lasting w is packed once for each change.
func (d *device) weights(w tensor.Matrix, transposed bool) panels {
	summed, cols := w.Rows, w.Cols
	if transposed {
		summed, cols = cols, summed
	}
	b := panels{depth: d.depth(summed), cols: cols}
	if w.Lasting {
		key := packedKey{&w.Host[0], w.Rows, w.Cols, w.Stride, transposed}
		cached := d.packed[key]
		if cached == nil {
			cached = &packedWeights{aligned(d.panelsSize(summed, cols)), -1}
			d.packed[key] = cached
		}
		if b.values = cached.values; cached.version == d.version {
			return b
		}
		cached.version = d.version
	} else {
		b.values = d.scratch.take(d.panelsSize(summed, cols))
	}
	d.team.spans(cols, d.team.share(cols, cols, d.width), func(from, to int, m *member) {
		if into := b.values[from*b.depth:]; transposed {
			d.packTransposed(w.Block(from, 0, to-from, summed), into, m)
		} else {
			d.packPanels(w.Columns(from, to-from), into)
		}
	})
	return b
}

func rowsOf(m tensor.Matrix, from, to int) tensor.Matrix { return m.Block(from, 0, to-from, m.Cols) }

// product sets c = start + a·b, where start is c, or one row for all, or absent.
func (d *device) product(c, start, a tensor.Matrix, b panels) {
	if a.Rows != c.Rows || b.cols != c.Cols || d.depth(a.Cols) != b.depth {
		panic("cpu: the shapes of a product do not fit")
	}
	limit := max(d.tileRows, min(mostBlockRows, blockValues/b.depth))
	d.team.spans(c.Rows, d.team.share(c.Rows, limit, d.tileRows), func(from, to int, m *member) {
		start := start
		if start.Rows > 1 {
			start = rowsOf(start, from, to)
		}
		d.multiply(rowsOf(c, from, to), start, d.packRows(rowsOf(a, from, to), &m.operand), b, m)
	})
}

func (d *device) gradientColumns(rows int) int {
	return max(1, min(gradientValues/rows, gradientValues/summedRows)/d.width) * d.width
}

// weightGradient adds xᵀ·dy to dw, and the sum of dy's rows to dBias. Either may be absent.
func (d *device) weightGradient(dw, dBias, x, dy tensor.Matrix) {
	defer d.scratch.release(d.scratch.used)
	chunk := roundUp(ceilDiv(x.Rows, ceilDiv(x.Rows, summedRows)), 2)
	chunkSize := d.panelsSize(chunk, x.Cols)
	packedX := d.scratch.take(ceilDiv(x.Rows, chunk) * chunkSize)
	d.team.spans(x.Rows, chunk, func(from, to int, _ *member) {
		d.packPanels(rowsOf(x, from, to), packedX[from/chunk*chunkSize:])
	})
	d.team.spans(dy.Cols, d.team.share(dy.Cols, d.gradientColumns(x.Cols), d.width), func(first, end int, m *member) {
		cols := end - first
		for from := 0; from < x.Rows; from += chunk {
			block := dy.Block(from, first, min(chunk, x.Rows-from), cols)
			if dw.Present() {
				b := d.packPanels(block, m.panel.take(d.panelsSize(block.Rows, cols)))
				d.multiplyTransposed(dw.Columns(first, cols), panels{packedX[from/chunk*chunkSize:], b.depth, x.Cols}, b, m)
			}
			if dBias.Present() {
				sum := dBias.Host[first:end]
				for i := range block.Rows {
					d.kernels.Add(sum, sum, block.Row(i))
				}
			}
		}
	})
}

func (d *device) Linear(y, x, w, bias tensor.Tensor) tensor.Gradient {
	d.product(y.Matrix, bias.Matrix, x.Matrix, d.weights(w.Matrix, false))
	return func() {
		if x.Grad.Present() {
			d.product(x.Grad, x.Grad, y.Grad, d.weights(w.Matrix, true))
		}
		d.weightGradient(w.Grad, bias.Grad, x.Matrix, y.Grad)
	}
}
