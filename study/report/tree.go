package report

import (
	"slices"
	"unicode/utf8"

	"golang.org/x/text/unicode/bidi"

	"github.com/parsetune/parsetune/analysis/conllu"
	"github.com/parsetune/parsetune/analysis/score"
)

// tree is a sentence with its gold arcs above and the parser's below, on a CSS grid. Each word spans two columns,
// so that a grid line runs through its middle: the browser measures the words, in any script and direction.
type tree struct {
	ID, Text, Direction string
	Words               []treeWord
	WordRow             int
	Arcs                []arc
}

type treeWord struct {
	Form   string
	Column int
	Room   int // how many letters of a label must fit beside it
	Focus  bool
}

type arc struct {
	Label                          string
	Top, Bottom, Start, End        int // grid lines
	Level                          int
	Below, Root, Forwards, Differs bool
	Focus                          bool
}

// treeOf marks the word with the index focus.
func treeOf(gold, predicted *conllu.Sentence, focus int, scoring score.Options) tree {
	t := tree{ID: gold.ID(), Text: gold.Text(), Direction: directionOf(gold)}
	above, below := arcsOf(gold), arcsOf(predicted)
	t.WordRow = slices.MaxFunc(above, func(a, b arc) int { return a.Level - b.Level }).Level + 1
	for i, word := range gold.Words {
		t.Words = append(t.Words, treeWord{Form: word.Form, Column: 2*i + 1, Focus: i == focus})
	}
	scoring.Metric = score.LAS
	for i := range gold.Words {
		up, down := above[i], below[i]
		up.Top, up.Bottom = t.WordRow-up.Level, t.WordRow
		down.Top, down.Bottom, down.Below = t.WordRow+1, t.WordRow+1+down.Level, true
		tally := score.Tallies([]conllu.Sentence{{Words: gold.Words[i : i+1]}}, []conllu.Sentence{{Words: predicted.Words[i : i+1]}}, scoring)[0]
		for _, a := range []arc{up, down} {
			a.Differs, a.Focus = tally.Correct < tally.Total, i == focus
			t.Arcs = append(t.Arcs, a)
			first, last := (a.Start-1)/2, (a.End-2)/2
			for w := first; w <= last; w++ {
				t.Words[w].Room = max(t.Words[w].Room, utf8.RuneCountInString(a.Label)/max(last-first, 1))
			}
		}
	}
	return t
}

// arcsOf gives each word's arc, one level above any shorter arc that it overlaps. Roots are above all.
func arcsOf(s *conllu.Sentence) []arc {
	arcs := make([]arc, len(s.Words))
	order := make([]int, len(arcs))
	for i, word := range s.Words {
		own, head := 2*(i+1), 2*word.Head
		if word.Head <= 0 || head == own {
			arcs[i] = arc{Label: word.Deprel, Start: own - 1, End: own + 1, Root: true}
		} else {
			arcs[i] = arc{Label: word.Deprel, Start: min(own, head), End: max(own, head), Forwards: head < own}
		}
		order[i] = i
	}
	length := func(a arc) int {
		if a.Root {
			return 2 * len(arcs)
		}
		return a.End - a.Start
	}
	slices.SortStableFunc(order, func(i, j int) int { return length(arcs[i]) - length(arcs[j]) })
	for _, i := range order {
		a, highest := &arcs[i], 0
		for _, other := range arcs {
			if !other.Root && (a.Root || other.Start < a.End && a.Start < other.End) {
				highest = max(highest, other.Level)
			}
		}
		a.Level = highest + 1
	}
	return arcs
}

// directionOf goes by most of the letters, as a sentence may open with a foreign name.
func directionOf(s *conllu.Sentence) string {
	balance := 0
	for _, word := range s.Words {
		for _, r := range word.Form {
			switch properties, _ := bidi.LookupRune(r); properties.Class() {
			case bidi.R, bidi.AL:
				balance++
			case bidi.L:
				balance--
			}
		}
	}
	if balance > 0 {
		return "rtl"
	}
	return "ltr"
}
