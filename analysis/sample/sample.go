// Package sample is a small synthetic treebank for demonstrations and tests. Its language is invented, and its
// sentences and trees come from a seeded grammar, so scores on it say nothing about any real language.
package sample

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/parsetune/parsetune/analysis/conllu"
)

const longestSentence = 32

// Train gives about 6,000 words. Every call makes a fresh copy of the same sentences.
func Train() []conllu.Sentence { return generate("train", 1, 6000) }

// Dev gives about 2,500 words.
func Dev() []conllu.Sentence { return generate("dev", 2, 2500) }

// Test gives about 2,500 words.
func Test() []conllu.Sentence { return generate("test", 3, 2500) }

func generate(part string, seed uint64, words int) (sentences []conllu.Sentence) {
	g := grammar{lexicon: newLexicon(), dice: dice{rand.New(rand.NewPCG(seed, 0))}}
	for words > 0 {
		nodes := g.sentence()
		if len(nodes) < 5 || len(nodes) > longestSentence {
			continue
		}
		s := spell(nodes)
		s.Comments = []string{fmt.Sprintf("# sent_id = synthetic-%s-%d", part, len(sentences)+1), "# text = " + s.Text()}
		sentences = append(sentences, s)
		words -= len(nodes)
	}
	return sentences
}

// spell numbers the words, and fuses a preposition with the article after it.
func spell(nodes phrase) conllu.Sentence {
	var s conllu.Sentence
	for i, n := range nodes {
		word := n.Word
		word.Head, word.Deps, word.Misc = slices.Index(nodes, n.head)+1, conllu.Blank, conllu.Blank
		if i == 0 {
			word.Form = capitalise(word.Form)
		}
		if i+1 < len(nodes) && nodes[i+1].UPOS == "PUNCT" {
			word.Misc = conllu.NoSpaceAfter
		}
		if i+2 < len(nodes) && n.UPOS == "ADP" && len(n.Form) == 2 && nodes[i+1].Lemma == article {
			s.Multiwords = append(s.Multiwords, conllu.Multiword{
				First: i + 1, Last: i + 2, Form: word.Form + nodes[i+1].Form[1:], Feats: conllu.Blank, Misc: conllu.Blank,
			})
		}
		s.Words = append(s.Words, word)
	}
	return s
}

func capitalise(form string) string {
	_, size := utf8.DecodeRuneInString(form)
	return strings.ToUpper(form[:size]) + form[size:]
}

type dice struct{ *rand.Rand }

func (d dice) chance(percent int) bool { return d.IntN(100) < percent }

// zipf picks a rank below n with a chance that falls as 1/rank. Integers keep it the same on every processor.
func (d dice) zipf(n int) int {
	for {
		if rank := d.IntN(n); d.IntN(rank+2) < 2 {
			return rank
		}
	}
}

func (d dice) pick(choices ...string) string { return choices[d.IntN(len(choices))] }
