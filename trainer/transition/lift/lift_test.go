package lift

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// distinct gives every word its own relation.
func distinct(heads ...int32) Tree {
	tree := Tree{Heads: append([]int32{0}, heads...), Labels: make([]Label, len(heads)+1)}
	for word := range tree.Labels {
		tree.Labels[word].Relation = int32(word)
	}
	return tree
}

func (t Tree) isTree() bool {
	for start := range t.Heads {
		for word, steps := int32(start), 0; word != 0; word, steps = t.Heads[word], steps+1 {
			if steps > len(t.Heads) {
				return false
			}
		}
	}
	return true
}

func (t Tree) crosses() bool {
	for dep := int32(1); int(dep) < len(t.Heads); dep++ {
		for word := min(dep, t.Heads[dep]) + 1; word < max(dep, t.Heads[dep]); word++ {
			if !t.dominates(t.Heads[dep], word) {
				return true
			}
		}
	}
	return false
}

func TestMarksOfOneLift(t *testing.T) {
	// "A hearing is scheduled on the issue": on is lifted from hearing to is.
	gold := []int32{2, 3, 0, 3, 2, 7, 5}
	for marking, want := range map[string][2]Label{
		Baseline: {{Relation: 2}, {Relation: 5}},
		Head:     {{Relation: 2}, {Relation: 5, Lifted: true, HeadRelation: 2}},
		Path:     {{Relation: 2, OnPath: true}, {Relation: 5, Lifted: true}},
		HeadPath: {{Relation: 2, OnPath: true}, {Relation: 5, Lifted: true, HeadRelation: 2}},
	} {
		tree, o := distinct(gold...), Options{marking, None}
		if tree.Raise(o); tree.Heads[5] != 3 || [2]Label{tree.Labels[2], tree.Labels[5]} != want {
			t.Errorf("%s raises to %+v", marking, tree)
		}
		if tree.Lower(o); slices.Equal(tree.Heads[1:], gold) == (marking == Baseline) {
			t.Errorf("%s lowers to %v", marking, tree.Heads)
		}
	}
}

func TestCoveredRoots(t *testing.T) {
	gold := []int32{0, 3, 0, 3, 1} // 1 → 5 covers the root 3
	for where, want := range map[string][]int32{
		None: {0, 3, 0, 3, 0}, Ignore: gold, Left: {0, 3, 1, 3, 1}, Right: {0, 3, 5, 3, 1}, Head: {0, 3, 1, 3, 1},
	} {
		tree, o := distinct(gold...), Options{Head, where}
		if tree.Raise(o); !slices.Equal(tree.Heads[1:], want) {
			t.Errorf("%s raises to %v", where, tree.Heads)
		}
		if tree.Lower(o); !slices.Equal(tree.Heads[1:], gold) {
			t.Errorf("%s lowers to %v", where, tree.Heads)
		}
	}
}

func TestRaisedTreesAreProjectiveAndAnyMarksLowerToATree(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 3000 {
		n := 1 + rng.IntN(14)
		heads, order := make([]int32, n), rng.Perm(n)
		for i := 1; i < n; i++ {
			if rng.IntN(8) > 0 {
				heads[order[i]] = int32(order[rng.IntN(i)] + 1)
			}
		}
		tree, o := distinct(heads...), Options{Markings()[1+rng.IntN(4)], CoveredRoots()[rng.IntN(5)]}
		if tree.Raise(o); !tree.isTree() || o.CoveredRoot != Ignore && tree.crosses() {
			t.Fatalf("%v raises %v to %v", o, heads, tree.Heads)
		}
		for word := 1; word <= n; word++ {
			tree.Labels[word] = Label{rng.Int32N(3), rng.Int32N(3), rng.IntN(2) == 0, rng.IntN(2) == 0, rng.IntN(9) == 0}
		}
		if tree.Lower(o); !tree.isTree() {
			t.Fatalf("%v lowers to %v", o, tree.Heads)
		}
	}
}
