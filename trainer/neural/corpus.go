package neural

import (
	"strings"

	"github.com/parsetune/parsetune/analysis/conllu"
)

// A very long word is spelt by its two ends.
const leadingChars, trailingChars = 12, 20

// corpus is sentences as the numbers that one network reads. Each sentence starts with a token for the root.
type corpus struct {
	*Network
	vectors *Vectors

	tokens    []token
	sentences []span
	forms     []form // the first is the root's
	formIDs   map[string]int32
	chars     []int32
	bundles   [][]int32 // the features in each distinct FEATS
	bundleIDs map[string]int32
}

type span struct{ start, length, treebank int32 }

// form is one distinct spelling.
type form struct {
	word, vector int32
	chars        span
}

type token struct {
	form        int32
	inputs      [columns]int32 // for feats, a bundle
	targets     [columns]int32
	head, label int32
}

var rootToken = token{
	inputs:  [columns]int32{upos: rootRow, xpos: rootRow, lemmas: rootRow},
	targets: [columns]int32{noTarget, noTarget, noTarget, noTarget}, head: noTarget, label: noTarget,
}

func newCorpus(n *Network, v *Vectors) *corpus {
	c := &corpus{Network: n, vectors: v, formIDs: map[string]int32{}, bundleIDs: map[string]int32{}}
	c.clear()
	return c
}

func (c *corpus) clear() {
	clear(c.formIDs)
	clear(c.bundleIDs)
	c.tokens, c.sentences = c.tokens[:0], c.sentences[:0]
	c.forms = append(c.forms[:0], form{word: rootRow, vector: noTarget, chars: span{length: 1}})
	c.chars, c.bundles = append(c.chars[:0], rootRow), append(c.bundles[:0], nil)
}

// add encodes what the network reads of s, and returns the tokens of its words.
func (c *corpus) add(s *conllu.Sentence, treebank int) []token {
	start := len(c.tokens)
	c.sentences = append(c.sentences, span{int32(start), int32(len(s.Words) + 1), int32(treebank)})
	c.tokens = append(c.tokens, rootToken)
	for i := range s.Words {
		w, t := &s.Words[i], rootToken
		t.form = c.formID(w.Form)
		for col, known := range c.lexicon.inputs {
			switch col := column(col); {
			case known.size() == 0:
			case col == feats:
				t.inputs[col] = c.bundleID(w.Feats)
			default:
				t.inputs[col] = known.row(col.inputKey(w))
			}
		}
		c.tokens = append(c.tokens, t)
	}
	return c.tokens[start+1:]
}

// addAnnotated encodes sentences with the answers to learn.
func (c *corpus) addAnnotated(sentences []conllu.Sentence, treebank int) {
	var gold answers
	for i := range sentences {
		s := &sentences[i]
		tokens := c.add(s, treebank)
		for col, classes := range c.lexicon.outputs {
			if col := column(col); classes.size() > 0 && (treebank == 0 || col == upos) {
				gold.each(s, col, func(word int, class string) { tokens[word].targets[col] = classes.class(class) })
			}
		}
		for j := range s.Words {
			if w := &s.Words[j]; w.Head != conllu.NoHead {
				tokens[j].head, tokens[j].label = int32(w.Head), c.lexicon.labels.class(conllu.Canonical(w.Deprel))
			}
		}
	}
}

func (c *corpus) formID(text string) int32 {
	if !c.shape.CharCase && c.shape.VectorDim == 0 {
		text = strings.ToLower(text)
	}
	if id, ok := c.formIDs[text]; ok {
		return id
	}
	f := form{word: c.lexicon.words.row(wordKey(text)), vector: noTarget}
	if c.shape.VectorDim > 0 {
		f.vector = c.vectors.find(text)
	}
	start := len(c.chars)
	for _, char := range c.shape.spelling(text) {
		c.chars = append(c.chars, c.lexicon.chars.row(string(char)))
	}
	switch spelt := len(c.chars) - start; {
	case spelt == 0:
		c.chars = append(c.chars, unknownRow)
	case spelt > leadingChars+trailingChars:
		c.chars = append(c.chars[:start+leadingChars], c.chars[len(c.chars)-trailingChars:]...)
	}
	f.chars = span{start: int32(start), length: int32(len(c.chars) - start)}
	c.formIDs[text] = int32(len(c.forms))
	c.forms = append(c.forms, f)
	return c.formIDs[text]
}

func (c *corpus) bundleID(text string) int32 {
	if id, ok := c.bundleIDs[text]; ok {
		return id
	}
	var bundle []int32
	for feature := range strings.SplitSeq(conllu.Canonical(text), "|") {
		if id := c.lexicon.inputs[feats].class(feature); id != noTarget {
			bundle = append(bundle, id)
		}
	}
	c.bundleIDs[text] = int32(len(c.bundles))
	c.bundles = append(c.bundles, bundle)
	return c.bundleIDs[text]
}
