// Package system holds MaltParser's seven transition systems, each with its static oracle.
package system

import "math/bits"

// Move is a transition without its label. Models store these numbers.
type Move uint8

// The moves, in the order in which a parser falls back on them.
const (
	Shift Move = iota
	NoArc
	Reduce
	RightArc
	LeftArc
	Swap
	MoveCount
)

// IsArc reports whether the move takes a label.
func (m Move) IsArc() bool { return m == LeftArc || m == RightArc }

// Moves is a set of moves.
type Moves uint8

// Has reports whether move is in the set.
func (m Moves) Has(move Move) bool { return m&(1<<move) != 0 }

// First returns the lowest move of a set that is not empty.
func (m Moves) First() Move { return Move(bits.TrailingZeros8(uint8(m))) }

func (m Move) onlyIf(legal bool) Moves {
	if legal {
		return 1 << m
	}
	return 0
}

// The algorithms, under MaltParser's names.
const (
	NivreEager    = "nivreeager"
	NivreStandard = "nivrestandard"
	CovProj       = "covproj"
	CovNonProj    = "covnonproj"
	StackProj     = "stackproj"
	StackEager    = "stackeager"
	StackLazy     = "stacklazy"
)

// Algorithms lists them, MaltParser's default first.
func Algorithms() []string {
	return []string{NivreEager, NivreStandard, CovProj, CovNonProj, StackProj, StackEager, StackLazy}
}

// Family is a group of algorithms that share their data structures.
type Family int

// The families.
const (
	Nivre Family = iota
	Covington
	Stack
)

// FamilyOf gives an algorithm's family.
func FamilyOf(algorithm string) Family {
	switch algorithm {
	case NivreEager, NivreStandard:
		return Nivre
	case CovProj, CovNonProj:
		return Covington
	default:
		return Stack
	}
}

// Swaps reports whether an algorithm reorders words.
func Swaps(algorithm string) bool { return algorithm == StackEager || algorithm == StackLazy }

// Projective reports whether an algorithm builds no crossing arcs.
func Projective(algorithm string) bool { return algorithm != CovNonProj && !Swaps(algorithm) }

// Options choose a system.
type Options struct {
	Algorithm   string
	AllowRoot   bool // Nivre, Covington: arcs from the root are predicted, not left over
	AllowReduce bool // arc-eager: a headless word may leave the stack
	AllowShift  bool // Covington: the search for a word's arcs may end early

	// These two constrain parsing only, and must be off when following an oracle.
	EnforceTree bool // arc-eager: headless words return to the buffer when the input ends
	SingleRoot  bool // moves that can only lead to a second root are illegal
}

// System is a transition system. Any sequence of legal moves ends, and leaves a forest.
type System interface {
	// Advance takes the forced steps and returns the legal moves, or none when the parse has ended.
	Advance(c *Config) Moves
	// Pair returns the two words that an arc would join.
	Pair(c *Config) (left, right int32)
	// Apply makes a move. Moves that build no arc ignore label.
	Apply(c *Config, move Move, label int32)
	// Oracle picks the move that leads to gold, or as near to it as the system can come.
	Oracle(c *Config, gold *Gold) Move
}

// New returns the system for one of Algorithms.
func New(o Options) System {
	switch {
	case o.Algorithm == NivreEager:
		return &arcEager{o}
	case o.Algorithm == NivreStandard:
		return &arcStandard{o}
	case FamilyOf(o.Algorithm) == Covington:
		return &covington{Options: o, projective: o.Algorithm == CovProj}
	default:
		return &stack{Options: o, swaps: Swaps(o.Algorithm), lazy: o.Algorithm == StackLazy}
	}
}
