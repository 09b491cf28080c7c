// Package tensor is what the neural network is written in: matrices, the Device that computes on them, and a
// tape that runs the gradients. The devices themselves are in its subpackages.
package tensor

// Matrix is a row-major view of float32 values in a device's memory. Its zero value means "absent".
type Matrix struct {
	Rows, Cols int
	Stride     int       // values from one row to the next
	Host       []float32 // the storage, on devices that compute in main memory
	Address    uint64    // the storage, on a GPU
	Lasting    bool      // from Alloc: only Write, Step and Blend change it, so a device may cache a repacked copy
}

// Present reports whether m has any values.
func (m Matrix) Present() bool { return m.Rows > 0 && m.Cols > 0 }

// Row is row i of a matrix in main memory.
func (m *Matrix) Row(i int) []float32 { return m.Host[i*m.Stride : i*m.Stride+m.Cols] }

// Block views rows x cols values of m, starting at the given row and column.
func (m Matrix) Block(row, col, rows, cols int) Matrix {
	if !m.Present() || rows == 0 || cols == 0 {
		return Matrix{}
	}
	if row+rows > m.Rows || col+cols > m.Cols {
		panic("tensor: block outside its matrix")
	}
	m = m.advance(row*m.Stride + col)
	m.Rows, m.Cols = rows, cols
	return m
}

// Columns views cols columns of m, starting at first.
func (m Matrix) Columns(first, cols int) Matrix { return m.Block(0, first, m.Rows, cols) }

// Carve views part of a one-row matrix, from offset on, as a dense rows x cols matrix.
func (m Matrix) Carve(offset, rows, cols int) Matrix {
	m = m.Block(0, offset, 1, rows*cols)
	if m.Present() {
		m.Rows, m.Cols, m.Stride = rows, cols, cols
	}
	return m
}

func (m Matrix) advance(values int) Matrix {
	if m.Host != nil {
		m.Host = m.Host[values:]
	} else {
		m.Address += 4 * uint64(values)
	}
	return m
}

// Tensor is a matrix and, where one is wanted, the gradient of the loss with respect to it.
type Tensor struct {
	Matrix
	Grad Matrix
}

// Columns views cols columns of t and of its gradient, starting at first.
func (t Tensor) Columns(first, cols int) Tensor {
	return Tensor{t.Matrix.Columns(first, cols), t.Grad.Columns(first, cols)}
}

// Sequences divides the rows of a matrix into consecutive sentences, or the letters of consecutive words.
// Sequence s is rows Starts[s] to Starts[s+1]-1. None is empty, and none is longer than the one before it.
type Sequences struct {
	Starts []int32
}

// Count is the number of sequences.
func (q Sequences) Count() int { return len(q.Starts) - 1 }

// Span gives the first row of sequence s and its length.
func (q Sequences) Span(s int) (start, length int) {
	return int(q.Starts[s]), int(q.Starts[s+1] - q.Starts[s])
}

// Longest is the length of the first sequence.
func (q Sequences) Longest() int { return int(q.Starts[1]) }
