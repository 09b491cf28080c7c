package neural

import (
	"maps"
	"slices"

	"github.com/parsetune/parsetune/analysis/conllu"
)

// Model is one parser, or several that vote.
type Model struct {
	Members []Member
	Vectors *Vectors // nil if no member reads any
	lemmas  dictionary
}

// Member is a parser, and the tagger whose tags it reads, if there is one.
type Member struct {
	Tagger, Parser *Network
}

func (m Member) networks() []*Network {
	return slices.DeleteFunc([]*Network{m.Tagger, m.Parser}, func(n *Network) bool { return n == nil })
}

// Model assembles the networks that were trained on the course.
func (c *Course) Model(member Member) *Model {
	m := &Model{Members: []Member{member}}
	for _, n := range member.networks() {
		if n.shape.VectorDim > 0 {
			m.Vectors = c.Vectors
		}
		if n.lexicon.outputs[lemmas].size() > 0 {
			if c.lemmas == nil {
				c.lemmas = newDictionary(c.Train)
			}
			m.lemmas = c.lemmas
		}
	}
	return m
}

// Join makes an ensemble. The models must have been trained with the same vectors, or with none.
func Join(models ...*Model) *Model {
	joined := &Model{lemmas: dictionary{}}
	for _, m := range slices.Backward(models) {
		joined.Members = slices.Concat(m.Members, joined.Members)
		if m.Vectors != nil {
			joined.Vectors = m.Vectors
		}
		maps.Copy(joined.lemmas, m.lemmas)
	}
	return joined
}

// PredictsFeatures reports whether the model writes FEATS.
func (m *Model) PredictsFeatures() bool {
	return slices.ContainsFunc(m.Members, func(member Member) bool { return member.Parser.lexicon.outputs[feats].size() > 0 })
}

// dictionary holds the commonest lemma of each form and tag in the training data.
type dictionary map[entry]string

type entry struct{ form, tag string }

func newDictionary(sentences []conllu.Sentence) dictionary {
	type lemmatised struct {
		entry
		lemma string
	}
	d, counts := dictionary{}, map[lemmatised]int{}
	eachWord([][]conllu.Sentence{sentences}, func(w *conllu.Word) {
		if conllu.IsFilled(w.Lemma) {
			seen := lemmatised{entry{conllu.Canonical(w.Form), w.UPOS}, conllu.Canonical(w.Lemma)}
			if counts[seen]++; counts[seen] > counts[lemmatised{seen.entry, d[seen.entry]}] {
				d[seen.entry] = seen.lemma
			}
		}
	})
	return d
}
