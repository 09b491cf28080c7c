package tokenize

import "math/bits"

// fact is something that the lexicon counts about a string.
type fact uint64

const (
	isToken fact = iota + 1
	isWord       // inside a multiword token too
	isUnit
	startsToken
	joinedPair // two units that a token spans
	splitPair
	joinsNext // a unit that its token continues after
	joinsPrevious
	inLowerCase
	capitalInside // capitalised, though not first in its sentence
	opensSentence
	closesSentence
	expandsBy // with a rule
)

// lexicon counts facts by their hashes.
type lexicon map[int32]int32

func (l lexicon) add(f fact, key uint64, n int32) {
	slot := int32(mix(uint64(f), key))
	if l[slot] += n; l[slot] == 0 {
		delete(l, slot)
	}
}

func (l lexicon) count(f fact, key uint64) int32 { return l[int32(mix(uint64(f), key))] }

// level is a count as a feature: 0, 1, 2-3, 4-15, or more.
func (l lexicon) level(f fact, key uint64) uint64 { return level(l.count(f, key)) }

func level(n int32) uint64 { return []uint64{0, 1, 2, 3, 3, 4}[min(bits.Len32(uint32(n)), 5)] }

// share is a ratio as a feature: no evidence, never, always, or a quarter between.
func share(part, whole int32) uint64 {
	switch {
	case whole <= 0:
		return 0
	case part <= 0:
		return 1 + flag(whole > 3)
	case part >= whole:
		return 3 + flag(whole > 3)
	}
	return 5 + 4*uint64(part)/uint64(whole)
}
