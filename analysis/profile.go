package analysis

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/parsetune/parsetune/analysis/conllu"
)

// Profile is the facts about a treebank from which its plan and starting settings follow.
type Profile struct {
	Sentences       int `json:"sentences"`
	Words           int `json:"words"`
	Trees           int `json:"trees"`      // sentences in which every word has a head
	TreeWords       int `json:"tree_words"` // the words of those
	MultiwordTokens int `json:"multiword_tokens"`
	EmptyNodes      int `json:"empty_nodes"`
	LongestSentence int `json:"longest_sentence"`

	NonProjectiveArcs  int     `json:"nonprojective_arcs"`
	NonProjectiveTrees int     `json:"nonprojective_trees"`
	MultiRootTrees     int     `json:"multi_root_trees"`
	CoveredRoots       int     `json:"covered_roots"` // words with HEAD 0 whose whole subtree lies inside another arc
	RootLabels         []Count `json:"root_labels"`   // commonest first
	Labels             []Count `json:"labels"`        // commonest first

	Lemma     Column `json:"lemma"`
	UPOS      Column `json:"upos"`
	XPOS      Column `json:"xpos"`
	Feats     Column `json:"feats"`
	EqualTags bool   `json:"equal_tag_columns"` // UPOS and XPOS are filled, and the same throughout

	Types          int          `json:"types_cased"`      // distinct forms
	MeanWordLength float64      `json:"mean_word_length"` // in characters
	HeapsW         float64      `json:"heaps_w"`
	HeapsW5000     float64      `json:"heaps_w_5000"` // over 5,000 words, so comparable between treebanks; 0 for a smaller one
	HeapsCurve     []HeapsPoint `json:"heaps_curve"`
}

// Count is how often a value occurs.
type Count struct {
	Value string `json:"value"`
	Count int    `json:"count"`
}

// Column tells how far an optional column is filled.
type Column struct {
	Filled   int `json:"filled"` // words
	Distinct int `json:"distinct"`
}

// NonProjectiveArcPercent is over the words that are in trees.
func (p Profile) NonProjectiveArcPercent() float64 { return percent(p.NonProjectiveArcs, p.TreeWords) }

// NonProjectiveTreePercent is over the sentences that have trees.
func (p Profile) NonProjectiveTreePercent() float64 { return percent(p.NonProjectiveTrees, p.Trees) }

// Describe profiles sentences.
func Describe(sentences []conllu.Sentence) Profile {
	p := Profile{Sentences: len(sentences)}
	for i := range sentences {
		p.addSentence(&sentences[i])
	}
	forms, lemmas, upos, xpos, feats, labels, rootLabels := tally{}, tally{}, tally{}, tally{}, tally{}, tally{}, tally{}
	differentTags := 0
	for word := range allWords(sentences) {
		forms[word.Form]++
		lemmas.addFilled(word.Lemma)
		upos.addFilled(word.UPOS)
		xpos.addFilled(word.XPOS)
		feats.addFilled(word.Feats)
		labels.addFilled(word.Deprel)
		if word.Head == 0 {
			rootLabels[word.Deprel]++
		}
		differentTags += count(word.UPOS != word.XPOS)
	}
	p.Lemma, p.UPOS, p.XPOS, p.Feats = lemmas.column(), upos.column(), xpos.column(), feats.column()
	p.Labels, p.RootLabels = labels.ranked(), rootLabels.ranked()
	p.EqualTags = differentTags == 0 && p.UPOS.Filled > 0
	p.describeForms(forms.merged(conllu.Canonical))
	return p
}

func (p *Profile) addSentence(s *conllu.Sentence) {
	p.Words += len(s.Words)
	p.MultiwordTokens += len(s.Multiwords)
	p.EmptyNodes += s.EmptyNodes
	p.LongestSentence = max(p.LongestSentence, len(s.Words))
	if !s.HasTree() {
		return
	}
	p.Trees++
	p.TreeWords += len(s.Words)
	arcs := 0
	for _, marked := range s.NonProjective() {
		arcs += count(marked)
	}
	p.NonProjectiveArcs += arcs
	p.NonProjectiveTrees += count(arcs > 0)
	if s.Roots() > 1 {
		p.MultiRootTrees++
		p.CoveredRoots += coveredRoots(s.Words)
	}
}

func coveredRoots(words []conllu.Word) (covered int) {
	// reach[i] is how far the arcs that start before word i go; first and last bound each root's subtree.
	reach, first, last := make([]int, len(words)+2), make([]int, len(words)+1), make([]int, len(words)+1)
	for id := 1; id <= len(words); id++ {
		top := id
		for words[top-1].Head != 0 {
			top = words[top-1].Head
		}
		first[top], last[top] = cmp.Or(first[top], id), id
		if head := words[id-1].Head; head != 0 {
			inside := min(head, id) + 1
			reach[inside] = max(reach[inside], head, id)
		}
	}
	for id := 1; id <= len(words); id++ {
		reach[id] = max(reach[id], reach[id-1])
	}
	for top := range first {
		covered += count(reach[first[top]] > last[top])
	}
	return covered
}

func (p *Profile) describeForms(forms tally) {
	characters := 0
	for form, n := range forms {
		characters += n * utf8.RuneCountInString(form)
	}
	p.Types, p.MeanWordLength = len(forms), float64(characters)/float64(max(p.Words, 1))
	growth := newGrowth(forms)
	p.HeapsW, p.HeapsCurve = growth.exponent(p.Words), growth.curve()
	if p.Words >= heapsFixedSize {
		p.HeapsW5000 = growth.exponent(heapsFixedSize)
	}
}

type tally map[string]int

func (t tally) addFilled(value string) {
	if conllu.IsFilled(value) {
		t[value]++
	}
}

func (t tally) column() Column {
	column := Column{Distinct: len(t)}
	for _, n := range t {
		column.Filled += n
	}
	return column
}

// merged joins the values that have the same key.
func (t tally) merged(key func(string) string) tally {
	joined := make(tally, len(t))
	for value, n := range t {
		joined[key(value)] += n
	}
	return joined
}

func (t tally) ranked() []Count {
	counts := make([]Count, 0, len(t))
	for value, n := range t {
		counts = append(counts, Count{value, n})
	}
	slices.SortFunc(counts, func(a, b Count) int { return cmp.Or(b.Count-a.Count, strings.Compare(a.Value, b.Value)) })
	return counts
}

func allWords(sentences []conllu.Sentence) iter.Seq[*conllu.Word] {
	return func(yield func(*conllu.Word) bool) {
		for i := range sentences {
			for j := range sentences[i].Words {
				if !yield(&sentences[i].Words[j]) {
					return
				}
			}
		}
	}
}

func count(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

func percent(part, whole int) float64 { return 100 * float64(part) / float64(max(whole, 1)) }
