// Package conllu reads and writes treebanks in the CoNLL-U and CoNLL-X formats.
package conllu

import "golang.org/x/text/unicode/norm"

const (
	// Blank is the value of a column that nobody has filled.
	Blank = "_"
	// NoHead is the Head of a word that has not been attached.
	NoHead = -1
)

// Word is a line with an integer ID. Its strings are the file's own bytes; compare them through Canonical.
type Word struct {
	Form, Lemma, UPOS, XPOS, Feats string
	Head                           int // 0 is the root, 1 the first word
	Deprel, Deps, Misc             string
}

// Multiword is a token that spans the words First to Last, counted from 1.
type Multiword struct {
	First, Last       int
	Form, Feats, Misc string
}

// Sentence is one block of a treebank.
type Sentence struct {
	Comments   []string // whole lines, with their "#"
	Words      []Word
	Multiwords []Multiword
	EmptyNodes int // counted, not kept
	Line       int // where the block starts in its file
}

// HasTree reports whether every word has a head.
func (s *Sentence) HasTree() bool {
	for i := range s.Words {
		if s.Words[i].Head == NoHead {
			return false
		}
	}
	return len(s.Words) > 0
}

// HasTags reports whether any word has a tag of either kind.
func (s *Sentence) HasTags() bool {
	for i := range s.Words {
		if IsFilled(s.Words[i].UPOS) || IsFilled(s.Words[i].XPOS) {
			return true
		}
	}
	return false
}

// IsFilled reports whether a column has a value.
func IsFilled(value string) bool { return value != "" && value != Blank }

// CountWords sums the lengths of sentences.
func CountWords(sentences []Sentence) (words int) {
	for i := range sentences {
		words += len(sentences[i].Words)
	}
	return words
}

// Canonical gives one spelling (NFC) to strings that look the same.
func Canonical(s string) string { return norm.NFC.String(s) }
