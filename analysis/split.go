package analysis

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/parsetune/parsetune/analysis/conllu"
	"github.com/parsetune/parsetune/analysis/fault"
)

// heavyOverlapPercent is far above what honest splits show, where only short stock phrases recur.
const heavyOverlapPercent = 30

// Folds gives each sentence a fold from 0 to k-1. The folds have nearly equal shares of the words, of long and short
// sentences, of non-projective trees and of sentences with no tree. Sentences with the same words share a fold.
func Folds(sentences []conllu.Sentence, k int, seed uint64) []int {
	groups := groupDuplicates(sentences)
	rand.New(rand.NewPCG(seed, 0)).Shuffle(len(groups), func(i, j int) { groups[i], groups[j] = groups[j], groups[i] })
	slices.SortStableFunc(groups, func(a, b duplicates) int { return cmp.Or(b.stratum-a.stratum, b.words-a.words) })
	folds, words := make([]int, len(sentences)), make([]int, k)
	for i, group := range groups {
		if i > 0 && groups[i-1].stratum == treeless && group.stratum != treeless {
			clear(words) // every fold needs its share of the trees
		}
		lightest := slices.Index(words, slices.Min(words))
		words[lightest] += group.words
		for _, member := range group.members {
			folds[member] = lightest
		}
	}
	return folds
}

const (
	projective = iota
	nonProjective
	treeless
)

type duplicates struct {
	members        []int
	words, stratum int
}

func groupDuplicates(sentences []conllu.Sentence) []duplicates {
	var groups []duplicates
	index := map[string]int{}
	for i := range sentences {
		s := &sentences[i]
		key := wording(s)
		at, known := index[key]
		if !known {
			at, index[key] = len(groups), len(groups)
			groups = append(groups, duplicates{stratum: stratum(s)})
		}
		groups[at].members = append(groups[at].members, i)
		groups[at].words += len(s.Words)
	}
	return groups
}

func stratum(s *conllu.Sentence) int {
	switch {
	case !s.HasTree():
		return treeless
	case slices.Contains(s.NonProjective(), true):
		return nonProjective
	}
	return projective
}

// wording is equal for sentences with the same words, however they are annotated.
func wording(s *conllu.Sentence) string {
	var key strings.Builder
	for i := range s.Words {
		key.WriteString(s.Words[i].Form)
		key.WriteByte('\t')
	}
	return conllu.Canonical(key.String())
}

// Overlap is the part of a held-out set that is also in the training data.
type Overlap struct {
	Sentences int     `json:"sentences"`
	Words     int     `json:"words"`
	Percent   float64 `json:"percent"` // of the held-out words
}

// MeasureOverlap finds the sentences of held that occur in train word for word.
func MeasureOverlap(train, held []conllu.Sentence) Overlap {
	unmet := map[string]Overlap{}
	for i := range held {
		key := wording(&held[i])
		unmet[key] = Overlap{Sentences: unmet[key].Sentences + 1, Words: unmet[key].Words + len(held[i].Words)}
	}
	var overlap Overlap
	for i := range train {
		key := wording(&train[i])
		overlap.Sentences += unmet[key].Sentences
		overlap.Words += unmet[key].Words
		delete(unmet, key)
	}
	overlap.Percent = percent(overlap.Words, conllu.CountWords(held))
	return overlap
}

// CheckOverlap refuses held-out data that is largely in train. A light overlap gets a note; none, an empty one.
func CheckOverlap(train, held *Treebank) (note string, err error) {
	overlap := MeasureOverlap(train.Sentences, held.Sentences)
	cause := fmt.Sprintf("%d of its %d sentences (%.1f%% of its words) are also in %s", overlap.Sentences, len(held.Sentences), overlap.Percent, train.Name())
	switch {
	case overlap.Percent > heavyOverlapPercent:
		return "", &fault.Error{File: held.Name(), Cause: cause + ": the overlap would make its scores far too high",
			Remedy: "give sentences that are kept out of training, or leave this file out"}
	case overlap.Sentences > 0:
		return held.Name() + ": " + cause, nil
	}
	return "", nil
}
