// Package neural is the tagger and biaffine parser of Dozat, Qi and Manning (2017), with our additions.
// It is written once, over tensor.Device.
package neural

import (
	"github.com/parsetune/parsetune/analysis/conllu"
	"github.com/parsetune/parsetune/trainer/settings"
)

// column is an annotation that a network may read or predict.
type column int

const (
	upos column = iota
	xpos
	feats
	lemmas
	columns
)

func (c column) of(w *conllu.Word) *string {
	return [columns]*string{&w.UPOS, &w.XPOS, &w.Feats, &w.Lemma}[c]
}

// shape is what a network is made of. It is stored in model files, so its JSON names are fixed.
type shape struct {
	Layers     int    `json:"layers"`
	Hidden     int    `json:"hidden"`
	Residual   bool   `json:"residual"`
	Words      bool   `json:"words"` // false when delexicalised
	WordDim    int    `json:"word_dim"`
	SumWords   bool   `json:"sum_words"`
	VectorDim  int    `json:"vector_dim"` // 0 without pretrained vectors
	CharModel  string `json:"char_model"`
	CharDim    int    `json:"char_dim"`
	CharHidden int    `json:"char_hidden"`
	CharCase   bool   `json:"char_case"`
	Treebanks  int    `json:"treebanks"` // above 1, each has an embedding

	Parses     bool `json:"parses"`
	ArcDim     int  `json:"arc_dim"`
	LabelDim   int  `json:"label_dim"`
	Biaffine   bool `json:"biaffine"`
	Distance   bool `json:"distance"`
	Projective bool `json:"projective"`
	SingleRoot bool `json:"single_root"`
}

// role is what a network reads and predicts, before the data shows which columns are filled.
type role struct {
	shape
	reads, predicts []column
}

func newShape(n *settings.Neural) shape {
	return shape{
		Layers: n.Layers, Hidden: n.Hidden, Residual: n.Residual,
		Words: true, WordDim: n.WordDim, SumWords: n.WordJoin == settings.JoinSum,
		CharModel: n.CharModel, CharDim: n.CharDim, CharHidden: n.CharHidden, CharCase: n.CharCase,
		ArcDim: n.ArcDim, LabelDim: n.LabelDim, Biaffine: n.LabelScorer == settings.LabelBiaffine,
		Distance: n.Distance, Projective: n.Decoder == settings.DecoderEisner,
	}
}

// roles gives the networks that the settings ask for. The tagger is nil unless one is trained apart.
func roles(s *settings.Settings, delexicalised bool) (tagger *role, parser role) {
	n, given := &s.Neural, s.Tags == settings.TagsGiven
	parser.shape = newShape(n)
	parser.Parses = true
	everything := []column{upos, xpos, feats, lemmas}
	switch {
	case delexicalised:
		parser.Words, parser.CharModel, parser.reads = false, settings.CharNone, []column{upos}
		if given && n.Tagging == settings.TaggingJoint {
			parser.reads = append(parser.reads, feats)
		}
	case n.Tagging == settings.TaggingPipeline:
		parser.reads = []column{upos, xpos}
	case n.Tagging == settings.TaggingJoint && given:
		parser.reads = everything
	case n.Tagging == settings.TaggingJoint:
		parser.predicts = everything
	}
	if given || parser.reads == nil {
		return nil, parser
	}
	// Section 3 of the paper: the tagger is two layers deep, and its characters are cased.
	tagger = &role{shape: newShape(n), predicts: []column{upos, xpos}}
	tagger.Layers, tagger.CharCase = min(2, n.Layers), true
	return tagger, parser
}

func (s *shape) spells() bool { return s.CharModel != settings.CharNone }
