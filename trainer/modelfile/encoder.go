package modelfile

import (
	"encoding/binary"
	"math"
	"slices"
)

// Encoder builds a section's data. The zero value is ready.
type Encoder struct{ data []byte }

// Data returns what has been encoded.
func (e *Encoder) Data() []byte { return e.data }

func (e *Encoder) count(n int) { e.data = binary.AppendUvarint(e.data, uint64(n)) }

// Int adds a number.
func (e *Encoder) Int(value int) { e.data = binary.AppendVarint(e.data, int64(value)) }

// Bool adds a switch.
func (e *Encoder) Bool(value bool) {
	if value {
		e.Int(1)
	} else {
		e.Int(0)
	}
}

// Bytes adds a run of bytes.
func (e *Encoder) Bytes(value []byte) {
	e.count(len(value))
	e.data = append(e.data, value...)
}

// Text adds a string.
func (e *Encoder) Text(value string) {
	e.count(len(value))
	e.data = append(e.data, value...)
}

// Texts adds a list of strings.
func (e *Encoder) Texts(values []string) {
	e.count(len(values))
	for _, value := range values {
		e.Text(value)
	}
}

// Floats adds a list of numbers, bit for bit.
func (e *Encoder) Floats(values []float32) {
	e.count(len(values))
	e.data = slices.Grow(e.data, 4*len(values))
	for _, value := range values {
		e.data = binary.LittleEndian.AppendUint32(e.data, math.Float32bits(value))
	}
}

// Int32s adds a list of numbers, four bytes each.
func (e *Encoder) Int32s(values []int32) {
	e.count(len(values))
	e.data = slices.Grow(e.data, 4*len(values))
	for _, value := range values {
		e.data = binary.LittleEndian.AppendUint32(e.data, uint32(value))
	}
}
