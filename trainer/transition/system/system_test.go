package system

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// eachTree visits every tree of n words, with any number of roots.
func eachTree(n int, visit func(heads []int32)) {
	heads := make([]int32, n+1)
	var assign func(dep int)
	assign = func(dep int) {
		if dep > n {
			if isForest(heads, 0) {
				visit(heads)
			}
			return
		}
		for head := range n + 1 {
			heads[dep] = int32(head)
			assign(dep + 1)
		}
	}
	assign(1)
}

func isForest(heads []int32, none int32) bool {
	for start := 1; start < len(heads); start++ {
		for word, steps := int32(start), 0; word != 0 && word != none; word, steps = heads[word], steps+1 {
			if steps > len(heads) {
				return false
			}
		}
	}
	return true
}

func crosses(heads []int32) bool {
	for dep := int32(1); int(dep) < len(heads); dep++ {
		left, right := min(dep, heads[dep]), max(dep, heads[dep])
		if slices.ContainsFunc(heads[left+1:right], func(h int32) bool { return h < left || h > right }) {
			return true
		}
	}
	return false
}

func variants() (all []Options) {
	for _, algorithm := range Algorithms() {
		for bits := range 4 {
			if bits == 0 || FamilyOf(algorithm) != Stack {
				all = append(all, Options{Algorithm: algorithm, AllowRoot: bits&1 == 0, AllowReduce: bits&2 != 0, AllowShift: bits&2 != 0})
			}
		}
	}
	return all
}

// follow runs the oracle. It reports the tree built, whether every move was legal, and the swaps made.
func follow(o Options, heads []int32) (built []int32, legal bool, swaps int) {
	s, gold := New(o), NewGold(heads)
	var c Config
	c.Reset(len(heads) - 1)
	legal = true
	for moves := s.Advance(&c); moves != 0; moves = s.Advance(&c) {
		move := s.Oracle(&c, gold)
		if legal = legal && moves.Has(move); move == Swap {
			swaps++
		}
		s.Apply(&c, move, 1)
	}
	for _, head := range c.Head[:c.None] {
		built = append(built, head%c.None)
	}
	return built, legal, swaps
}

func checkOracles(t *testing.T, heads []int32) {
	t.Helper()
	for _, o := range variants() {
		built, legal, _ := follow(o, heads) // it must end on any tree
		if inClass := !Projective(o.Algorithm) || !crosses(heads); inClass && (!legal || !slices.Equal(built, heads)) {
			t.Fatalf("%+v builds %v for %v; legal: %v", o, built, heads, legal)
		}
	}
}

func TestOraclesRebuildEveryShortTreeInTheirClass(t *testing.T) {
	for n := 1; n <= 5; n++ {
		eachTree(n, func(heads []int32) { checkOracles(t, heads) })
	}
}

func TestOraclesRebuildLongTrees(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	eager, lazy := 0, 0
	for range 200 {
		n := 2 + rng.IntN(40)
		crossing, order := make([]int32, n+1), rng.Perm(n)
		for i := 1; i < n; i++ {
			crossing[order[i]+1] = int32(order[rng.IntN(i)] + 1)
		}
		projective := make([]int32, n+1)
		var fill func(first, last, head int)
		fill = func(first, last, head int) {
			for first <= last {
				end := first + rng.IntN(last-first+1)
				top := first + rng.IntN(end-first+1)
				projective[top] = int32(head)
				fill(first, top-1, top)
				fill(top+1, end, top)
				first = end + 1
			}
		}
		fill(1, n, 0)
		checkOracles(t, crossing)
		checkOracles(t, projective)
		_, _, swaps := follow(Options{Algorithm: StackEager}, crossing)
		eager += swaps
		_, _, swaps = follow(Options{Algorithm: StackLazy}, crossing)
		lazy += swaps
	}
	if lazy >= eager {
		t.Errorf("the lazy oracle made %d swaps, and the eager one %d", lazy, eager)
	}
}

func TestAnyLegalMovesEndInAForest(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for _, o := range variants() {
		for round := range 400 {
			o.SingleRoot, o.EnforceTree = round&1 != 0, round&2 != 0
			s, n := New(o), rng.IntN(12)
			var c Config
			c.Reset(n)
			for moves, steps := s.Advance(&c), 0; moves != 0; moves, steps = s.Advance(&c), steps+1 {
				if move := Move(rng.IntN(int(MoveCount))); moves.Has(move) {
					s.Apply(&c, move, 1)
				}
				if steps > 10_000 {
					t.Fatalf("%+v does not end", o)
				}
			}
			if !isForest(c.Head[:c.None], c.None) || o.SingleRoot && c.Rights[0] > 1 {
				t.Fatalf("%+v builds %v", o, c.Head)
			}
			headless := len(slices.DeleteFunc(slices.Clone(c.Head[1:c.None]), func(h int32) bool { return h != c.None }))
			if o.Algorithm == NivreEager && o.EnforceTree && !o.AllowReduce && headless > 1 {
				t.Fatalf("%+v leaves %d words headless", o, headless)
			}
		}
	}
}
