package linear

import (
	"encoding/binary"
	"math"

	"github.com/parsetune/parsetune/trainer/modelfile"
)

// MaxClasses is the most classes that a classifier may have.
const MaxClasses = 1 << 14

// Weights lists each key's weights that are not zero. It is the form in which a classifier is built and stored.
type Weights struct {
	Classes int
	keys    []uint64
	ends    []int32
	entries []entry
}

type entry struct {
	class  int32
	weight float32
}

// Set gives a weight to the key that Close will name.
func (w *Weights) Set(class int, weight float32) {
	w.entries = append(w.entries, entry{int32(class), weight})
}

// SetRow does so for every class whose weight is further from zero than floor.
func (w *Weights) SetRow(row []float32, floor float32) {
	for class, weight := range row[:w.Classes] {
		if math.Float32bits(weight)<<1 > math.Float32bits(floor)<<1 {
			w.Set(class, weight)
		}
	}
}

// Close gives key the weights set since the last call. A key without any takes no room.
func (w *Weights) Close(key uint64) {
	if len(w.entries) > w.start(len(w.keys)) {
		w.keys, w.ends = append(w.keys, key), append(w.ends, int32(len(w.entries)))
	}
}

func (w *Weights) start(row int) int {
	if row == 0 {
		return 0
	}
	return int(w.ends[row-1])
}

// Encode stores the weights.
func (w *Weights) Encode(e *modelfile.Encoder) {
	EncodeKeys(e, w.keys)
	for row := range w.keys {
		entries := w.entries[w.start(row):w.ends[row]]
		e.Int(len(entries))
		for _, entry := range entries {
			e.Int(int(entry.class))
		}
	}
	values := make([]float32, len(w.entries))
	for i, entry := range w.entries {
		values[i] = entry.weight
	}
	e.Floats(values)
}

// DecodeWeights reads what Encode stored.
func DecodeWeights(d *modelfile.Decoder, classes int) *Weights {
	w := &Weights{Classes: classes, keys: DecodeKeys(d)}
	w.ends = make([]int32, len(w.keys))
	for row := range w.keys {
		for range d.IntIn(1, classes) {
			w.entries = append(w.entries, entry{class: int32(d.IntIn(0, classes-1))})
		}
		w.ends[row] = int32(len(w.entries))
	}
	values := d.Floats()
	if !d.Require(len(values) == len(w.entries), "weights are missing") {
		return &Weights{Classes: classes}
	}
	for i, value := range values {
		d.Require(value > -1e9 && value < 1e9, "a weight is out of range")
		w.entries[i].weight = value
	}
	return w
}

// EncodeKeys stores a list of keys.
func EncodeKeys(e *modelfile.Encoder, keys []uint64) {
	data := make([]byte, 0, 8*len(keys))
	for _, key := range keys {
		data = binary.LittleEndian.AppendUint64(data, key)
	}
	e.Bytes(data)
}

// DecodeKeys reads what EncodeKeys stored.
func DecodeKeys(d *modelfile.Decoder) []uint64 {
	data := d.Bytes()
	keys := make([]uint64, len(data)/8)
	for i := range keys {
		keys[i] = binary.LittleEndian.Uint64(data[8*i:]) | 1
	}
	return keys
}
