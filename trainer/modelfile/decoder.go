package modelfile

import (
	"encoding/binary"
	"math"
)

// Decoder reads what an Encoder wrote, in the same order. After the first fault every method returns a zero value,
// so check Err once, before using the results. No list is longer than the bytes that remain could hold.
type Decoder struct {
	rest []byte
	file string
	err  error
}

// NewDecoder reads a section's data. Errors name file.
func NewDecoder(data []byte, file string) *Decoder { return &Decoder{rest: data, file: file} }

// Err returns the first fault.
func (d *Decoder) Err() error { return d.err }

// Require records a fault unless ok, and reports whether all is still well.
func (d *Decoder) Require(ok bool, cause string) bool {
	if !ok && d.err == nil {
		d.rest, d.err = nil, Damaged(d.file, cause)
	}
	return d.err == nil
}

const endsEarly = "a section ends early"

// count reads the length of a list whose elements take at least size bytes each.
func (d *Decoder) count(size int) int {
	n, read := binary.Uvarint(d.rest)
	if !d.Require(read > 0 && n <= uint64((len(d.rest)-read)/size), endsEarly) {
		return 0
	}
	d.rest = d.rest[read:]
	return int(n)
}

func (d *Decoder) take(size int) []byte {
	n := d.count(size) * size
	taken := d.rest[:n:n]
	d.rest = d.rest[n:]
	return taken
}

// Int reads a number.
func (d *Decoder) Int() int {
	value, read := binary.Varint(d.rest)
	if !d.Require(read > 0, endsEarly) {
		return 0
	}
	d.rest = d.rest[read:]
	return int(value)
}

// IntIn reads a number from low to high. On a fault it returns low.
func (d *Decoder) IntIn(low, high int) int {
	if value := d.Int(); d.Require(low <= value && value <= high, "a number is out of range") {
		return value
	}
	return low
}

// Bool reads a switch.
func (d *Decoder) Bool() bool { return d.IntIn(0, 1) == 1 }

// Bytes reads a run of bytes, without copying it.
func (d *Decoder) Bytes() []byte { return d.take(1) }

// Text reads a string.
func (d *Decoder) Text() string { return string(d.take(1)) }

// Texts reads a list of strings.
func (d *Decoder) Texts() []string {
	values := make([]string, d.count(1))
	for i := range values {
		values[i] = d.Text()
	}
	return values
}

// Floats reads a list of numbers.
func (d *Decoder) Floats() []float32 {
	data := d.take(4)
	values := make([]float32, len(data)/4)
	for i := range values {
		values[i] = math.Float32frombits(binary.LittleEndian.Uint32(data[4*i:]))
	}
	return values
}

// Int32s reads a list of numbers.
func (d *Decoder) Int32s() []int32 {
	data := d.take(4)
	values := make([]int32, len(data)/4)
	for i := range values {
		values[i] = int32(binary.LittleEndian.Uint32(data[4*i:]))
	}
	return values
}
