package main

// A tile is three vectors wide, so that its sums, a row of b and a value of a about fill the registers.
// Its rows must divide that width: a transposed product reads them from one panel.
const tileVectors = 3

const (
	tileSignature        = "(depth int, a []float32, aRow, aStep int, b, c []float32, cRow int, start []float32, startRow int)"
	transposeSignature   = "(y []float32, yRow int, x []float32, xRow int)"
	spreadSignature      = "(panels int, y []float32, yPanel int, low []float32)"
	spreadPairsSignature = "(panels int, y []float32, yPanel int, low, high []float32)"
)

// tile is the inner loop of a matrix product, with all its sums in registers.
type tile struct {
	rows, vectors int
	product       opcode
}

func (k tile) sum(row, column int) vector { return vector(tileVectors + 1 + row*k.vectors + column) }

func (k tile) emit(t target, _ *function) {
	const fromA = tileVectors // the registers below it hold a row of b
	lanes := t.traits().lanes
	c, cRow := t.pointer("c"), t.stride(t.count("cRow"))
	// The loop hides the time that c takes to arrive from memory.
	k.eachSum(t, t.clone(c), cRow, func(sum vector, at address) {
		t.prefetch(at)
		t.constant(sum, 0)
	})

	var aRow scalar
	if k.rows > 1 {
		aRow = t.stride(t.count("aRow"))
	}
	a, aStep, b := newRows(t, t.pointer("a"), aRow, k.rows), t.stride(t.count("aStep")), t.pointer("b")
	t.repeat(t.count("depth"), 1, func() {
		for column := range k.vectors {
			t.load(vector(column), address{base: b, offset: column * lanes})
		}
		for row := range k.rows {
			t.broadcast(fromA, a.at(row))
			for column := range k.vectors {
				t.compute(k.product, k.sum(row, column), fromA, vector(column))
			}
		}
		t.skip(b, tileVectors*lanes)
		for _, cursor := range a.cursors {
			t.advance(cursor, aStep)
		}
	})

	k.eachSum(t, t.pointer("start"), t.stride(t.count("startRow")), func(sum vector, at address) {
		t.load(0, at)
		t.compute(opAdd, sum, sum, 0)
	})
	k.eachSum(t, c, cRow, func(sum vector, at address) { t.store(at, sum) })
}

// eachSum walks cursor over a tile in memory.
func (k tile) eachSum(t target, cursor, stride scalar, visit func(sum vector, at address)) {
	for row := range k.rows {
		for column := range k.vectors {
			visit(k.sum(row, column), address{base: cursor, offset: column * t.traits().lanes})
		}
		t.advance(cursor, stride)
	}
}

// transpose turns a square of lanes x lanes values by zipping its upper half with its lower, log₂(lanes) times.
func transpose(t target, _ *function) {
	f, lanes := newFormula(t), t.traits().lanes
	walk := func(slice, stride string, visit func(row int, at address)) {
		cursor, step := t.pointer(slice), t.stride(t.count(stride))
		for row := range lanes {
			visit(row, address{base: cursor})
			f.record(func(vector) { t.advance(cursor, step) })
		}
	}
	square := make([]value, lanes)
	walk("x", "xRow", func(row int, at address) { square[row] = f.load(at) })
	for width := 1; width < lanes; width *= 2 {
		var zipped []value
		for row := range lanes / 2 {
			upper, lower := square[row], square[row+lanes/2]
			zipped = append(zipped, upper.apply(opZipLow, lower), upper.apply(opZipHigh, lower))
		}
		square = zipped
	}
	walk("y", "yRow", func(row int, at address) { f.store(at, square[row]) })
	f.emitSteps()
}

// spread deals one row, or the bf16 pairs of two, out to the panels of a packed matrix.
func spread(t target, fn *function) {
	f, lanes := newFormula(t), t.traits().lanes
	y, yPanel := t.pointer("y"), t.stride(t.count("yPanel"))
	sources := []scalar{t.pointer("low")}
	if fn.signature == spreadPairsSignature {
		sources = append(sources, t.pointer("high"))
	}
	for offset := 0; offset < tileVectors*lanes; offset += lanes {
		v := f.load(address{base: sources[0], offset: offset})
		if len(sources) == 2 {
			v = pair(v, f.load(address{base: sources[1], offset: offset}))
		}
		f.store(address{base: y, offset: offset}, v)
	}
	f.emitKept()
	t.repeat(t.count("panels"), 1, func() {
		f.emitSteps()
		t.advance(y, yPanel)
		for _, source := range sources {
			t.skip(source, tileVectors*lanes)
		}
	})
}
