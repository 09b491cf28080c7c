package neural

import (
	"math"

	"github.com/parsetune/parsetune/analysis/conllu"
)

// Vectors are pretrained word vectors, which all the networks of a model share and none changes.
type Vectors struct {
	words  vocabulary
	dim    int
	values []float32
}

func (v *Vectors) find(form string) int32 {
	if row := v.words.class(conllu.Canonical(form)); row != noTarget {
		return row
	}
	return v.words.class(wordKey(form))
}

// NewVectors takes a row of dim values for each word. It copies them at unit variance, as files differ widely in scale.
func NewVectors(words []string, dim int, values []float32) *Vectors {
	var squares float64
	for _, x := range values {
		squares += float64(x) * float64(x)
	}
	scale := float32(1 / math.Sqrt(squares/float64(len(values))+1e-12))
	v := &Vectors{newVocabulary(words), dim, make([]float32, len(values))}
	for i, x := range values {
		v.values[i] = scale * x
	}
	return v
}
