package tokenize

import (
	"bytes"
	"slices"
	"strings"
)

const (
	maxUnitChars  = 16
	maxTokenBytes = 1000
)

// habit is what a treebank does between two classes of character. Most pairs need no classifier, which keeps segmenting fast.
type habit uint8

const (
	joins habit = iota
	splits
	varies
	rarelySplits // the classifier is asked only about the pairs of characters that have been seen split
	habitCount
)

const junctionCount = 2 * int(classCount) * int(classCount)

func junction(left, right *char) int {
	return 2*(int(left.class)*int(classCount)+int(right.class)) + int(right.spacing())
}

// usualHabit is for a junction that the treebank does not show.
func usualHabit(junction int) habit {
	left, right, spaced := class(junction/2/int(classCount)), class(junction/2%int(classCount)), junction%2 == 1
	if spaced || left > digit || right > digit {
		return splits
	}
	return joins
}

// settled decides without the classifier, where it can, whether the token that began at start ends before character i.
func (m *Model) settled(p *passage, start, i int) (ends, certain bool) {
	left, right := &p.chars[i-1], &p.chars[i]
	if right.end-p.chars[start].start > maxTokenBytes {
		return true, true
	}
	if !right.spaced && p.continuesAddress(start, i) {
		return false, true
	}
	switch m.habits[junction(left, right)] {
	case joins:
		return false, true
	case splits:
		return true, true
	case rarelySplits:
		return false, !m.splitPairs[pairKey(left, right)]
	}
	return false, false
}

func pairKey(left, right *char) int32 { return int32(mix(left.key, right.key)) }

// continuesAddress keeps a web address whole, but for the punctuation after it. Few treebanks have enough of them to learn from.
func (p *passage) continuesAddress(start, i int) bool {
	if first := p.chars[start].base; first != 'h' && first != 'w' {
		return false
	}
	text := p.text[p.chars[start].start:]
	if !slices.ContainsFunc([]string{"http://", "https://", "www."}, func(prefix string) bool { return bytes.HasPrefix(text, []byte(prefix)) }) {
		return false
	}
	for at := i; at < i+maxUnitChars; at++ {
		if c := p.at(at); c.spaced || c.class > digit && c.base > '~' {
			return false
		} else if !strings.ContainsRune(`.,;:!?'")]>`, c.base) {
			return true
		}
	}
	return false
}

// A unit is a run of letters or of digits, or any other single character: in Vietnamese a syllable, in Chinese a character.
func sameUnit(left, right *char) bool {
	return !right.spaced && left.class <= digit && right.class <= digit && (left.class == digit) == (right.class == digit)
}

func (p *passage) unitFrom(start int) span {
	end := start + 1
	for end-start < maxUnitChars && sameUnit(p.at(end-1), p.at(end)) {
		end++
	}
	return span{start, end}
}

func (p *passage) unitUpTo(end int) span {
	start := end - 1
	for end-start < maxUnitChars && sameUnit(p.at(start-1), p.at(start)) {
		start--
	}
	return span{start, end}
}

// unitWindow is the three units on each side of a place.
type unitWindow struct {
	spans        [6]span
	keys, shapes [6]uint64
}

func (p *passage) unitsAround(i int) (w unitWindow) {
	for n, before, after := 0, i, i; n < 3; n++ {
		w.spans[2-n], w.spans[3+n] = p.unitUpTo(before), p.unitFrom(after)
		before, after = w.spans[2-n].start, w.spans[3+n].end
	}
	for n, s := range w.spans {
		w.keys[n], w.shapes[n] = p.key(s), mix(p.shape(s), p.at(s.start).spacing())
	}
	return w
}

// tokenFeatures describes the place before character i, in a token that began at start.
func (m *Model) tokenFeatures(f *features, p *passage, start, i int) {
	f.start(tokenEnd + decision(p.chars[i].spacing()))
	w := p.unitsAround(i)
	k, s := &w.keys, &w.shapes
	left, right := p.at(i-1), p.at(i)
	f.add()
	f.add(left.shape(), right.shape())
	f.add(left.key, right.key)
	f.add(p.at(i-2).key, left.key, right.shape())
	f.add(left.shape(), right.key, p.at(i+1).key)
	for n := 1; n < 5; n++ {
		f.add(k[n])
		f.add(k[n], k[n+1])
		f.add(s[n-1], s[n], s[n+1])
	}
	f.add(k[1], k[2], k[3])
	f.add(k[2], k[3], k[4])
	f.add(s[2], s[3])
	f.add(s[1], s[2], s[3], s[4])
	f.add(k[2], s[3], s[4])
	f.add(s[1], s[2], k[3])
	f.add(s[2], s[3], uint64(min(w.spans[2].end-w.spans[2].start, 5)), s[4])
	f.add(s[2], s[3], uint64(min(w.spans[4].end-w.spans[4].start, 5)), s[4])
	f.add(s[2], s[3], uint64(min(w.spans[3].end-w.spans[3].start, 5)))
	m.lexicalFeatures(f, p, span{start, i}, &w)
}

// lexicalFeatures weighs the known words that would end here or start here against those that would span the place.
func (m *Model) lexicalFeatures(f *features, p *passage, token span, w *unitWindow) {
	l, k, s := m.lexicon, &w.keys, &w.shapes
	known := func(start, lastUnit int) uint64 { return l.level(isToken, p.key(span{start, w.spans[lastUnit].end})) }
	pair := func(n int) uint64 {
		joined := l.count(joinedPair, mix(k[n], k[n+1]))
		return share(joined, joined+l.count(splitPair, mix(k[n], k[n+1])))
	}
	tendency := func(joining fact, n int) uint64 {
		return share(l.count(joining, k[n]), l.count(isUnit, k[n]))
	}
	units := uint64(1)
	for units < 4 && w.spans[3-units].start > token.start {
		units++
	}
	sofar, longer, longest := known(token.start, 2), known(token.start, 3), known(token.start, 4)
	next, next2, next3 := known(token.end, 3), known(token.end, 4), known(token.end, 5)
	prefix := l.level(startsToken, p.key(span{token.start, w.spans[3].end}))
	leftJoins, rightJoins := tendency(joinsNext, 2), tendency(joinsPrevious, 3)
	kind := mix(p.at(token.end-1).shape()|1, p.at(token.end).shape())
	f.add(p.key(token))
	f.add(p.key(token), k[3])
	f.add(p.shape(token), s[3], s[4])
	f.add(kind, units)
	f.add(units, k[3])
	f.add(kind, units, sofar, longer)
	f.add(kind, units, prefix, longest)
	f.add(kind, longer, next2, flag(next3 > 0))
	f.add(kind, units, sofar, next)
	f.add(kind, pair(2))
	f.add(pair(2), pair(3))
	f.add(kind, pair(3), units)
	f.add(pair(3), pair(4))
	f.add(kind, leftJoins, units)
	f.add(kind, rightJoins, units)
	f.add(leftJoins, rightJoins)
	f.add(tendency(joinsNext, 3), tendency(joinsPrevious, 4))
	f.add(kind, m.capitalisation(k[4]), s[4])
}

// countUnits records how a token's units hang together, and how its first meets the token before.
func (l lexicon) countUnits(p *passage, token span, n int32) {
	previous := p.key(p.unitUpTo(token.start))
	for at := token.start; at < token.end; {
		unit := p.unitFrom(at)
		unit.end = min(unit.end, token.end)
		key := p.key(unit)
		l.add(isUnit, key, n)
		if at == token.start {
			l.add(splitPair, mix(previous, key), n)
		} else {
			l.add(joinedPair, mix(previous, key), n)
			l.add(joinsNext, previous, n)
			l.add(joinsPrevious, key, n)
			if unit.end < token.end {
				l.add(startsToken, p.key(span{token.start, unit.end}), n)
			}
		}
		at, previous = unit.end, key
	}
}
