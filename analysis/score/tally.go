// Package score measures a parser's output against gold trees, and tells real differences from luck.
package score

import (
	"slices"
	"strings"
	"unicode"

	"github.com/parsetune/parsetune/analysis/conllu"
	"github.com/parsetune/parsetune/analysis/fault"
)

// The metrics that a study can optimise: attachment scores and complete matches, labelled and unlabelled.
const (
	LAS = "las"
	UAS = "uas"
	LCM = "lcm"
	UCM = "ucm"
)

// Options says what counts as right.
type Options struct {
	Metric      string `json:"metric"`      // LAS if empty
	Punctuation bool   `json:"punctuation"` // score words that are all punctuation too
	FullLabels  bool   `json:"full_labels"` // tell nmod:poss from nmod
}

// Standard is LAS as the shared tasks on the format define it, on all words: full labels for CoNLL-X, no subtypes for CoNLL-U.
func Standard(conllx bool) Options {
	return Options{Metric: LAS, Punctuation: true, FullLabels: conllx}
}

// Check refuses an unknown metric.
func (o Options) Check() error {
	if !slices.Contains([]string{"", LAS, UAS, LCM, UCM}, o.Metric) {
		return &fault.Error{Cause: "unknown metric " + conllu.Quote(o.Metric), Remedy: "use las, uas, lcm or ucm"}
	}
	return nil
}

// Tally is one sentence's part in a score: words for an attachment score, 0 or 1 for a complete match.
type Tally struct{ Correct, Total int32 }

// Tallies scores each sentence of system, which must have the same words as gold. Gold words with no head are not scored.
func Tallies(gold, system []conllu.Sentence, o Options) []Tally {
	tallies := make([]Tally, len(gold))
	for i := range gold {
		var t Tally
		for j := range gold[i].Words {
			if want, got := &gold[i].Words[j], &system[i].Words[j]; o.scores(want) {
				t.add(got.Head == want.Head && o.labelRight(want, got))
			}
		}
		tallies[i] = o.perSentence(t)
	}
	return tallies
}

// Percent is the score over all the sentences; 0 if nothing was scored.
func Percent(tallies []Tally) float64 {
	var correct, total int
	for _, t := range tallies {
		correct, total = correct+int(t.Correct), total+int(t.Total)
	}
	return percent(correct, total)
}

func (t *Tally) add(correct bool) {
	t.Total++
	if correct {
		t.Correct++
	}
}

func (o Options) perSentence(words Tally) Tally {
	if o.Metric != LCM && o.Metric != UCM || words.Total == 0 {
		return words
	}
	var whole Tally
	whole.add(words.Correct == words.Total)
	return whole
}

func (o Options) scores(gold *conllu.Word) bool {
	return gold.Head != conllu.NoHead && o.admits(gold.Form)
}

// admits follows the CoNLL-X shared task, for which punctuation is a word with no other kind of character.
func (o Options) admits(form string) bool {
	return o.Punctuation || strings.ContainsFunc(form, func(r rune) bool { return !unicode.IsPunct(r) })
}

// labelRight does not hold a label against the system where the annotator has yet to give one.
func (o Options) labelRight(gold, system *conllu.Word) bool {
	return o.Metric == UAS || o.Metric == UCM || gold.Deprel == conllu.Blank || same(o.label(gold), o.label(system))
}

func (o Options) label(word *conllu.Word) string {
	if o.FullLabels {
		return word.Deprel
	}
	return universalLabel(word.Deprel)
}

func universalLabel(label string) string {
	universal, _, _ := strings.Cut(label, ":")
	return universal
}

func percent(part, whole int) float64 { return 100 * (float64(part) / float64(max(whole, 1))) }
