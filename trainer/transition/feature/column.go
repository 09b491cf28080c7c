package feature

import (
	"github.com/parsetune/parsetune/analysis/conllu"
)

// Column is an input column, under its CoNLL-X name.
type Column string

// The columns. CoNLL-U calls CPOSTAG and POSTAG UPOS and XPOS.
const (
	Form      Column = "FORM"
	Lemma     Column = "LEMMA"
	CoarseTag Column = "CPOSTAG"
	FineTag   Column = "POSTAG"
	Feats     Column = "FEATS"
)

var columnNames = map[string]Column{
	"FORM": Form, "LEMMA": Lemma, "CPOSTAG": CoarseTag, "POSTAG": FineTag, "FEATS": Feats,
	"UPOSTAG": CoarseTag, "XPOSTAG": FineTag, "UPOS": CoarseTag, "XPOS": FineTag,
}

// Of reads the column from a word.
func (c Column) Of(word *conllu.Word) string {
	switch c {
	case Form:
		return word.Form
	case CoarseTag:
		return word.UPOS
	case FineTag:
		return word.XPOS
	case Lemma:
		return word.Lemma
	default:
		return word.Feats
	}
}

// Columns says what a treebank gives features to work with.
type Columns struct {
	Tag          Column // the tag column that the stock models read
	OtherTag     Column // empty unless the other one is filled, and different
	Lemma, Feats bool
}

// Survey looks at a treebank's columns. As in MaltParser, the tag is the universal one in Universal Dependencies,
// and the fine one elsewhere.
func Survey(sentences []conllu.Sentence) Columns {
	var found Columns
	var coarse, fine, universal int
	differ := false
	for _, sentence := range sentences {
		for i := range sentence.Words {
			word := &sentence.Words[i]
			coarse, fine = coarse+count(word.UPOS != conllu.Blank), fine+count(word.XPOS != conllu.Blank)
			universal += count(conllu.IsUniversalTag(word.UPOS))
			differ = differ || word.UPOS != word.XPOS
			found.Lemma, found.Feats = found.Lemma || word.Lemma != conllu.Blank, found.Feats || word.Feats != conllu.Blank
		}
	}
	found.Tag, found.OtherTag = FineTag, CoarseTag
	if 2*fine <= coarse || 10*universal > 9*coarse {
		found.Tag, found.OtherTag = CoarseTag, FineTag
	}
	if !differ || coarse == 0 || fine == 0 {
		found.OtherTag = ""
	}
	return found
}

func count(holds bool) int {
	if holds {
		return 1
	}
	return 0
}
