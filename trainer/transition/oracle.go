package transition

import (
	"fmt"

	"github.com/parsetune/parsetune/analysis/conllu"
	"github.com/parsetune/parsetune/analysis/fault"
	"github.com/parsetune/parsetune/trainer/transition/lift"
	"github.com/parsetune/parsetune/trainer/transition/linear"
	"github.com/parsetune/parsetune/trainer/transition/system"
)

// inventory is what the classifier chooses from.
type inventory struct {
	relations []string     // from 1
	labels    []lift.Label // from 1
	classes   []class
}

// class is a move with its label.
type class struct {
	move               system.Move
	label              int32
	fromRoot, fromWord bool // where training saw its arc start
}

// labelRelations gives the relation of each label.
func (v *inventory) labelRelations() []string {
	names := make([]string, len(v.labels))
	for i, label := range v.labels {
		names[i] = v.relations[label.Relation]
	}
	return names
}

// oracleRun is the moves that build a treebank's trees. Each is one training instance.
type oracleRun struct {
	inventory
	system system.System
	steps  []int32 // classes
}

func (r *oracleRun) Bytes() int { return 4 * len(r.steps) }

// numbering gives each distinct value its place in a list.
type numbering[T comparable] map[T]int32

func (n numbering[T]) of(value T, list *[]T) int32 {
	id, known := n[value]
	if !known {
		id = int32(len(*list))
		n[value], *list = id, append(*list, value)
	}
	return id
}

func runOracle(sentences []conllu.Sentence, moves system.Options, lifting lift.Options) (*oracleRun, error) {
	r := &oracleRun{system: system.New(moves), inventory: inventory{relations: []string{""}, labels: []lift.Label{{}}}}
	relations, labels, classes := numbering[string]{}, numbering[lift.Label]{}, numbering[class]{}
	var c system.Config
	for _, sentence := range sentences {
		tree := lift.Tree{Heads: make([]int32, len(sentence.Words)+1), Labels: make([]lift.Label, len(sentence.Words)+1)}
		for i, word := range sentence.Words {
			tree.Heads[i+1], tree.Labels[i+1].Relation = int32(word.Head), relations.of(conllu.Canonical(word.Deprel), &r.relations)
		}
		tree.Raise(lifting)
		gold := system.NewGold(tree.Heads)
		for c.Reset(len(sentence.Words)); r.system.Advance(&c) != 0; {
			step := class{move: r.system.Oracle(&c, gold)}
			head, dep := r.system.Pair(&c)
			if step.move == system.LeftArc {
				head, dep = dep, head
			}
			if step.move.IsArc() {
				step.label = labels.of(tree.Labels[dep], &r.labels)
			}
			id := classes.of(step, &r.classes)
			r.classes[id].fromRoot = r.classes[id].fromRoot || head == 0
			r.classes[id].fromWord = r.classes[id].fromWord || head != 0
			r.steps = append(r.steps, id)
			r.system.Apply(&c, step.move, step.label)
		}
	}
	if len(r.classes) == 0 { // one-word sentences, whose every step is forced
		r.classes = []class{{move: system.Shift}}
	}
	if len(r.classes) > linear.MaxClasses {
		return nil, &fault.Error{Remedy: "use fewer labels, or --set marking_strategy=baseline",
			Cause: fmt.Sprintf("the labels and their marks make %d kinds of move, and the limit is %d", len(r.classes), linear.MaxClasses)}
	}
	return r, nil
}
