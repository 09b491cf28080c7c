package score

import (
	"cmp"
	"slices"
	"strings"

	"github.com/parsetune/parsetune/analysis/conllu"
)

const (
	maxConfusions = 10
	maxExamples   = 3
)

// Breakdown shows where a parser goes wrong.
type Breakdown struct {
	Relations    []Group     `json:"relations"` // commonest first
	ArcLengths   []Group     `json:"arc_lengths"`
	Projectivity []Group     `json:"projectivity"`
	Familiarity  []Group     `json:"familiarity"` // words seen in training, and unseen
	Confusions   []Confusion `json:"confusions"`  // commonest first
}

// Group is a kind of gold word, and how the parser did on it.
type Group struct {
	Name     string `json:"name"`
	Words    int    `json:"words"`
	Attached int    `json:"attached"` // with the right head
	Labelled int    `json:"labelled"` // with the right head and label
}

// UAS is the percentage with the right head.
func (g Group) UAS() float64 { return percent(g.Attached, g.Words) }

// LAS is the percentage with the right head and label.
func (g Group) LAS() float64 { return percent(g.Labelled, g.Words) }

// Confusion is one label taken for another. Where Gold equals System, the label was right and the head wrong.
type Confusion struct {
	Gold     string    `json:"gold"`
	System   string    `json:"system"`
	Count    int       `json:"count"`
	Examples []Example `json:"examples"` // from the shortest sentences
}

// Example is gold[Sentence].Words[Word].
type Example struct {
	Sentence int `json:"sentence"`
	Word     int `json:"word"`
}

var (
	arcLengthNames  = []string{"root", "1", "2", "3-6", "7+"}
	arcLengthGroups = []int{0, 1, 2, 3, 3, 3, 3, 4}
)

// Break sorts the words of gold into groups. system has the same words; train is what the parser learnt from.
func Break(gold, system, train []conllu.Sentence, o Options) Breakdown {
	o.Metric = LAS
	seen := vocabulary(train)
	b := Breakdown{ArcLengths: groups(arcLengthNames...), Projectivity: groups("projective", "non-projective"), Familiarity: groups("seen", "unseen")}
	relations, mistakes := map[string]*Group{}, map[[2]string][]Example{}
	for i := range gold {
		if !gold[i].HasTree() {
			continue
		}
		for j, crossing := range gold[i].NonProjective() {
			want, got := &gold[i].Words[j], &system[i].Words[j]
			if !o.scores(want) {
				continue
			}
			label := o.label(want)
			if relations[label] == nil {
				relations[label] = &Group{Name: label}
			}
			attached := got.Head == want.Head
			labelled := attached && o.labelRight(want, got)
			for _, g := range []*Group{
				relations[label], &b.ArcLengths[arcLengthGroup(want.Head, j+1)],
				&b.Projectivity[count(crossing)], &b.Familiarity[count(!seen[conllu.Canonical(want.Form)])],
			} {
				g.Words, g.Attached, g.Labelled = g.Words+1, g.Attached+count(attached), g.Labelled+count(labelled)
			}
			if pair := [2]string{label, o.label(got)}; !labelled {
				mistakes[pair] = append(mistakes[pair], Example{i, j})
			}
		}
	}
	for _, g := range relations {
		b.Relations = append(b.Relations, *g)
	}
	slices.SortFunc(b.Relations, func(x, y Group) int { return cmp.Or(y.Words-x.Words, strings.Compare(x.Name, y.Name)) })
	b.Confusions = commonest(mistakes, gold)
	return b
}

func commonest(mistakes map[[2]string][]Example, gold []conllu.Sentence) (confusions []Confusion) {
	for pair, examples := range mistakes {
		total := len(examples)
		examples = slices.CompactFunc(examples, func(x, y Example) bool { return x.Sentence == y.Sentence })
		slices.SortStableFunc(examples, func(x, y Example) int { return len(gold[x.Sentence].Words) - len(gold[y.Sentence].Words) })
		confusions = append(confusions, Confusion{pair[0], pair[1], total, examples[:min(len(examples), maxExamples)]})
	}
	slices.SortFunc(confusions, func(x, y Confusion) int {
		return cmp.Or(y.Count-x.Count, strings.Compare(x.Gold, y.Gold), strings.Compare(x.System, y.System))
	})
	return confusions[:min(len(confusions), maxConfusions)]
}

func arcLengthGroup(head, dependent int) int {
	if head == 0 {
		return 0
	}
	return arcLengthGroups[min(max(head-dependent, dependent-head), len(arcLengthGroups)-1)]
}

func groups(names ...string) []Group {
	made := make([]Group, len(names))
	for i, name := range names {
		made[i].Name = name
	}
	return made
}

func vocabulary(sentences []conllu.Sentence) map[string]bool {
	seen := map[string]bool{}
	for i := range sentences {
		for j := range sentences[i].Words {
			seen[conllu.Canonical(sentences[i].Words[j].Form)] = true
		}
	}
	return seen
}

func count(holds bool) int {
	if holds {
		return 1
	}
	return 0
}
