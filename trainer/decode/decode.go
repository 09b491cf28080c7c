// Package decode finds the best dependency tree for a matrix of arc scores.
//
// Both decoders take the same arguments. n counts the root, at position 0. scores[d*stride+h] rates h as the head of d;
// the diagonal and row 0 are ignored, and nothing is modified. heads[:n] receives the tree, with heads[0] = -1.
// The result is a tree whatever the scores: NaN counts as the worst score.
package decode

import "slices"

// Decoder holds buffers between sentences. The zero value is ready; it is for one goroutine at a time.
type Decoder struct {
	visited []int32
	forest  forest
	chart   chart
}

// extreme stands for infinity, and leaves room to add up a sentence's scores.
const extreme = 1e30

func finite(score float32) float32 {
	if score > extreme {
		return extreme
	}
	if score >= -extreme {
		return score
	}
	return -extreme
}

func resize[T any](buffer []T, n int) []T { return slices.Grow(buffer[:0], n)[:n] }

// greedy gives each word its best head, and reports whether that is already a tree.
func (dec *Decoder) greedy(scores []float32, stride, n int, singleRoot bool, heads []int32) bool {
	heads[0] = -1
	roots := 0
	for d := 1; d < n; d++ {
		row := scores[d*stride:][:n]
		head, best := 0, finite(row[0])
		for h, score := range row {
			if score > best && h != d {
				head, best = h, score
			}
		}
		if heads[d] = int32(head); head == 0 {
			roots++
		}
	}
	return (roots <= 1 || !singleRoot) && dec.acyclic(heads[:n])
}

func (dec *Decoder) acyclic(heads []int32) bool {
	dec.visited = resize(dec.visited, len(heads))
	clear(dec.visited)
	for start := int32(1); int(start) < len(heads); start++ {
		word := start
		for word != 0 && dec.visited[word] == 0 {
			dec.visited[word], word = start, heads[word]
		}
		if dec.visited[word] == start {
			return false
		}
	}
	return true
}
