package tokenize

import (
	"math/rand/v2"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"

	"github.com/parsetune/parsetune/analysis/conllu"
)

// corpus is a treebank laid out as one passage of running text, with its true divisions.
type corpus struct {
	passage
	spans     []span // of each token
	tokens    []token
	gold      []conllu.Token
	ruleKeys  []uint64 // of the rule that expands each token, or 0
	sentences []span   // of tokens
	guessed   bool     // the treebank does not say how its text was spaced
}

func newCorpus(sentences []conllu.Sentence, seed uint64) *corpus {
	c := &corpus{}
	for i := range sentences {
		first := len(c.gold)
		c.gold = slices.AppendSeq(c.gold, sentences[i].Tokens())
		if text, ok := sentences[i].Comment("text"); ok {
			spaceAsIn(text, c.gold[first:])
		}
		c.sentences = append(c.sentences, span{first, len(c.gold)})
	}
	c.guessed = !recordsSpacing(c.gold)
	random := rand.New(rand.NewPCG(seed, 1))
	gold, bounds := c.gold, c.sentences
	c.gold, c.sentences = nil, nil
	for _, s := range bounds {
		if c.guessed {
			guessSpacing(gold[s.start:s.end])
		}
		c.addSentence(gold[s.start:s.end], random)
	}
	return c
}

func (c *corpus) addSentence(tokens []conllu.Token, random *rand.Rand) {
	first := len(c.tokens)
	for _, gold := range tokens {
		start := len(c.chars)
		c.addText(gold.Form)
		if s := (span{start, len(c.chars)}); s.end > start {
			c.spans, c.tokens, c.gold = append(c.spans, s), append(c.tokens, c.token(s)), append(c.gold, gold)
		}
		c.pending = c.pending || gold.SpaceAfter
	}
	if len(c.tokens) == first {
		return
	}
	c.sentences = append(c.sentences, span{first, len(c.tokens)})
	// Treebanks seldom record what came between sentences, and East Asian text may or may not have a space there.
	c.pending = !isWide(c.at(len(c.chars)-1).base) || random.IntN(2) == 0
}

func isWide(r rune) bool {
	kind := width.LookupRune(r).Kind()
	return (kind == width.EastAsianWide || kind == width.EastAsianFullwidth) && !unicode.Is(unicode.Hangul, r)
}

// spaceAsIn takes the spacing from the sentence's text, if the tokens spell it.
func spaceAsIn(text string, tokens []conllu.Token) {
	spaces := make([]bool, len(tokens))
	for i := range tokens {
		rest, ok := strings.CutPrefix(text, tokens[i].Form)
		if !ok {
			return
		}
		text = strings.TrimLeftFunc(rest, unicode.IsSpace)
		spaces[i] = len(text) < len(rest)
	}
	for i := range tokens[:len(tokens)-1] {
		tokens[i].SpaceAfter = spaces[i]
	}
}

// recordsSpacing is false where hardly any token touches another, though some should.
func recordsSpacing(tokens []conllu.Token) bool {
	var expected, found int
	for i := 1; i < len(tokens); i++ {
		if touches(tokens[i-1].Form, tokens[i].Form) {
			expected++
			found += int(flag(!tokens[i-1].SpaceAfter))
		}
	}
	return 20*found >= expected
}

// touches follows the commonest conventions of print.
func touches(left, right string) bool {
	last, _ := utf8.DecodeLastRuneInString(left)
	first, size := utf8.DecodeRuneInString(right)
	closes := unicode.In(first, unicode.Terminal_Punctuation, unicode.Pe) && (size == len(right) || unicode.IsPunct(rune(right[len(right)-1])))
	return closes || unicode.Is(unicode.Ps, last) || isWide(last) || isWide(first) || classOf(last) == unspaced && classOf(first) == unspaced
}

func guessSpacing(tokens []conllu.Token) {
	quoted := false
	for i := range tokens {
		tokens[i].SpaceAfter = i+1 == len(tokens) || !touches(tokens[i].Form, tokens[i+1].Form)
		if r, size := utf8.DecodeRuneInString(tokens[i].Form); size == len(tokens[i].Form) && unicode.Is(unicode.Quotation_Mark, r) {
			if quoted = !quoted; quoted {
				tokens[i].SpaceAfter = false
			} else {
				tokens[i-1].SpaceAfter = false
			}
		}
	}
}
