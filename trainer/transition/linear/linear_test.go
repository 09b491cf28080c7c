package linear

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/parsetune/parsetune/trainer/modelfile"
)

func random(rng *rand.Rand, n int) []float32 {
	values := make([]float32, n)
	for i := range values {
		values[i] = float32(rng.NormFloat64())
	}
	return values
}

func TestVectorRowsMatchPlainOnes(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for width := 16; width <= 208; width += 16 {
		for count := range 5 {
			matrix, start, rows := random(rng, 7*width+1)[1:], random(rng, width), []int32{6, 0, 3, 3}[:count]
			guarded, want := slices.Repeat([]float32{9}, width+2), make([]float32, width)
			got := guarded[1 : width+1]
			SumRows(got, start, matrix, rows)
			sumRowsPlain(want, start, matrix, rows)
			if !slices.Equal(got, want) || guarded[0] != 9 || guarded[width+1] != 9 {
				t.Fatalf("width %d, %d rows: got %v, want %v", width, count, guarded, want)
			}
			got[rng.IntN(width)] = slices.Max(got)
			if ArgMax(got) != argMaxPlain(got) {
				t.Fatalf("ArgMax(%v) = %d", got, ArgMax(got))
			}
		}
	}
	if at := ArgMax(slices.Repeat([]float32{float32(math.NaN())}, 32)); at != 0 {
		t.Errorf("ArgMax of NaN = %d", at)
	}
}

func TestStoredClassifierSumsItsWeights(t *testing.T) {
	const classes, keys = 37, 300
	rng := rand.New(rand.NewPCG(2, 2))
	w, rows := &Weights{Classes: classes}, map[uint64][]float32{}
	for i := range keys {
		row := make([]float32, classes)
		for range i % classes { // from empty, through lists, to whole rows
			row[rng.IntN(classes)] = float32(rng.IntN(19) - 9)
		}
		key := Join(uint64(i), 0x100)
		rows[key] = row
		w.SetRow(row, 0)
		w.Close(key)
	}
	var e modelfile.Encoder
	w.Encode(&e)
	d := modelfile.NewDecoder(e.Data(), "m")
	scorer := NewClassifier(DecodeWeights(d, classes)).NewScorer()
	for range 100 {
		on, want := []uint64{Hash("unseen")}, Start(classes, 1)
		for range 20 {
			key := Join(rng.Uint64N(keys), 0x100)
			on = append(on, key)
			for class, weight := range rows[key] {
				want[class] += weight
			}
		}
		if got := scorer.Score(on, Start(classes, 1)); d.Err() != nil || !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v (%v)", got, want, d.Err())
		}
	}
}

func TestIndexNumbersKeysInOrder(t *testing.T) {
	var index Index
	for i := range 10_000 {
		key := Join(uint64(i%5000), 0)
		if _, known := index.Find(key); known != (i >= 5000) || index.Add(key) != int32(i%5000) {
			t.Fatalf("key %d is misplaced", i)
		}
	}
}
