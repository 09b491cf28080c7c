package decode

import "math"

// MST finds the best tree, crossing arcs allowed, by Chu-Liu/Edmonds in Tarjan's O(n²) form.
func (dec *Decoder) MST(scores []float32, stride, n int, singleRoot bool, heads []int32) {
	if dec.greedy(scores, stride, n, singleRoot, heads) {
		return
	}
	f := &dec.forest
	f.reset(scores, stride, n)
	for v := 1; v < len(f.nodes); v++ {
		f.enter(v, singleRoot)
		if f.closesCycle(v) {
			f.contract(v)
		}
	}
	f.expand(heads)
}

// node is a word, or a contracted cycle of earlier nodes.
type node struct {
	row       int     // its row of forest.entries
	parent    int     // the cycle that it became part of, or 0
	head, dep int     // the best arc into it, between words
	score     float32 // of that arc
	broken    bool    // entered by the arc of a cycle around it
}

// forest is the history of contractions.
type forest struct {
	n       int
	nodes   []node
	top     []int     // for each word, the outermost node that holds it
	entries []float32 // [n,n]: for a node's row, the best score of entering it from each word
	through []int32   // [n,n]: the word at which that arc arrives
}

func (f *forest) reset(scores []float32, stride, n int) {
	f.n = n
	f.nodes, f.top = resize(f.nodes, 2*n)[:n], resize(f.top, n)
	f.entries, f.through = resize(f.entries, n*n), resize(f.through, n*n)
	for d := range n {
		f.nodes[d], f.top[d] = node{row: d}, d
	}
	for d := 1; d < n; d++ {
		entries, through := f.row(d)
		for h, score := range scores[d*stride:][:n] {
			entries[h], through[h] = finite(score), int32(d)
		}
	}
}

func (f *forest) row(v int) ([]float32, []int32) {
	start := f.nodes[v].row * f.n
	return f.entries[start:][:f.n], f.through[start:][:f.n]
}

// enter picks the best arc into v. For a single root, the root is the last resort, which is taken
// only once every word has been contracted into v.
func (f *forest) enter(v int, singleRoot bool) {
	entries, through := f.row(v)
	head, best := 0, entries[0]
	if singleRoot {
		best = float32(math.Inf(-1))
	}
	for h := 1; h < f.n; h++ {
		if entries[h] > best && f.top[h] != v {
			head, best = h, entries[h]
		}
	}
	f.nodes[v].head, f.nodes[v].dep, f.nodes[v].score = head, int(through[head]), best
}

func (f *forest) source(v int) int { return f.top[f.nodes[v].head] }

// closesCycle relies on nodes being entered in order: those after v have no arc yet.
func (f *forest) closesCycle(v int) bool {
	u := f.source(v)
	for u != 0 && u < v {
		u = f.source(u)
	}
	return u == v
}

// contract joins the cycle through v into a new node, which takes over v's row.
func (f *forest) contract(v int) {
	cycle := len(f.nodes)
	f.nodes = append(f.nodes, node{row: f.nodes[v].row})
	entries, through := f.row(v)
	for h := range entries {
		entries[h] -= f.nodes[v].score
	}
	f.nodes[v].parent = cycle
	for u := f.source(v); u != v; u = f.source(u) {
		f.nodes[u].parent = cycle
		others, otherWords := f.row(u)
		for h, score := range others {
			if score -= f.nodes[u].score; score > entries[h] {
				entries[h], through[h] = score, otherWords[h]
			}
		}
	}
	for word, u := range f.top {
		if f.nodes[u].parent == cycle {
			f.top[word] = cycle
		}
	}
}

// expand keeps, outermost first, each arc that no outer arc has displaced.
func (f *forest) expand(heads []int32) {
	for v := len(f.nodes) - 1; v > 0; v-- {
		if arc := f.nodes[v]; !arc.broken {
			heads[arc.dep] = int32(arc.head)
			for u := arc.dep; u != v; u = f.nodes[u].parent {
				f.nodes[u].broken = true
			}
		}
	}
}
