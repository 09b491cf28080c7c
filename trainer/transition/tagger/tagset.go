package tagger

import (
	"cmp"
	"slices"
	"strings"

	"github.com/parsetune/parsetune/analysis/conllu"
	"github.com/parsetune/parsetune/trainer/transition/linear"
)

// Bounds on the work for each word. What is left out is the rarest.
const (
	maxTags   = 2048
	maxParts  = 256
	maxValues = 64 // of a morphological feature; one with more, such as a running number, cannot be predicted
)

// tag is a word's three tag columns.
type tag struct{ upos, xpos, feats string }

// parts lists what a tag is made of. Tags share the weights of their parts, so a rare tag learns from common ones.
func (t tag) parts() []string {
	parts := []string{"u" + t.upos}
	if t.xpos != conllu.Blank && t.xpos != t.upos {
		parts = append(parts, "x"+t.xpos)
	}
	for feat := range strings.SplitSeq(t.feats, "|") {
		parts = append(parts, "f"+feat)
	}
	return parts
}

// tagset is the tags seen in training. A tag's score is the sum of its parts' scores, and a trie shares those sums.
type tagset struct {
	tags      []tag // commonest first
	partCount int
	nodes     []node  // parents before children; node 0 is the empty sum
	leaves    []int32 // of each tag
	coarse    []uint64
	whole     []uint64
}

type node struct{ parent, part int32 }

func newTagset(tags []tag) *tagset {
	s := &tagset{tags: tags, nodes: []node{{}}}
	numbers, children := map[string]int32{}, map[node]int32{}
	for _, t := range tags {
		var parts []int32
		for _, part := range t.parts() {
			if _, known := numbers[part]; !known && (len(numbers) < maxParts || part[0] == 'u') {
				numbers[part] = int32(len(numbers))
			}
			if number, known := numbers[part]; known {
				parts = append(parts, number)
			}
		}
		slices.Sort(parts)
		var at int32
		for _, part := range parts {
			child := node{at, part}
			if at = children[child]; at == 0 {
				at = int32(len(s.nodes))
				children[child], s.nodes = at, append(s.nodes, child)
			}
		}
		s.leaves = append(s.leaves, at)
		s.coarse = append(s.coarse, linear.Hash(t.upos))
		s.whole = append(s.whole, linear.Hash(t.upos+"\t"+t.xpos+"\t"+t.feats))
	}
	s.partCount = len(numbers)
	return s
}

// best finds the tag with the highest score. sums has room for every node.
func (s *tagset) best(partScores, sums []float32) (best int) {
	for i, n := range s.nodes[1:] {
		sums[i+1] = sums[n.parent] + partScores[n.part]
	}
	top := sums[s.leaves[0]]
	for t, leaf := range s.leaves {
		if sums[leaf] > top {
			best, top = t, sums[leaf]
		}
	}
	return best
}

func (s *tagset) eachPart(t int, visit func(part int32)) {
	for at := s.leaves[t]; at != 0; at = s.nodes[at].parent {
		visit(s.nodes[at].part)
	}
}

// untagged is the target of a word that teaches nothing.
const untagged = -1

// collectTags returns the tagset of sentences, and each word's tag in it.
func collectTags(sentences []conllu.Sentence) (*tagset, [][]int) {
	tagOf := tagReader(sentences)
	counts, tags := map[tag]int{}, []tag{}
	for _, sentence := range sentences {
		for i := range sentence.Words {
			if t := tagOf(&sentence.Words[i]); t.upos != conllu.Blank || t.xpos != conllu.Blank {
				if counts[t]++; counts[t] == 1 {
					tags = append(tags, t)
				}
			}
		}
	}
	slices.SortStableFunc(tags, func(a, b tag) int { return cmp.Compare(counts[b], counts[a]) })
	if tags = tags[:min(len(tags), maxTags)]; len(tags) == 0 {
		tags = []tag{{conllu.Blank, conllu.Blank, conllu.Blank}}
	}
	numbers := map[tag]int{}
	for number, t := range tags {
		numbers[t] = number + 1
	}
	targets := make([][]int, len(sentences))
	for s, sentence := range sentences {
		for i := range sentence.Words {
			targets[s] = append(targets[s], numbers[tagOf(&sentence.Words[i])]+untagged)
		}
	}
	return newTagset(tags), targets
}

// tagReader returns a function that gives a word's tag without its unpredictable features.
func tagReader(sentences []conllu.Sentence) func(*conllu.Word) tag {
	kept, seen, values := map[string]string{}, map[string]bool{}, map[string]int{}
	for _, sentence := range sentences {
		for i := range sentence.Words {
			kept[sentence.Words[i].Feats] = ""
		}
	}
	attribute := func(feat string) string {
		name, _, _ := strings.Cut(feat, "=")
		return name
	}
	for feats := range kept {
		for feat := range strings.SplitSeq(conllu.Canonical(feats), "|") {
			if !seen[feat] {
				seen[feat] = true
				values[attribute(feat)]++
			}
		}
	}
	for feats := range kept {
		list := slices.DeleteFunc(strings.Split(conllu.Canonical(feats), "|"), func(feat string) bool { return values[attribute(feat)] > maxValues })
		kept[feats] = cmp.Or(strings.Join(list, "|"), conllu.Blank)
	}
	return func(word *conllu.Word) tag {
		return tag{conllu.Canonical(word.UPOS), conllu.Canonical(word.XPOS), kept[word.Feats]}
	}
}
