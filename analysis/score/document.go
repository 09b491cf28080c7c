package score

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/parsetune/parsetune/analysis/conllu"
	"github.com/parsetune/parsetune/analysis/fault"
)

const (
	root       = -1
	unattached = -2
	unaligned  = -3
)

// span is a stretch of a document's text, in bytes.
type span struct{ start, end int }

// document lays a file's sentences end to end over their text, with all spaces removed.
type document struct {
	file      *conllu.File
	text      []byte
	tokens    []span
	sentences []span
	words     []placedWord
}

type placedWord struct {
	*conllu.Word
	span          // its token's
	head      int // an index into the document's words, root or unattached
	sentence  int32
	multiword bool
}

func newDocument(file *conllu.File) *document {
	words := conllu.CountWords(file.Sentences)
	d := &document{file: file, words: make([]placedWord, 0, words), tokens: make([]span, 0, words)}
	for i := range file.Sentences {
		start, first := len(d.text), len(d.words)
		for token := range file.Sentences[i].Tokens() {
			place := span{start: len(d.text)}
			d.text = append(d.text, spaceless(token.Form)...)
			place.end = len(d.text)
			d.tokens = append(d.tokens, place)
			for j := range token.Words {
				word := &token.Words[j]
				d.words = append(d.words, placedWord{word, place, headIndex(word.Head, first), int32(i), len(token.Words) > 1})
			}
		}
		d.sentences = append(d.sentences, span{start, len(d.text)})
	}
	return d
}

func headIndex(head, firstWord int) int {
	switch head {
	case 0:
		return root
	case conllu.NoHead:
		return unattached
	}
	return firstWord + head - 1
}

// spaceless decomposes, so that a token boundary before a combining mark leaves the text the same.
func spaceless(form string) string {
	if !strings.ContainsFunc(form, func(r rune) bool { return r == ' ' || r >= utf8.RuneSelf }) {
		return form
	}
	return norm.NFD.String(strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) {
			return -1
		}
		return r
	}, form))
}

// checkSameText refuses output that was made from another text.
func checkSameText(gold, system *document) error {
	at := 0
	for at < len(gold.text) && at < len(system.text) && gold.text[at] == system.text[at] {
		at++
	}
	if at == len(gold.text) && at == len(system.text) {
		return nil
	}
	goldLine, goldText := gold.describe(at)
	systemLine, systemText := system.describe(at)
	return &fault.Error{
		File: system.file.Path, Line: systemLine,
		Cause:  fmt.Sprintf("the texts differ: this file has %s where %s:%d has %s", systemText, gold.file.Path, goldLine, goldText),
		Remedy: "score a parse of the gold file's own text, whole and in order",
	}
}

// describe gives the line of the sentence at a place in the text, and the words from there on.
func (d *document) describe(at int) (line int, words string) {
	i := slices.IndexFunc(d.words, func(w placedWord) bool { return w.end > at })
	if i < 0 {
		return d.file.Sentences[len(d.file.Sentences)-1].Line, "no more sentences"
	}
	var forms []string
	for _, word := range d.words[i:min(i+5, len(d.words))] {
		forms = append(forms, word.Form)
	}
	return d.file.Sentences[d.words[i].sentence].Line, conllu.Quote(strings.Join(forms, " "))
}
