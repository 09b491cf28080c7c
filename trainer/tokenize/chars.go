package tokenize

import (
	"unicode"
	"unicode/utf8"

	"github.com/parsetune/parsetune/analysis/conllu"
)

// class is a kind of character. The letters and digits come first.
type class uint8

const (
	lower class = iota
	upper
	caseless
	digit
	han
	hiragana
	katakana
	unspaced // a letter of another script that puts no spaces between words
	punctuation
	symbol
	edge // beyond the text
	classCount
)

const (
	maxCharBytes    = 64
	zeroWidthJoiner = '\u200d'
)

var unspacedScripts = []*unicode.RangeTable{unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Tibetan, unicode.Yi}

// char is a character as a reader sees it: a base with its combining marks. No token ends inside one.
type char struct {
	start, end int    // in the text
	key        uint64 // the same for both cases, and whether composed or not
	base       rune   // in lower case
	class      class
	spaced     bool // white space comes before it
}

var beyond = char{class: edge, spaced: true}

// passage is running text, with each run of white space made one space.
type passage struct {
	text    []byte
	chars   []char
	pending bool // white space has come since the last character
	joining bool
}

func (p *passage) at(i int) *char {
	if i < 0 || i >= len(p.chars) {
		return &beyond
	}
	return &p.chars[i]
}

func (p *passage) form(s span) string {
	return string(p.text[p.chars[s.start].start:p.chars[s.end-1].end])
}

func (p *passage) add(r rune) {
	if unicode.IsSpace(r) || unicode.IsControl(r) {
		p.pending = true
		return
	}
	if r == '\uFEFF' {
		return
	}
	joins := p.joining && unicode.IsSymbol(r) || continuesChar(r)
	p.joining = r == zeroWidthJoiner
	if last := p.at(len(p.chars) - 1); joins && !p.pending && last != &beyond && last.end-last.start < maxCharBytes {
		p.text = utf8.AppendRune(p.text, r)
		last.end = len(p.text)
		last.identify(conllu.Canonical(string(p.text[last.start:])))
		return
	}
	if p.pending {
		p.text = append(p.text, ' ')
	}
	c := char{start: len(p.text), base: unicode.ToLower(r), class: classOf(r), spaced: p.pending || len(p.chars) == 0}
	p.text = utf8.AppendRune(p.text, r)
	c.end, c.key = len(p.text), uint64(c.base)
	p.chars, p.pending = append(p.chars, c), false
}

func (p *passage) addText(text string) {
	for _, r := range text {
		p.add(r)
	}
}

// drop forgets the first n characters.
func (p *passage) drop(n int) {
	offset := p.chars[n].start
	p.text, p.chars = append(p.text[:0], p.text[offset:]...), append(p.chars[:0], p.chars[n:]...)
	for i := range p.chars {
		p.chars[i].start -= offset
		p.chars[i].end -= offset
	}
}

func (c *char) identify(composed string) {
	for i, r := range composed {
		if r = unicode.ToLower(r); i == 0 {
			c.base, c.key = r, uint64(r)
		} else {
			c.key = mix(c.key, uint64(r))
		}
	}
}

func continuesChar(r rune) bool {
	const firstMark, hangulVowels, hangulEnd, firstSkinTone, lastSkinTone = 0xad, 0x1160, 0x11ff, 0x1f3fb, 0x1f3ff
	return r >= firstMark && (unicode.IsMark(r) || unicode.Is(unicode.Cf, r) ||
		r >= hangulVowels && r <= hangulEnd || r >= firstSkinTone && r <= lastSkinTone)
}

func classOf(r rune) class {
	switch {
	case unicode.IsLower(r):
		return lower
	case unicode.IsUpper(r):
		return upper
	case unicode.IsDigit(r):
		return digit
	case unicode.IsPunct(r):
		return punctuation
	case unicode.Is(unicode.Han, r):
		return han
	case !unicode.IsLetter(r):
		return symbol
	case unicode.Is(unicode.Hiragana, r):
		return hiragana
	case unicode.Is(unicode.Katakana, r) || r == 'ー':
		return katakana
	case unicode.In(r, unspacedScripts...):
		return unspaced
	}
	return caseless
}

func (c class) isUnspaced() bool { return c >= han && c <= unspaced }

// shape is the class, except that each punctuation mark is its own.
func (c *char) shape() uint64 {
	if c.class == punctuation {
		return mix(c.key, c.spacing())
	}
	return uint64(c.class)<<1 | c.spacing()
}

func (c *char) spacing() uint64 { return flag(c.spaced) }

// span is a stretch of characters.
type span struct{ start, end int }

// key identifies a span's text, whatever its case and inner spaces.
func (p *passage) key(s span) (key uint64) {
	for i := s.start; i < s.end; i++ {
		key = mix(key, p.at(i).key)
	}
	return key
}

// shape is like "Xx" for a name, or "d.d" for a decimal.
func (p *passage) shape(s span) uint64 {
	shape, previous := flag(s.end-s.start == 1), edge
	for i := s.start; i < s.end; i++ {
		if c := p.at(i); c.class == punctuation {
			shape, previous = mix(shape, c.key), edge
		} else if c.class != previous {
			shape, previous = mix(shape, uint64(c.class)), c.class
		}
	}
	return shape
}

// mix hashes two values into one. Stored models depend on it.
func mix(a, b uint64) uint64 {
	h := (a*0x9e3779b97f4a7c15 + b + 1) * 0xd6e8feb86659fd93
	return h ^ h>>32
}

func flag(holds bool) uint64 {
	if holds {
		return 1
	}
	return 0
}
