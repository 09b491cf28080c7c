package cuda

import (
	"cmp"
	"fmt"
	"math"
	"unsafe"

	"github.com/parsetune/parsetune/trainer/tensor"
)

const threadsPerBlock, mostArguments = 256, 12

// argument holds the bytes of one kernel parameter: a Matrix or Indices of kernels/common.cu, or a 32-bit number.
type argument [3]uint64

var absent argument

func view(m tensor.Matrix) argument {
	if !m.Present() {
		return absent
	}
	return argument{m.Address, uint64(m.Rows) | uint64(m.Cols)<<32, uint64(m.Stride)}
}

func integer[T int | uint32](n T) argument { return argument{uint64(n)} }
func float(x float32) argument             { return integer(math.Float32bits(x)) }

func flag(set bool) argument {
	if set {
		return integer(1)
	}
	return integer(0)
}

// launcher keeps what a launch needs on the heap, where the driver can be pointed to it.
type launcher struct {
	kernels   map[string]uintptr
	arguments [mostArguments]argument
	pointers  [mostArguments]*argument
}

// launch queues a kernel with one thread for each element of over, its first argument. It does nothing if over is
// absent, which is how gradients that nobody wants are skipped.
func (d *Device) launch(name string, over tensor.Matrix, rest ...argument) {
	if !over.Present() {
		return
	}
	threads := over.Rows * over.Cols
	if threads > math.MaxInt32 {
		d.err = cmp.Or(d.err, fmt.Errorf("a matrix of %d by %d values is too large for the GPU", over.Rows, over.Cols))
	}
	l := &d.launcher
	l.arguments[0], l.pointers[0] = view(over), &l.arguments[0]
	for i, a := range rest {
		l.arguments[i+1], l.pointers[i+1] = a, &l.arguments[i+1]
	}
	clear(l.pointers[1+len(rest):])
	blocks := uintptr(threads+threadsPerBlock-1) / threadsPerBlock
	d.do(cuLaunch, d.kernel(name), blocks, 1, 1, threadsPerBlock, 1, 1, 0, d.stream, uintptr(unsafe.Pointer(&l.pointers)), 0)
}

func (d *Device) kernel(name string) uintptr {
	if kernel, found := d.launcher.kernels[name]; found {
		return kernel
	}
	var kernel uintptr
	d.do(cuFindKernel, uintptr(unsafe.Pointer(&kernel)), d.module, uintptr(unsafe.Pointer(cString(name))))
	d.launcher.kernels[name] = kernel
	return kernel
}

// sumRows sets y [1,k] to base plus the sum of x's rows, or of their squares. It folds in stages of a fixed order.
func (d *Device) sumRows(y, base, x tensor.Matrix, squared bool) {
	const fold = 64
	for y.Present() && x.Rows > fold {
		partial := d.Scratch((x.Rows+fold-1)/fold, x.Cols)
		d.launch("foldRows", partial, absent, view(x), flag(squared))
		x, squared = partial, false
	}
	d.launch("foldRows", y, view(base), view(x), flag(squared))
}

// need panics on a wrong shape or index, which on a GPU would silently touch other memory.
func need(condition bool, operation string) {
	if !condition {
		panic("cuda: wrong shape or index in " + operation)
	}
}

func shaped(m tensor.Matrix, rows, cols int) bool { return m.Rows == rows && m.Cols == cols }
func alike(a, b tensor.Matrix) bool               { return shaped(a, b.Rows, b.Cols) }

func optional(m tensor.Matrix, rows, cols int) bool { return !m.Present() || shaped(m, rows, cols) }
