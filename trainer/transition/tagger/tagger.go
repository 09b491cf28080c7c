// Package tagger is a fast left-to-right tagger for UPOS, XPOS and features together, with a lemmatiser.
package tagger

import (
	"slices"

	"github.com/parsetune/parsetune/analysis/conllu"
	"github.com/parsetune/parsetune/trainer/modelfile"
	"github.com/parsetune/parsetune/trainer/transition/linear"
)

// Model is a trained tagger. It never changes.
type Model struct {
	tags       *tagset
	classifier *linear.Classifier
	lemmas     *lemmatiser
}

// Bytes is about the memory that the model takes.
func (m *Model) Bytes() int { return m.classifier.Bytes() + 48*len(m.lemmas.ruleOf) }

// PredictsFeatures reports whether any tag has morphological features.
func (m *Model) PredictsFeatures() bool {
	return slices.ContainsFunc(m.tags.tags, func(t tag) bool { return t.feats != conllu.Blank })
}

// Tagger applies a model, for one goroutine.
type Tagger struct {
	model       *Model
	scorer      *linear.Scorer
	start, sums []float32
	spellings   []spelling
	keys        []uint64
}

// NewTagger returns a tagger with its own buffers.
func (m *Model) NewTagger() *Tagger {
	return &Tagger{model: m, scorer: m.classifier.NewScorer(), start: linear.Start(m.tags.partCount, 0), sums: make([]float32, len(m.tags.nodes))}
}

// Tag overwrites every word's UPOS, XPOS, Feats and Lemma. It reads only forms.
func (t *Tagger) Tag(words []conllu.Word) {
	tags := t.model.tags
	t.spellings = spell(t.spellings, words)
	var h history
	for i := range words {
		t.keys = keysAt(t.keys, t.spellings, i, h)
		best := tags.best(t.scorer.Score(t.keys, t.start), t.sums)
		h = h.after(tags, best)
		word, tag := &words[i], &tags.tags[best]
		word.UPOS, word.XPOS, word.Feats = tag.upos, tag.xpos, tag.feats
		word.Lemma = t.model.lemmas.lemma(word.Form, &t.spellings[padding+i], h)
	}
}

// Encode stores the model.
func (m *Model) Encode(e *modelfile.Encoder) {
	e.Int(len(m.tags.tags))
	for _, t := range m.tags.tags {
		e.Text(t.upos)
		e.Text(t.xpos)
		e.Text(t.feats)
	}
	m.classifier.Encode(e)
	m.lemmas.encode(e)
}

// Decode reads what Encode stored. The result is usable only if d has no error.
func Decode(d *modelfile.Decoder) *Model {
	tags := make([]tag, d.IntIn(1, maxTags))
	for i := range tags {
		tags[i] = tag{d.Text(), d.Text(), d.Text()}
	}
	m := &Model{tags: newTagset(tags)}
	m.classifier = linear.NewClassifier(linear.DecodeWeights(d, m.tags.partCount))
	m.lemmas = decodeLemmatiser(d)
	return m
}
