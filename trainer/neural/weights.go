package neural

import (
	"math"
	"math/rand/v2"

	"github.com/parsetune/parsetune/trainer/tensor"
)

// weights lays all of a network's matrices out in one row, so that the optimiser and the model file see one array.
// The order in which they are declared is part of the model format.
type weights struct {
	matrices []*weight
	size     int
}

type weight struct {
	tensor.Tensor
	offset, rows, cols int
	deviation          float64 // of its random starting values
}

// Matrices start at multiples of this many values, which suits every device's vectors.
const weightAlignment = 16

func (w *weights) declare(rows, cols int, deviation float64) *weight {
	m := &weight{offset: w.size, rows: rows, cols: cols, deviation: deviation}
	w.matrices = append(w.matrices, m)
	w.size += (rows*cols + weightAlignment - 1) / weightAlignment * weightAlignment
	return m
}

func (w *weights) initial(random *rand.Rand) []float32 {
	values := make([]float32, w.size)
	for _, m := range w.matrices {
		bound := float32(m.deviation * math.Sqrt(3))
		for i := 0; bound > 0 && i < m.rows*m.cols; i++ {
			values[m.offset+i] = bound * (2*random.Float32() - 1)
		}
	}
	return values
}

// bind points every matrix into all, which is one row of size values.
func (w *weights) bind(all tensor.Tensor) {
	for _, m := range w.matrices {
		m.Matrix, m.Grad = all.Carve(m.offset, m.rows, m.cols), all.Grad.Carve(m.offset, m.rows, m.cols)
	}
}

func upload(d tensor.Device, values []float32) tensor.Matrix {
	m := d.Alloc(1, len(values))
	d.Write(m, values)
	return m
}

func download(d tensor.Device, m tensor.Matrix) []float32 {
	values := make([]float32, m.Rows*m.Cols)
	d.Read(values, m)
	return values
}
