package conllu

// Roots counts the words attached to the root.
func (s *Sentence) Roots() (roots int) {
	for i := range s.Words {
		if s.Words[i].Head == 0 {
			roots++
		}
	}
	return roots
}

// NonProjective marks each word whose arc spans a word that its head does not dominate. The sentence must have a tree.
func (s *Sentence) NonProjective() []bool {
	first, size := s.preorder()
	marks := make([]bool, len(s.Words))
	for i := range s.Words {
		head := s.Words[i].Head
		for between := min(head, i+1) + 1; between < max(head, i+1) && !marks[i]; between++ {
			marks[i] = first[between] < first[head] || first[between] >= first[head]+size[head]
		}
	}
	return marks
}

// preorder numbers the nodes so that the subtree of v is first[v] up to first[v]+size[v].
func (s *Sentence) preorder() (first, size []int) {
	n := len(s.Words) + 1
	table := make([]int, 4*n)
	first, size = table[:n], table[n:2*n]
	child, sibling := table[2*n:3*n], table[3*n:]
	for i := range s.Words {
		head := s.Words[i].Head
		sibling[i+1], child[head] = child[head], i+1
	}
	var visit func(node, next int) int
	visit = func(node, next int) int {
		first[node] = next
		next++
		for c := child[node]; c != 0; c = sibling[c] {
			next = visit(c, next)
		}
		size[node] = next - first[node]
		return next
	}
	visit(0, 0)
	return first, size
}

// DropEnhanced removes the enhanced graph, which a new tree would leave stale, and counts what went.
func (s *Sentence) DropEnhanced() (deps, emptyNodes int) {
	for i := range s.Words {
		if word := &s.Words[i]; IsFilled(word.Deps) {
			word.Deps = Blank
			deps++
		}
	}
	emptyNodes, s.EmptyNodes = s.EmptyNodes, 0
	return deps, emptyNodes
}
