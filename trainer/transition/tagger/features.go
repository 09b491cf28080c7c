package tagger

import (
	"strings"
	"unicode"

	"github.com/parsetune/parsetune/analysis/conllu"
	"github.com/parsetune/parsetune/trainer/transition/feature"
	"github.com/parsetune/parsetune/trainer/transition/linear"
)

// spelling is what the features read from one word.
type spelling struct {
	lower, shape uint64
	suffixes     [5]uint64
	prefixes     [3]uint64
}

// padding is how many empty words surround a sentence's spellings and tags.
const padding = 2

func spell(spellings []spelling, words []conllu.Word) []spelling {
	spellings = append(spellings[:0], make([]spelling, padding)...)
	for i := range words {
		form := conllu.Canonical(words[i].Form)
		lower := strings.ToLower(form)
		s := spelling{lower: linear.Hash(lower), shape: shapeOf(form)}
		for n := range s.suffixes {
			s.suffixes[n] = linear.Hash(feature.Suffix(lower, n+1))
		}
		for n := range s.prefixes {
			s.prefixes[n] = linear.Hash(feature.Prefix(lower, n+1))
		}
		spellings = append(spellings, s)
	}
	return append(spellings, make([]spelling, padding)...)
}

// shapeOf stands for the kinds of character in a word, run by run.
func shapeOf(form string) (shape uint64) {
	var last rune
	for _, kind := range form {
		switch {
		case unicode.IsUpper(kind):
			kind = 'A'
		case unicode.IsLetter(kind) || unicode.IsMark(kind):
			kind = 'a'
		case unicode.IsDigit(kind):
			kind = '0'
		}
		if kind != last {
			shape, last = linear.Join(shape, uint64(kind)<<1), kind
		}
	}
	return shape
}

// history is the tags given to the words before.
type history struct{ coarse, earlierCoarse, whole uint64 }

func (h history) after(tags *tagset, t int) history {
	return history{coarse: tags.coarse[t], earlierCoarse: h.coarse, whole: tags.whole[t]}
}

// identityKeys is how many of a word's keys, at the front, name the word itself.
const identityKeys = 3

// keysAt lists the features of word i. Models store these keys, so the list may only grow at its end.
func keysAt(keys []uint64, spellings []spelling, i int, h history) []uint64 {
	around := spellings[i:][:2*padding+1]
	before, word, after := &around[1], &around[2], &around[3]
	pair := linear.Join
	keys = append(keys[:0],
		word.lower, pair(word.lower, h.coarse), pair(word.lower, after.lower),
		0, pair(word.shape, before.shape), word.shape, after.shape,
		word.suffixes[0], word.suffixes[1], word.suffixes[2], word.suffixes[3], word.suffixes[4],
		word.prefixes[0], word.prefixes[1], word.prefixes[2],
		before.lower, after.lower, around[0].lower, around[4].lower,
		before.suffixes[2], after.suffixes[0], after.suffixes[1], after.suffixes[2],
		h.coarse, pair(h.coarse, h.earlierCoarse), h.whole, pair(word.suffixes[1], h.coarse), pair(word.suffixes[1], word.shape),
	)
	for template, value := range keys {
		keys[template] = pair(value, uint64(template+1)<<40)
	}
	return keys
}
