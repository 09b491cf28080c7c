package analysis

import (
	"fmt"
	"strings"

	"github.com/parsetune/parsetune/analysis/conllu"
)

const (
	fewestWordsToJudgeColumns = 300
	maxNamedValues            = 8
	longSentenceWords         = 500
	idleAttributeValues       = 100
)

// Warnings lists what would waste a night of tuning. p is train's profile; dev may be nil.
func Warnings(p Profile, train, dev []conllu.Sentence) []string {
	warnings := []string{}
	if p.Trees == 0 {
		return append(warnings, "there are no trees, so this can be parsed but not trained on")
	}
	if Recommend(p, conllu.CountWords(WithTrees(dev))).TooLittle {
		warnings = append(warnings, "there is too little data to validate on: tune will train the starting settings, and claim no gain")
	}
	for _, warning := range []string{
		labelsOnlyInDev(p, dev),
		nearlyUnique("UPOS", p.UPOS, p.Words),
		nearlyUnique("XPOS", p.XPOS, p.Words),
		uniqueFeatures(p, train),
		repeatedSentences(train),
	} {
		if warning != "" {
			warnings = append(warnings, warning)
		}
	}
	if p.LongestSentence > longSentenceWords {
		warnings = append(warnings, fmt.Sprintf("the longest sentence has %d words, and will be slow to learn from: check that it is one sentence", p.LongestSentence))
	}
	return warnings
}

func labelsOnlyInDev(train Profile, dev []conllu.Sentence) string {
	unseen := tally{}
	for word := range allWords(dev) {
		unseen.addFilled(word.Deprel)
	}
	for _, label := range train.Labels {
		delete(unseen, label.Value)
	}
	if len(unseen) == 0 {
		return ""
	}
	return fmt.Sprintf("labels seen only in dev cannot be learnt, and will count as wrong (%d words): %s", unseen.column().Filled, ListCounts(unseen.ranked()))
}

// nearlyUnique allows for rich morphology, whose commonest tags recur even in a small treebank.
func nearlyUnique(name string, column Column, words int) string {
	if words < fewestWordsToJudgeColumns || 10*column.Distinct < 7*words {
		return ""
	}
	return fmt.Sprintf("%s is nearly unique for each word (%d values in %d words), so little can be learnt from it", name, column.Distinct, words)
}

// uniqueFeatures names the attribute to blame. A counter that restarts in each document is not unique, but is as useless.
func uniqueFeatures(p Profile, train []conllu.Sentence) string {
	bundles, values := tally{}, map[string]tally{}
	for word := range allWords(train) {
		bundles[word.Feats]++
	}
	for bundle := range bundles {
		for feature := range strings.SplitSeq(bundle, "|") {
			if name, value, ok := strings.Cut(feature, "="); ok {
				if values[name] == nil {
					values[name] = tally{}
				}
				values[name][value]++
			}
		}
	}
	sizes := tally{}
	for name, seen := range values {
		sizes[name] = len(seen)
	}
	if ranked := sizes.ranked(); len(ranked) > 0 && ranked[0].Count > idleAttributeValues && 10*p.Feats.Distinct > p.Words {
		return fmt.Sprintf("FEATS is nearly unique for each word (%d values in %d words), so little can be learnt from it whole: remove %s=, which takes %d values",
			p.Feats.Distinct, p.Words, conllu.Printable(ranked[0].Value), ranked[0].Count)
	}
	return nearlyUnique("FEATS", p.Feats, p.Words)
}

func repeatedSentences(train []conllu.Sentence) string {
	distinct := map[string]bool{}
	for i := range train {
		distinct[wording(&train[i])] = true
	}
	if repeats := len(train) - len(distinct); 4*repeats > len(train) {
		return fmt.Sprintf("%d of %d sentences repeat an earlier one: check that no file is there twice", repeats, len(train))
	}
	return ""
}

// ListCounts names the first few values for a terminal.
func ListCounts(counts []Count) string {
	var names []string
	for _, c := range counts[:min(len(counts), maxNamedValues)] {
		names = append(names, fmt.Sprintf("%s (%d)", conllu.Printable(c.Value), c.Count))
	}
	if len(counts) > maxNamedValues {
		names = append(names, fmt.Sprintf("and %d more", len(counts)-maxNamedValues))
	}
	return strings.Join(names, ", ")
}
