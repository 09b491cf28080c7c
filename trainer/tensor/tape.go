package tensor

import "slices"

// Tape runs a device's operations into scratch memory and, in training, remembers their gradients.
type Tape struct {
	Device   Device
	Training bool

	gradients []Gradient
	grads     []Matrix
}

// Reset forgets the last computation, and takes back its memory.
func (t *Tape) Reset() {
	clear(t.gradients)
	clear(t.grads)
	t.gradients, t.grads = t.gradients[:0], t.grads[:0]
	t.Device.Reset()
}

// Backward adds the gradient of all losses since Reset to the weights' Grad.
func (t *Tape) Backward() {
	for _, grad := range t.grads {
		t.Device.Zero(grad)
	}
	for _, gradient := range slices.Backward(t.gradients) {
		gradient()
	}
}

func (t *Tape) output(rows, cols int) Tensor {
	y := Tensor{Matrix: t.Device.Scratch(rows, cols)}
	if t.Training {
		y.Grad = t.Device.Scratch(rows, cols)
		t.grads = append(t.grads, y.Grad)
	}
	return y
}

func (t *Tape) record(gradient Gradient) {
	if t.Training {
		t.gradients = append(t.gradients, gradient)
	}
}

// Constant puts values on the device, as a tensor with no gradient.
func (t *Tape) Constant(values []float32, cols int) Tensor {
	m := t.Device.Scratch(len(values)/cols, cols)
	t.Device.Write(m, values)
	return Tensor{Matrix: m}
}

// Linear is x·w + bias.
func (t *Tape) Linear(x, w, bias Tensor) Tensor {
	y := t.output(x.Rows, w.Cols)
	t.record(t.Device.Linear(y, x, w, bias))
	return y
}

// Gather picks rows of table.
func (t *Tape) Gather(table Tensor, index []int32) Tensor {
	y := t.output(len(index), table.Cols)
	t.record(t.Device.Gather(y, table, index))
	return y
}

// Add is a + b, of which one may be absent.
func (t *Tape) Add(a, b Tensor) Tensor {
	if !a.Present() {
		return b
	}
	if !b.Present() {
		return a
	}
	y := t.output(a.Rows, a.Cols)
	t.record(t.Device.Add(y, a, b))
	return y
}

// Multiply is a ⊙ b.
func (t *Tape) Multiply(a, b Tensor) Tensor {
	y := t.output(a.Rows, a.Cols)
	t.record(t.Device.Multiply(y, a, b))
	return y
}

// Join sets tensors side by side.
func (t *Tape) Join(parts ...Tensor) Tensor {
	if len(parts) == 1 {
		return parts[0]
	}
	cols := 0
	for _, part := range parts {
		cols += part.Cols
	}
	y, first := t.output(parts[0].Rows, cols), 0
	for _, part := range parts {
		t.record(t.Device.Add(y.Columns(first, part.Cols), part, Tensor{}))
		first += part.Cols
	}
	return y
}

// ReLU is max(x, leak·x).
func (t *Tape) ReLU(x Tensor, leak float32) Tensor {
	y := t.output(x.Rows, x.Cols)
	t.record(t.Device.ReLU(y, x, leak))
	return y
}

// Mask multiplies row i of x by row index[i] of mask. An absent mask changes nothing.
func (t *Tape) Mask(x Tensor, mask Matrix, index []int32) Tensor {
	if !mask.Present() {
		return x
	}
	y := t.output(x.Rows, x.Cols)
	t.record(t.Device.Mask(y, x, mask, index))
	return y
}

// LSTM runs a layer, and gives its Output and Final.
func (t *Tape) LSTM(layer LSTM) (output, final Tensor) {
	cols := layer.Input.Cols / 4
	layer.Output, layer.Final = t.output(layer.X.Rows, cols), t.output(layer.Over.Count(), cols)
	t.record(t.Device.LSTM(layer))
	return layer.Output, layer.Final
}

// Pool averages each sequence's rows of x by the softmax of their scores.
func (t *Tape) Pool(x, scores Tensor, over Sequences) Tensor {
	y := t.output(over.Count(), x.Cols)
	t.record(t.Device.Pool(y, x, scores, over))
	return y
}

// Arcs rates every word of a sequence as the head of every other.
func (t *Tape) Arcs(dep, head, distance Tensor, over Sequences) Tensor {
	y := t.output(dep.Rows, over.Longest())
	t.record(t.Device.Arcs(y, dep, head, distance, over))
	return y
}

// Bilinear is aᵀ·w·b for each row and each class.
func (t *Tape) Bilinear(a, w, b Tensor) Tensor {
	y := t.output(a.Rows, w.Cols/b.Cols)
	t.record(t.Device.Bilinear(y, a, w, b))
	return y
}

// SoftmaxLoss adds the weighted cross-entropy of the targets to loss.
func (t *Tape) SoftmaxLoss(loss Matrix, scores Tensor, targets []int32, weight float32) {
	t.record(t.Device.SoftmaxLoss(loss, scores, targets, weight))
}
