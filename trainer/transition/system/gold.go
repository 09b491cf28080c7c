package system

// Gold is the tree that an oracle aims at.
type Gold struct {
	tree  Config
	order []int32 // each word's place in an in-order walk, in which the tree has no crossing arcs
	piece []int32 // the top of each word's maximal projective component (Nivre, Kuhlmann and Hall 2009)
}

// NewGold takes the head of each word, after an unused entry for the root.
func NewGold(heads []int32) *Gold {
	g := &Gold{}
	g.tree.Reset(len(heads) - 1)
	for dep := int32(1); dep < g.tree.None; dep++ {
		g.tree.attach(heads[dep], dep, 0)
	}
	return g
}

func (g *Gold) hasArc(head, dep int32) bool { return g.tree.Head[dep] == head }

// collected reports whether word has all its dependents in c.
func (g *Gold) collected(c *Config, word int32) bool {
	return c.Lefts[word] == g.tree.Lefts[word] && c.Rights[word] == g.tree.Rights[word]
}

// linksBefore reports whether word has its head or a dependent to the left of limit.
func (g *Gold) linksBefore(word, limit int32, countRoot bool) bool {
	head := g.tree.Head[word]
	return g.tree.LeftDep[word] < limit || head < limit && (head != 0 || countRoot)
}

func (g *Gold) outOfOrder(first, second int32) bool {
	if g.order == nil {
		g.walk()
	}
	return g.order[first] > g.order[second]
}

func (g *Gold) walk() {
	// Each word is listed among its own dependents, at its place in the sentence.
	around := make([][]int32, g.tree.None)
	around[0] = []int32{0}
	for word := int32(1); word < g.tree.None; word++ {
		head := g.tree.Head[word]
		around[word], around[head] = append(around[word], word), append(around[head], word)
	}
	g.order = make([]int32, g.tree.None)
	var place int32
	var visit func(head int32)
	visit = func(head int32) {
		for _, word := range around[head] {
			if word == head {
				g.order[word] = place
				place++
			} else {
				visit(word)
			}
		}
	}
	visit(0)
}

func (g *Gold) samePiece(a, b int32) bool {
	if g.piece == nil {
		g.findPieces()
	}
	return g.piece[a] == g.piece[b]
}

// findPieces builds as much of the tree as can be built without a swap.
func (g *Gold) findPieces() {
	var c Config
	c.Reset(int(g.tree.None) - 1)
	projective := &stack{}
	for projective.Advance(&c) != 0 {
		projective.Apply(&c, projective.Oracle(&c, g), 0)
	}
	g.piece = make([]int32, c.None+1)
	for word := range g.piece {
		top := int32(word)
		for c.hasHead(top) {
			top = c.Head[top]
		}
		g.piece[word] = top
	}
}
