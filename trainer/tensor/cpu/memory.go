package cpu

import (
	"runtime/debug"
	"unsafe"

	"github.com/parsetune/parsetune/trainer/tensor"
)

const cacheLine = 16 // values

// aligned allocates zeros that start on a cache line.
func aligned(n int) []float32 {
	values := make([]float32, n+cacheLine)
	preferHugePages(values)
	misplaced := int(uintptr(unsafe.Pointer(&values[0])) / 4 % cacheLine)
	return values[(cacheLine-misplaced)%cacheLine:][:n:n]
}

// buffer is reusable memory whose contents do not outlive a use.
type buffer []float32

func (b *buffer) take(n int) []float32 {
	if len(*b) < n {
		*b = aligned(n + n/4)
	}
	return (*b)[:n]
}

func (b *buffer) matrix(rows, cols int) tensor.Matrix { return dense(b.take(rows*cols), rows, cols) }

func dense(values []float32, rows, cols int) tensor.Matrix {
	return tensor.Matrix{Rows: rows, Cols: cols, Stride: cols, Host: values}
}

// arena hands out scratch memory from one block. What does not fit comes from the heap, and the block then grows.
type arena struct {
	block      []float32
	used, peak int
}

func (a *arena) take(n int) []float32 {
	start := a.used
	if a.used += roundUp(n, cacheLine); a.used > len(a.block) {
		return aligned(n)
	}
	return a.block[start : start+n : start+n]
}

// worthReturning is the size of a block, in values, whose pages should go back to the system at once.
const worthReturning = 32 << 20

// release takes back what was handed out since used was mark.
func (a *arena) release(mark int) { a.peak, a.used = max(a.peak, a.used), mark }

func (a *arena) reset() {
	if a.release(0); a.peak > len(a.block) {
		if a.block = nil; a.peak > worthReturning {
			debug.FreeOSMemory()
		}
		a.block = aligned(a.peak + a.peak/3)
	}
}

func (d *device) Alloc(rows, cols int) tensor.Matrix {
	m := dense(aligned(rows*cols), rows, cols)
	m.Lasting = true
	return m
}

func (d *device) Free(tensor.Matrix) { clear(d.packed) }

func (d *device) Scratch(rows, cols int) tensor.Matrix {
	return dense(d.scratch.take(rows*cols), rows, cols)
}

func (d *device) Reset() { d.scratch.reset() }

func (d *device) Zero(m tensor.Matrix) {
	d.changed(m)
	if m.Stride != m.Cols {
		d.eachRow(m, func(i int) { clear(m.Row(i)) })
		return
	}
	// Long runs are cleared without being read first.
	d.team.spans(m.Rows*m.Cols, 4*valuesPerTask, func(from, to int, _ *member) { clear(m.Host[from:to]) })
}

func (d *device) Write(m tensor.Matrix, values []float32) {
	d.changed(m)
	for i := range m.Rows {
		copy(m.Row(i), values[i*m.Cols:(i+1)*m.Cols])
	}
}

func (d *device) Read(values []float32, m tensor.Matrix) {
	for i := range m.Rows {
		copy(values[i*m.Cols:(i+1)*m.Cols], m.Row(i))
	}
}

func (d *device) changed(m tensor.Matrix) {
	if m.Lasting {
		d.version++
	}
}
