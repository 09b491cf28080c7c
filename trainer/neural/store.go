package neural

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"github.com/parsetune/parsetune/trainer/modelfile"
	"github.com/parsetune/parsetune/trainer/vectors"
)

// Bounds on what a model file may ask for. The settings' own are lower.
const (
	mostMembers = 1000
	mostLayers  = 64
	widest      = 4096
)

// Encode writes the model.
func (m *Model) Encode(e *modelfile.Encoder) {
	if e.Bool(m.Vectors != nil); m.Vectors != nil {
		e.Texts(m.Vectors.Words)
		e.Int(m.Vectors.Dim)
		e.Floats(m.Vectors.Values)
	}
	entries := slices.SortedFunc(maps.Keys(m.lemmas), func(a, b entry) int {
		return cmp.Or(cmp.Compare(a.form, b.form), cmp.Compare(a.tag, b.tag))
	})
	texts := make([]string, 0, 3*len(entries))
	for _, key := range entries {
		texts = append(texts, key.form, key.tag, m.lemmas[key])
	}
	e.Texts(texts)
	e.Int(len(m.Members))
	for _, member := range m.Members {
		member.Tagger.Encode(e)
		member.Parser.Encode(e)
	}
}

// DecodeModel reads what Encode wrote. Its result is sound if the decoder then has no error.
func DecodeModel(d *modelfile.Decoder) *Model {
	m, vectorDim := &Model{}, 0
	if d.Bool() {
		m.Vectors = NewVectors(&vectors.Table{Words: d.Texts(), Dim: d.IntIn(1, vectors.MaxDim), Values: d.Floats()})
		vectorDim = m.Vectors.Dim
		d.Require(len(m.Vectors.Values) == len(m.Vectors.Words)*vectorDim, "the word vectors have the wrong size")
	}
	texts := d.Texts()
	m.lemmas = make(dictionary, len(texts)/3)
	for ; len(texts) >= 3; texts = texts[3:] {
		m.lemmas[entry{texts[0], texts[1]}] = texts[2]
	}
	for range d.IntIn(1, mostMembers) {
		member := Member{Tagger: DecodeNetwork(d), Parser: DecodeNetwork(d)}
		d.Require(member.Parser != nil && member.Parser.shape.Parses, "a parser is missing")
		d.Require(member.Tagger == nil || !member.Tagger.shape.Parses, "a parser stands in a tagger's place")
		for _, n := range member.networks() {
			d.Require(n.shape.VectorDim == 0 || n.shape.VectorDim == vectorDim, "the word vectors are missing")
		}
		m.Members = append(m.Members, member)
	}
	return m
}

// Encode writes the network, which may be nil.
func (n *Network) Encode(e *modelfile.Encoder) {
	if e.Bool(n != nil); n == nil {
		return
	}
	description, _ := json.Marshal(n.shape) // numbers, switches and a string cannot fail
	e.Bytes(description)
	for _, v := range n.lexicon.vocabularies() {
		e.Texts(v.names)
	}
	e.Floats(n.values)
}

// DecodeNetwork reads what Encode wrote.
func DecodeNetwork(d *modelfile.Decoder) *Network {
	if !d.Bool() {
		return nil
	}
	n := &Network{lexicon: &lexicon{}}
	d.Require(json.Unmarshal(d.Bytes(), &n.shape) == nil && n.shape.possible(), "a network has an impossible shape")
	for _, v := range n.lexicon.vocabularies() {
		*v = newVocabulary(d.Texts())
	}
	if n.values = d.Floats(); d.Err() == nil {
		g := n.graph()
		d.Require(g.size == len(n.values), "a network's weights do not fit its shape")
		d.Require(g.embedder.width > 0, "a network reads nothing")
		d.Require(g.tree == nil && g.tags != nil || g.tree != nil && n.lexicon.labels.size() > 0, "a network predicts nothing")
	}
	return n
}

func (s *shape) possible() bool {
	widths := []int{s.Hidden, s.WordDim, s.CharDim, s.CharHidden, s.ArcDim, s.LabelDim}
	return slices.Min(widths) > 0 && slices.Max(widths) <= widest &&
		s.Layers > 0 && s.Layers <= mostLayers && s.Treebanks <= 1<<16 &&
		s.VectorDim >= 0 && s.VectorDim <= vectors.MaxDim && (s.Words || !s.spells() && s.VectorDim == 0)
}

// Save writes all that the learner needs to continue.
func (l *Learner) Save(e *modelfile.Encoder) {
	e.Int(l.Steps)
	for _, m := range l.state() {
		e.Floats(download(l.pass.Device, m))
	}
}

// Restore takes a new learner to where one with the same course was saved.
func (l *Learner) Restore(d *modelfile.Decoder) {
	steps := d.IntIn(0, 1<<31-1)
	for _, m := range l.state() {
		if values := d.Floats(); d.Require(len(values) == m.Cols, "the checkpoint is of another network") {
			l.pass.Device.Write(m, values)
		}
	}
	for ; l.Steps < steps; l.Steps++ {
		for _, number := range l.deck.deal(l.pass.rates.BatchWords) {
			l.Words += int(l.deck.corpus.sentences[number].length) - 1
		}
	}
}
