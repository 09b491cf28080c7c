package cpu

import (
	"github.com/parsetune/parsetune/trainer/tensor"
	"github.com/parsetune/parsetune/trainer/tensor/cpu/kernel"
)

// multiplier lays operands out for the tile kernels and runs them, on one thread.
//
// With bf16, one word holds two values along the summed dimension: k and k+depth, where depth is half that
// dimension. Pairing the halves, and not neighbours, makes every conversion a plain elementwise loop.
type multiplier struct {
	kernels  kernel.Set
	paired   bool
	tiles    [][kernel.TileVectors]kernel.Tile
	tileRows int
	width    int // of a panel
	zeros    []float32
}

// widestRow bounds the rows that stand in for absent ones.
const widestRow = 1 << 15

func newMultiplier(kernels kernel.Set, wantBF16 bool) multiplier {
	p := multiplier{kernels: kernels, tiles: kernels.Tiles, width: kernel.TileVectors * kernels.Lanes, zeros: aligned(widestRow)}
	if wantBF16 && kernels.PairTiles != nil {
		p.paired, p.tiles = true, kernels.PairTiles
	}
	p.tileRows = len(p.tiles)
	return p
}

// panels is a matrix cut into strips of columns, each stored row after row, so that a tile reads it as one stream.
type panels struct {
	values      []float32
	depth, cols int
}

func (p *multiplier) depth(summed int) int {
	if p.paired {
		return ceilDiv(summed, 2)
	}
	return summed
}

func (p *multiplier) panelsSize(summed, cols int) int {
	return p.depth(summed) * roundUp(cols, p.width)
}

// packRows gives the rows of x as the left operand of a product.
func (p *multiplier) packRows(x tensor.Matrix, into *buffer) tensor.Matrix {
	packed := p.roomForRows(x, into)
	for i := range x.Rows {
		p.packRow(packed.Row(i), x.Row(i))
	}
	return packed
}

// roomForRows is where packRow puts the rows of x. In fp32 they serve as they are.
func (p *multiplier) roomForRows(x tensor.Matrix, into *buffer) tensor.Matrix {
	if !p.paired {
		return x
	}
	depth := p.depth(x.Cols)
	// An odd number of cache lines spreads the rows over the cache.
	return into.matrix(x.Rows, roundUp(depth, cacheLine)|cacheLine).Columns(0, depth)
}

func (p *multiplier) packRow(packed, row []float32) {
	if whole := len(row) / 2; p.paired {
		p.kernels.Pair(packed[:whole], row, row[len(packed):])
		if whole < len(packed) {
			p.kernels.Pair(packed[whole:], row[whole:], p.zeros)
		}
	}
}

// packPanels packs x, whose rows are summed over.
func (p *multiplier) packPanels(x tensor.Matrix, into []float32) panels {
	depth := p.depth(x.Rows)
	whole, panelSize := x.Cols/p.width, depth*p.width
	done := whole * p.width
	for k := range depth {
		low, y := x.Row(k), into[k*p.width:]
		var rest []float32
		if done < x.Cols {
			rest = y[whole*panelSize:][:x.Cols-done]
		}
		if !p.paired {
			p.kernels.Spread(whole, y, panelSize, low)
			copy(rest, low[done:])
			continue
		}
		high := p.zeros[:x.Cols]
		if k+depth < x.Rows {
			high = x.Row(k + depth)
		}
		p.kernels.SpreadPairs(whole, y, panelSize, low, high)
		p.kernels.Pair(rest, low[done:], high[done:])
	}
	return panels{into, depth, x.Cols}
}

// packTransposed packs xᵀ, so that the columns of x are summed over.
func (p *multiplier) packTransposed(x tensor.Matrix, into []float32, m *member) {
	lanes, depth := p.kernels.Lanes, p.depth(x.Cols)
	for first := 0; first < x.Rows; first += lanes {
		strip := p.packRows(x.Block(first, 0, min(lanes, x.Rows-first), x.Cols), &m.operand)
		y := into[first/p.width*depth*p.width+first%p.width:]
		if strip.Rows == lanes && depth >= lanes {
			for k := 0; k < depth; k += lanes {
				k := min(k, depth-lanes) // the last square overlaps the one before it
				p.kernels.Transpose(y[k*p.width:], p.width, strip.Host[k:], strip.Stride)
			}
			continue
		}
		for i := range strip.Rows {
			for k, value := range strip.Row(i) {
				y[k*p.width+i] = value
			}
		}
	}
}

// multiply sets c = start + a·b, for a from packRows. start is c, or one row for all, or absent.
func (p *multiplier) multiply(c, start, a tensor.Matrix, b panels, m *member) {
	for col := 0; col < b.cols; col += p.width {
		for row := 0; row < c.Rows; row += p.tileRows {
			p.tile(&c, &start, row, col, a.Host[row*a.Stride:], a.Stride, 1, &b, m)
		}
	}
}

// multiplyTransposed adds aᵀ·b to c.
func (p *multiplier) multiplyTransposed(c tensor.Matrix, a, b panels, m *member) {
	for col := 0; col < b.cols; col += p.width {
		for row := 0; row < c.Rows; row += p.tileRows {
			p.tile(&c, &c, row, col, a.values[row/p.width*a.depth*p.width+row%p.width:], 1, p.width, &b, m)
		}
	}
}

func (p *multiplier) tile(c, start *tensor.Matrix, row, col int, a []float32, aRow, aStep int, b *panels, m *member) {
	rows, cols := min(p.tileRows, c.Rows-row), min(p.width, b.cols-col)
	vectors := ceilDiv(cols, p.kernels.Lanes)
	run, panel := p.tiles[rows-1][vectors-1], b.values[col*b.depth:]
	to, from, fromRow := c.Host[row*c.Stride+col:], p.zeros, 0
	if start.Rows == 1 {
		from = start.Host[col:]
	} else if start.Rows > 1 {
		from, fromRow = start.Host[row*start.Stride+col:], start.Stride
	}
	if cols == vectors*p.kernels.Lanes {
		run(b.depth, a, aRow, aStep, panel, to, c.Stride, from, fromRow)
		return
	}
	// Tiles write whole vectors, so a ragged edge goes through a buffer.
	edge := m.edge.take(rows * p.width)
	run(b.depth, a, aRow, aStep, panel, edge, p.width, p.zeros, 0)
	for i := range rows {
		p.kernels.Add(to[i*c.Stride:][:cols], edge[i*p.width:], from[i*fromRow:])
	}
}
