// Package lift is pseudo-projective parsing (Nivre and Nilsson 2005): crossing arcs are lifted before training, and marks
// in their labels let a parser's output be lowered again.
package lift

import "slices"

// What a lift records in the labels.
const (
	None     = "none" // nothing is lifted; also, covered roots get no special treatment
	Baseline = "baseline"
	Head     = "head" // also, a covered root goes to the head of the covering arc
	Path     = "path"
	HeadPath = "head+path"
)

// What else can be done with a root that lies, with its whole subtree, under another arc.
const (
	Ignore = "ignore"
	Left   = "left"
	Right  = "right"
)

// Markings lists the values of Options.Marking.
func Markings() []string { return []string{None, Baseline, Head, Path, HeadPath} }

// CoveredRoots lists the values of Options.CoveredRoot.
func CoveredRoots() []string { return []string{None, Ignore, Left, Right, Head} }

// Options choose the transformation.
type Options struct{ Marking, CoveredRoot string }

// Label is a relation with its marks. Relations are numbered from 1.
type Label struct {
	Relation     int32
	HeadRelation int32 // of the head that the word was lifted from; 0 if not recorded
	Lifted       bool
	OnPath       bool // another arc was lifted over this one
	Covered      bool // the word belongs at the root
}

// Tree has an entry for each word, after an unused one for the root.
type Tree struct {
	Heads  []int32
	Labels []Label
}

// Raise transforms a gold tree for training.
func (t Tree) Raise(o Options) {
	if o.CoveredRoot != None && o.CoveredRoot != Ignore {
		t.attachCoveredRoots(o.CoveredRoot)
	}
	if o.Marking == None {
		return
	}
	ignored := make([]bool, len(t.Heads))
	if o.CoveredRoot == Ignore {
		for word := int32(1); int(word) < len(t.Heads); word++ {
			ignored[word] = t.Heads[word] == 0 && t.coveringArc(word) != 0
		}
	}
	original := slices.Clone(t.Heads)
	for dep := t.shortestCrossing(original, ignored); dep != 0; dep = t.shortestCrossing(original, ignored) {
		over := t.Heads[dep]
		t.Heads[dep] = t.Heads[over]
		t.Labels[dep].Lifted = o.Marking != Baseline
		if o.Marking == Head || o.Marking == HeadPath {
			t.Labels[dep].HeadRelation = t.Labels[original[dep]].Relation
		}
		if o.Marking == Path || o.Marking == HeadPath {
			t.Labels[over].OnPath = true
		}
	}
}

// shortestCrossing finds the dependent of the non-projective arc that was shortest at first, or 0.
// The arc is non-projective if it spans a word whose head lies outside it, other than a word that its own head dominates.
func (t Tree) shortestCrossing(original []int32, ignored []bool) (found int32) {
	shortest := int32(len(t.Heads))
	for dep := int32(1); int(dep) < len(t.Heads); dep++ {
		length := max(dep-original[dep], original[dep]-dep)
		if length >= shortest {
			continue
		}
		head := t.Heads[dep]
		left, right := min(head, dep), max(head, dep)
		for word := left + 1; word < right; word++ {
			if outside := t.Heads[word] < left || t.Heads[word] > right; outside && !ignored[word] && !t.dominates(head, word) {
				found, shortest = dep, length
				break
			}
		}
	}
	return found
}

func (t Tree) dominates(head, word int32) bool {
	for word != head && word != 0 {
		word = t.Heads[word]
	}
	return word == head
}

// coveringArc returns the dependent of the shortest arc between words that spans root's whole subtree, or 0.
func (t Tree) coveringArc(root int32) (found int32) {
	first, last := root, root
	for word := int32(1); int(word) < len(t.Heads); word++ {
		if t.dominates(root, word) {
			first, last = min(first, word), max(last, word)
		}
	}
	shortest := int32(len(t.Heads))
	for dep := int32(1); int(dep) < len(t.Heads); dep++ {
		left, right := min(dep, t.Heads[dep]), max(dep, t.Heads[dep])
		if left > 0 && left < first && last < right && right-left < shortest {
			found, shortest = dep, right-left
		}
	}
	return found
}

func (t Tree) attachCoveredRoots(where string) {
	for root := int32(1); int(root) < len(t.Heads); root++ {
		if t.Heads[root] != 0 {
			continue
		}
		dep := t.coveringArc(root)
		if dep == 0 {
			continue
		}
		head := t.Heads[dep]
		switch where {
		case Left:
			head = min(head, dep)
		case Right:
			head = max(head, dep)
		}
		t.Heads[root], t.Labels[root].Covered = head, true
	}
}
