package tokenize

import "unicode"

const (
	tokensBehind = 3
	tokensAhead  = 3
	// maxSentenceTokens ends a sentence in text that gives no other sign of one.
	maxSentenceTokens = 400
)

// token is a unit of the text, with what the sentence splitter needs to know of it.
type token struct {
	form        string
	key, shape  uint64
	ending      uint64 // its last two characters
	first, last char
	length      int
}

var noToken = token{first: beyond, last: beyond}

func (p *passage) token(s span) token {
	return token{
		form: p.form(s), key: p.key(s), shape: p.shape(s), ending: p.key(span{max(s.start, s.end-2), s.end}),
		first: p.chars[s.start], last: p.chars[s.end-1], length: s.end - s.start,
	}
}

func tokenAt(tokens []token, i int) *token {
	if i < 0 || i >= len(tokens) {
		return &noToken
	}
	return &tokens[i]
}

// progress is what has happened so far in a sentence.
type progress struct {
	tokens, brackets int
	quoted           bool
}

func (s *progress) advance(t *token) {
	s.tokens++
	switch r := t.first.base; {
	case t.first.class != punctuation:
	case unicode.Is(unicode.Quotation_Mark, r):
		s.quoted = s.quoted != (t.length == 1 || t.last.class == punctuation)
	case unicode.Is(unicode.Ps, r):
		s.brackets++
	case unicode.Is(unicode.Pe, r):
		s.brackets = max(s.brackets-1, 0)
	}
}

func (t *token) isTerminal() bool {
	return t.last.class == punctuation && unicode.Is(unicode.Sentence_Terminal, t.last.base)
}

// endsSentence decides whether a sentence ends before tokens[i].
func (m *Model) endsSentence(f *features, tokens []token, i int, sofar progress) bool {
	last, next := &tokens[i-1], &tokens[i]
	if sofar.tokens >= maxSentenceTokens {
		return true
	}
	// Some treebanks have no punctuation, but the text to be parsed has.
	if m.isUnknownMark(last) && last.isTerminal() {
		return next.first.class != punctuation && next.first.class != lower && (next.first.spaced || next.first.class.isUnspaced())
	}
	if !mayEndSentence(last, next) || !last.isTerminal() && (m.isUnknownMark(last) || m.isUnknownMark(next)) {
		return false
	}
	m.sentenceFeatures(f, tokens, i, sofar)
	return m.weights.score(f.places) > 0
}

func (m *Model) isUnknownMark(t *token) bool {
	return t.first.class == punctuation && t.last.class == punctuation && m.lexicon.count(isUnit, mix(0, t.last.key)) == 0
}

// mayEndSentence is false in the middle of what is written as one word.
func mayEndSentence(last, next *token) bool {
	return next.first.spaced || last.last.class > digit || next.first.class > digit
}

func (m *Model) sentenceFeatures(f *features, tokens []token, i int, sofar progress) {
	f.start(sentenceEnd)
	var k, s [tokensBehind + tokensAhead]uint64
	for n := range k {
		t := tokenAt(tokens, i-tokensBehind+n)
		k[n], s[n] = t.key, mix(t.shape, t.first.spacing())
	}
	l, before, last, next := m.lexicon, tokenAt(tokens, i-2), &tokens[i-1], &tokens[i]
	stop, start := last.last.shape()|1, next.first.shape()
	terminal, length := flag(last.isTerminal()), level(int32(sofar.tokens))
	opens, closes := l.count(opensSentence, k[3]), l.count(closesSentence, k[2])
	f.add()
	f.add(stop)
	f.add(start)
	f.add(terminal, start)
	f.add(stop, start)
	for n := 1; n < 5; n++ {
		f.add(k[n])
		f.add(k[n], k[n+1])
		f.add(s[n-1], s[n], s[n+1])
	}
	f.add(s[2], s[3])
	f.add(s[1], s[2], s[3], s[4])
	f.add(k[2], s[3])
	f.add(stop, k[3], start)
	f.add(stop, before.ending, start)
	f.add(stop, uint64(min(before.length, 5)), s[1], start)
	f.add(last.ending, start)
	f.add(next.ending, start)
	f.add(terminal, start, m.capitalisation(k[3]))
	f.add(stop, start, m.capitalisation(k[4]), s[4])
	f.add(terminal, start, share(opens, l.count(isToken, k[3])))
	f.add(terminal, start, share(closes, l.count(isToken, k[2])))
	f.add(stop, start, l.level(isToken, k[1]))
	f.add(terminal, length)
	f.add(stop, start, length)
	f.add(stop, start, flag(sofar.quoted))
	f.add(terminal, flag(sofar.brackets > 0))
}

// capitalisation tells a name from a word that has a capital only because it opens a sentence.
func (m *Model) capitalisation(key uint64) uint64 {
	capital := m.lexicon.count(capitalInside, key)
	return share(capital, capital+m.lexicon.count(inLowerCase, key))
}

func (l lexicon) countSentence(tokens []token, n int32) {
	l.add(opensSentence, tokens[0].key, n)
	l.add(closesSentence, tokens[len(tokens)-1].key, n)
	for i := range tokens {
		t := &tokens[i]
		l.add(isToken, t.key, n)
		if t.first.class == lower {
			l.add(inLowerCase, t.key, n)
		} else if t.first.class == upper && i > 0 && tokens[i-1].last.class != punctuation {
			l.add(capitalInside, t.key, n)
		}
	}
}
