package conformance

import (
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/parsetune/parsetune/trainer/tensor"
)

type layout string

const (
	dense   layout = "dense"
	strided layout = "strided"
)

// guard surrounds every operand. It spoils any result that reads it, and a write to it is seen.
const guard = 7777

// rig makes the operands of one case on one device, the same on every device, and collects the results.
type rig struct {
	tensor.Device
	layout   layout
	random   *rand.Rand
	operands []*operand
	results  []result
	fault    error
}

// operand is a view into a larger block of guards.
type operand struct {
	name        string
	view, block tensor.Matrix
	offset      int       // of the view in the block
	fixed       []float32 // its values, if nothing may change them
}

func (c testCase) runOn(device tensor.Device, layout layout) ([]result, error) {
	seed := uint64(crc32.ChecksumIEEE([]byte(c.name)))
	r := &rig{Device: device, layout: layout, random: rand.New(rand.NewPCG(seed, 0))}
	c.run(r)
	r.observe()
	for _, o := range r.operands {
		if o.block.Lasting {
			device.Free(o.block)
		}
	}
	device.Reset()
	if err := device.Err(); err != nil {
		return nil, err
	}
	return r.results, r.fault
}

// place puts values on the device, off any alignment.
func (r *rig) place(name string, allocate func(rows, cols int) tensor.Matrix, rows, cols int, values []float32) *operand {
	const margin = 19
	o := &operand{name: name}
	if r.layout == strided {
		o.block = allocate(rows+2, cols+margin)
		o.view, o.offset = o.block.Block(1, 2, rows, cols), cols+margin+2
	} else {
		o.block = allocate(1, rows*cols+2*margin)
		o.view, o.offset = o.block.Carve(margin, rows, cols), margin
	}
	r.Write(o.block, slices.Repeat([]float32{guard}, o.block.Rows*o.block.Cols))
	r.Write(o.view, values)
	r.operands = append(r.operands, o)
	return o
}

// observe records every operand that may change, and checks the others and all guards.
func (r *rig) observe() {
	for _, o := range r.operands {
		block := make([]float32, o.block.Rows*o.block.Cols)
		r.Read(block, o.block)
		values := make([]float32, o.view.Rows*o.view.Cols)
		r.Read(values, o.view)
		for i := range o.view.Rows {
			for j := range o.view.Cols {
				block[o.offset+i*o.view.Stride+j] = guard
			}
		}
		switch {
		case slices.ContainsFunc(block, func(v float32) bool { return v != guard }):
			r.fault = errors.Join(r.fault, fmt.Errorf("memory around %s was overwritten", o.name))
		case o.fixed == nil:
			r.results = append(r.results, result{o.name, o.view.Cols, values})
		case !slices.Equal(values, o.fixed):
			r.fault = errors.Join(r.fault, fmt.Errorf("%s was changed", o.name))
		}
	}
}

// draw gives values spread evenly between -size and size.
func (r *rig) draw(count int, size float32) []float32 {
	values := make([]float32, count)
	for i := range values {
		values[i] = size * (2*r.random.Float32() - 1)
	}
	return values
}

// given is a matrix that is only read.
func (r *rig) given(name string, rows, cols int, values []float32) tensor.Matrix {
	o := r.place(name, r.Scratch, rows, cols, values)
	o.fixed = values
	return o.view
}

// lasting is a matrix from Alloc, which may change.
func (r *rig) lasting(name string, rows, cols int, values []float32) tensor.Matrix {
	return r.place(name, r.Alloc, rows, cols, values).view
}

// inputOf has a gradient that is not zero at first, since it must be added to.
func (r *rig) inputOf(name string, rows, cols int, values []float32) tensor.Tensor {
	return tensor.Tensor{
		Matrix: r.given(name, rows, cols, values),
		Grad:   r.place("gradient of "+name, r.Scratch, rows, cols, r.draw(rows*cols, 0.5)).view,
	}
}

func (r *rig) input(name string, rows, cols int) tensor.Tensor {
	return r.inputOf(name, rows, cols, r.draw(rows*cols, 1))
}

// weights are scaled so that a product with them is about as large as its other factor.
func (r *rig) weights(name string, rows, cols int) tensor.Tensor {
	return tensor.Tensor{
		Matrix: r.lasting(name, rows, cols, r.draw(rows*cols, weightSize(rows))),
		Grad:   r.lasting("gradient of "+name, rows, cols, r.draw(rows*cols, 0.5)),
	}
}

func weightSize(rows int) float32 { return float32(math.Sqrt(3 / float64(rows))) }

// output is NaN at first, since it must be overwritten and not read.
func (r *rig) output(name string, rows, cols int) tensor.Tensor {
	return tensor.Tensor{
		Matrix: r.place(name, r.Scratch, rows, cols, slices.Repeat([]float32{float32(math.NaN())}, rows*cols)).view,
		Grad:   r.given("gradient of "+name, rows, cols, r.draw(rows*cols, 1)),
	}
}

// indices draws from lowest to limit-1.
func (r *rig) indices(count, lowest, limit int) []int32 {
	index := make([]int32, count)
	for i := range index {
		index[i] = int32(lowest + r.random.IntN(limit-lowest))
	}
	return index
}

func sequences(lengths []int) (over tensor.Sequences, rows int) {
	over.Starts = []int32{0}
	for _, length := range lengths {
		rows += length
		over.Starts = append(over.Starts, int32(rows))
	}
	return over, rows
}
