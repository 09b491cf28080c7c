package cuda

import (
	"unsafe"

	"github.com/parsetune/parsetune/trainer/tensor"
)

// factor is an operand of a product. In a batch, each matrix lies step values after the one before.
type factor struct {
	tensor.Matrix
	operation uintptr // asStored or transposed
	step      int
}

func plain(m tensor.Matrix) factor   { return factor{Matrix: m, operation: asStored} }
func flipped(m tensor.Matrix) factor { return factor{Matrix: m, operation: transposed} }

func (f factor) every(step int) factor {
	f.step = step
	return f
}

func (f factor) shape() (rows, cols int) {
	if f.operation == transposed {
		return f.Cols, f.Rows
	}
	return f.Rows, f.Cols
}

// cuBLAS takes its scalars by address.
var zero, one float32 = 0, 1

func (d *Device) setProduct(y tensor.Matrix, a, b factor) { d.products(1, &zero, plain(y), a, b) }
func (d *Device) addProduct(y tensor.Matrix, a, b factor) { d.products(1, &one, plain(y), a, b) }

// products sets y = keep·y + a·b for a batch of matrices, unless y is absent. cuBLAS is column-major, and so sees
// each matrix transposed: it is asked for yᵀ = bᵀ·aᵀ.
func (d *Device) products(count int, keep *float32, y, a, b factor) {
	if !y.Present() {
		return
	}
	rows, depth := a.shape()
	bRows, cols := b.shape()
	need(depth == bRows && shaped(y.Matrix, rows, cols), "a matrix product")
	d.do(blasBatchedProduct, d.blas, b.operation, a.operation, uintptr(cols), uintptr(rows), uintptr(depth),
		uintptr(unsafe.Pointer(&one)),
		uintptr(b.Address), float32Values, uintptr(b.Stride), uintptr(b.step),
		uintptr(a.Address), float32Values, uintptr(a.Stride), uintptr(a.step),
		uintptr(unsafe.Pointer(keep)),
		uintptr(y.Address), float32Values, uintptr(y.Stride), uintptr(y.step),
		uintptr(count), d.compute, defaultAlgorithm)
}

// productGradient takes dy, the gradient of x·w, back to x and w.
func (d *Device) productGradient(dy tensor.Matrix, x, w tensor.Tensor) {
	d.addProduct(x.Grad, plain(dy), flipped(w.Matrix))
	d.addProduct(w.Grad, flipped(x.Matrix), plain(dy))
}

// Linear implements tensor.Operations.
func (d *Device) Linear(y, x, w, bias tensor.Tensor) tensor.Gradient {
	need(optional(bias.Matrix, 1, y.Cols), "Linear")
	if bias.Present() {
		d.launch("repeatRow", y.Matrix, view(bias.Matrix))
		d.addProduct(y.Matrix, plain(x.Matrix), plain(w.Matrix))
	} else {
		d.setProduct(y.Matrix, plain(x.Matrix), plain(w.Matrix))
	}
	return gradientOf(y, func() {
		d.productGradient(y.Grad, x, w)
		d.sumRows(bias.Grad, bias.Grad, y.Grad, false)
	})
}

// Bilinear implements tensor.Operations.
func (d *Device) Bilinear(y, a, w, b tensor.Tensor) tensor.Gradient {
	need(b.Rows == y.Rows, "Bilinear")
	aw := d.Scratch(y.Rows, y.Cols*b.Cols)
	d.setProduct(aw, plain(a.Matrix), plain(w.Matrix))
	d.launch("bilinear", y.Matrix, view(aw), view(b.Matrix))
	return gradientOf(y, func() {
		d.launch("bilinearRightGradient", b.Grad, view(y.Grad), view(aw))
		d.launch("bilinearProductGradient", aw, view(y.Grad), view(b.Matrix)) // aw now holds its own gradient
		d.productGradient(aw, a, w)
	})
}
