package lift

import (
	"cmp"
	"slices"
)

// Lower undoes Raise as far as the marks allow. Any tree stays a tree.
func (t Tree) Lower(o Options) {
	if slices.ContainsFunc(t.Labels, func(l Label) bool { return l.Lifted }) {
		t.lowerLifted(o.Marking)
	}
	for word, label := range t.Labels {
		if label.Covered {
			t.Heads[word] = 0
		}
	}
}

func (t Tree) lowerLifted(marking string) {
	deps := make([][]int32, len(t.Heads))
	for word := 1; word < len(t.Heads); word++ {
		deps[t.Heads[word]] = append(deps[t.Heads[word]], int32(word))
	}
	topDown := slices.Clone(deps[0])
	for i := 0; i < len(topDown); i++ {
		topDown = append(topDown, deps[topDown[i]]...)
	}
	for _, word := range topDown {
		if !t.Labels[word].Lifted {
			continue
		}
		if head := t.originalHead(word, deps, marking); head != 0 {
			old := t.Heads[word]
			deps[old] = slices.DeleteFunc(deps[old], func(dep int32) bool { return dep == word })
			t.Heads[word], deps[head] = head, append(deps[head], word)
		}
	}
}

// originalHead searches breadth first below the word's present head, and returns 0 if nothing fits.
func (t Tree) originalHead(word int32, deps [][]int32, marking string) (fallback int32) {
	followed := func(dep int32) bool { return dep != word && (marking == Head || t.Labels[dep].OnPath) }
	distance := func(dep int32) int32 { return max(dep-word, word-dep) }
	queue := []int32{t.Heads[word]}
	for i := 0; i < len(queue); i++ {
		node, known := queue[i], len(queue)
		for _, dep := range deps[node] {
			if followed(dep) {
				queue = append(queue, dep)
			}
		}
		slices.SortStableFunc(queue[known:], func(a, b int32) int { return cmp.Compare(distance(a), distance(b)) })
		if i == 0 || marking != Path && t.Labels[node].Relation != t.Labels[word].HeadRelation {
			continue
		}
		if endOfPath := len(queue) == known; endOfPath || marking == Head {
			return node
		}
		if fallback == 0 && marking == HeadPath {
			fallback = node
		}
	}
	return fallback
}
