package neural

import (
	"math"

	"github.com/parsetune/parsetune/trainer/tensor"
)

// mostParts counts the vectors that may stand side by side in a word's input: word, spelling and tags.
const mostParts = 3

// embedder turns tokens into the input of the sentence's LSTM. Each of its weights is nil if it is not in use.
type embedder struct {
	words, pretrained *weight
	speller           *speller
	tags              [columns]*weight
	treebanks         *weight
	sumWords          bool
	width             int
}

func (w *weights) embedder(s *shape, l *lexicon) *embedder {
	e, parts := &embedder{sumWords: s.SumWords}, 0
	if s.Words {
		e.words, parts = w.embedding(l.words, s.WordDim), 1
	}
	if s.VectorDim > 0 {
		e.pretrained = w.declare(s.VectorDim, s.WordDim, 0.3/math.Sqrt(float64(s.VectorDim)))
	}
	if s.spells() {
		if e.speller = w.speller(s, l.chars); !s.SumWords {
			parts++
		}
	}
	readsTags := false
	for c, known := range l.inputs {
		switch {
		case known.size() == 0:
			continue
		case column(c) == feats:
			e.tags[c] = w.declare(known.size(), s.WordDim, 0.1)
		default:
			e.tags[c] = w.embedding(known, s.WordDim)
		}
		readsTags = true
	}
	if readsTags {
		parts++
	}
	if e.width = parts * s.WordDim; s.Treebanks > 1 {
		e.treebanks = w.declare(s.Treebanks, e.width, 0)
	}
	return e
}

// apply gives [tokens, width].
func (e *embedder) apply(p *pass) tensor.Tensor {
	var word, spelt tensor.Tensor
	if e.words != nil {
		word = p.Gather(e.words.Tensor, p.forget(p.wordRows, p.rates.WordDropout))
	}
	if e.pretrained != nil {
		vectors := p.Constant(p.pretrained(), e.pretrained.rows)
		word = p.Add(word, p.Gather(p.Linear(vectors, e.pretrained.Tensor, tensor.Tensor{}), p.formOf))
	}
	if e.speller != nil {
		spelt = p.Gather(e.speller.apply(p), p.formOf)
	}
	if e.sumWords {
		word, spelt = p.Add(word, spelt), tensor.Tensor{}
	}
	parts := make([]tensor.Tensor, 0, mostParts)
	for _, part := range [mostParts]tensor.Tensor{word, spelt, e.tagVectors(p)} {
		if part.Present() {
			parts = append(parts, part)
		}
	}
	x := p.Join(dropParts(p, parts)...)
	if e.treebanks != nil {
		x = p.Add(x, p.Gather(e.treebanks.Tensor, p.treebankOf))
	}
	return x
}

func (e *embedder) tagVectors(p *pass) (sum tensor.Tensor) {
	for c, table := range e.tags {
		switch c := column(c); {
		case table == nil:
		case c == feats:
			sum = p.Add(sum, p.Linear(p.Constant(p.features(), table.rows), table.Tensor, tensor.Tensor{}))
		case c == lemmas:
			sum = p.Add(sum, p.Gather(table.Tensor, p.forget(p.inputs[c], p.rates.WordDropout)))
		default:
			sum = p.Add(sum, p.Gather(table.Tensor, p.inputs[c]))
		}
	}
	return sum
}

// dropParts hides each part of each token independently, and scales up the parts that stay (the paper's note 6).
func dropParts(p *pass, parts []tensor.Tensor) []tensor.Tensor {
	if p.rates.VectorDropout == 0 {
		return parts
	}
	tokens, dim := parts[0].Rows, parts[0].Cols
	byKept := p.zeros((len(parts) + 1) * dim) // row k is the factor when k parts stay
	for i := dim; i < len(byKept); i++ {
		byKept[i] = float32(len(parts)) / float32(i/dim)
	}
	scales := p.scales[:len(parts)]
	for i := range scales {
		scales[i] = resized(scales[i], tokens)
	}
	for token := range tokens {
		var kept int32
		for _, scale := range scales {
			if scale[token] = 0; p.random.Float64() >= p.rates.VectorDropout {
				scale[token] = 1
			}
			kept += scale[token]
		}
		for _, scale := range scales {
			scale[token] *= kept
		}
	}
	factors := p.Constant(byKept, dim).Matrix
	for i := range parts {
		parts[i] = p.Mask(parts[i], factors, scales[i])
	}
	return parts
}
