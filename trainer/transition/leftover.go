package transition

import (
	"github.com/parsetune/parsetune/analysis/conllu"
	"github.com/parsetune/parsetune/trainer/transition/feature"
	"github.com/parsetune/parsetune/trainer/transition/lift"
)

// leftoverLabels label the words that the classifier left unattached.
type leftoverLabels struct {
	root, other string
	tag         feature.Column
	byTag       map[string]string // the commonest label below the root
}

// poll finds the commonest of the strings that it is shown; the first to get there wins a tie.
type poll struct {
	votes  map[string]int
	winner string
}

func (p poll) with(vote string) poll {
	if p.votes == nil {
		p.votes = map[string]int{}
	}
	if p.votes[vote]++; p.votes[vote] > p.votes[p.winner] {
		p.winner = vote
	}
	return p
}

func countLeftoverLabels(trees []conllu.Sentence, tag feature.Column) leftoverLabels {
	root, other, byTag := poll{}, poll{winner: "dep"}, map[string]poll{}
	for _, sentence := range trees {
		for i := range sentence.Words {
			word := &sentence.Words[i]
			if label := conllu.Canonical(word.Deprel); word.Head == 0 {
				root = root.with(label)
			} else {
				value := conllu.Canonical(tag.Of(word))
				other, byTag[value] = other.with(label), byTag[value].with(label)
			}
		}
	}
	labels := leftoverLabels{root: root.winner, other: other.winner, tag: tag, byTag: map[string]string{}}
	for value, poll := range byTag {
		labels.byTag[value] = poll.winner
	}
	return labels
}

func (l *leftoverLabels) of(word *conllu.Word) string {
	if word.Head == 0 {
		return l.root
	}
	if label, known := l.byTag[conllu.Canonical(l.tag.Of(word))]; known {
		return label
	}
	return l.other
}

// keepOneRoot hangs the other roots from the one with the most words, and takes away their labels.
func keepOneRoot(tree lift.Tree) {
	roots := 0
	for _, head := range tree.Heads[1:] {
		if head == 0 {
			roots++
		}
	}
	if roots < 2 {
		return
	}
	sizes, largest := make([]int, len(tree.Heads)), int32(0)
	for word := int32(1); int(word) < len(sizes); word++ {
		top := word
		for tree.Heads[top] != 0 {
			top = tree.Heads[top]
		}
		if sizes[top]++; sizes[top] > sizes[largest] {
			largest = top
		}
	}
	for word, size := range sizes {
		if size > 0 && int32(word) != largest {
			tree.Heads[word], tree.Labels[word] = largest, lift.Label{}
		}
	}
}
