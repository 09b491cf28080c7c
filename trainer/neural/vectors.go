package neural

import (
	"math"

	"github.com/parsetune/parsetune/trainer/vectors"
)

// Vectors are pretrained word vectors, which all the networks of a model share and none changes.
type Vectors struct {
	*vectors.Table
	index vectors.Index
	scale float32 // to unit variance, as files differ widely in that
}

// NewVectors shares the table's memory. A nil table gives nil.
func NewVectors(t *vectors.Table) *Vectors {
	if t == nil {
		return nil
	}
	sample, squares := t.Values[:min(len(t.Values), 1<<20)], 1e-12
	for _, x := range sample {
		squares += float64(x) * float64(x)
	}
	return &Vectors{t, vectors.NewIndex(t.Words), float32(math.Sqrt(float64(len(sample)) / squares))}
}

func (v *Vectors) find(form string) int32 {
	if row, found := v.index.Find(form); found {
		return int32(row)
	}
	return noTarget
}

func (v *Vectors) copyRow(to []float32, row int) {
	for i, x := range v.Values[row*v.Dim:][:v.Dim] {
		to[i] = v.scale * x
	}
}
