// Package vectors reads pretrained word vectors: word2vec text and binary, GloVe and fastText files, gzipped or not.
package vectors

import (
	"fmt"
	"strings"

	"github.com/parsetune/parsetune/analysis/conllu"
)

// Table is the rows kept from a vector file, in the file's order.
type Table struct {
	Words    []string // distinct, and in NFC
	Dim      int
	Values   []float32 // [len(Words), Dim]
	FileRows int       // how many the file has in all
}

// Index finds the row for a word.
type Index map[string]int

// NewIndex indexes a table's Words.
func NewIndex(words []string) Index {
	index := make(Index, len(words))
	for row, word := range words {
		index[word] = row
	}
	return index
}

// Find tries the form as it is, then in lower case; a space in it may be _ in the file.
func (index Index) Find(form string) (row int, found bool) {
	form = conllu.Canonical(form)
	if row, found = index[form]; found {
		return row, true
	}
	for _, spelling := range otherSpellings(form) {
		if row, found = index[spelling]; found {
			return row, true
		}
	}
	return 0, false
}

func otherSpellings(form string) [3]string {
	joined := strings.ReplaceAll(form, " ", "_")
	return [3]string{joined, strings.ToLower(form), strings.ToLower(joined)}
}

func wantedWords(treebanks [][]conllu.Sentence) map[string]bool {
	wanted := map[string]bool{}
	for form := range countForms(treebanks...) {
		wanted[form] = true
		for _, spelling := range otherSpellings(form) {
			wanted[spelling] = true
		}
	}
	return wanted
}

func countForms(treebanks ...[]conllu.Sentence) map[string]int {
	counts := map[string]int{}
	for _, sentences := range treebanks {
		for i := range sentences {
			for j := range sentences[i].Words {
				counts[conllu.Canonical(sentences[i].Words[j].Form)]++
			}
		}
	}
	return counts
}

// Coverage is how much of a treebank has vectors.
type Coverage struct {
	Words, CoveredWords int
	Forms, CoveredForms int // distinct
}

// Coverage counts the words of sentences that have a row.
func (t *Table) Coverage(sentences []conllu.Sentence) Coverage {
	var c Coverage
	index := NewIndex(t.Words)
	for form, n := range countForms(sentences) {
		c.Words, c.Forms = c.Words+n, c.Forms+1
		if _, found := index.Find(form); found {
			c.CoveredWords, c.CoveredForms = c.CoveredWords+n, c.CoveredForms+1
		}
	}
	return c
}

func (c Coverage) String() string {
	return fmt.Sprintf("the vectors cover %.1f%% of the words and %.1f%% of the distinct forms",
		100*float64(c.CoveredWords)/float64(max(c.Words, 1)), 100*float64(c.CoveredForms)/float64(max(c.Forms, 1)))
}
