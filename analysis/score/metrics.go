package score

import (
	"slices"
	"strings"

	"github.com/parsetune/parsetune/analysis/conllu"
)

// The classes of Universal Dependencies that the CoNLL 2018 metrics single out.
var (
	contentLabels = set("acl advcl advmod amod appos ccomp compound conj csubj dep discourse dislocated expl fixed flat goeswith iobj list " +
		"nmod nsubj nummod obj obl orphan parataxis reparandum root vocative xcomp")
	functionLabels    = set("aux case cc clf cop det mark")
	universalFeatures = set("Abbr Animacy Aspect Case Definite Degree Evident Foreign Gender Mood NumType Number Person Polarity Polite " +
		"Poss PronType Reflex Tense VerbForm Voice")
)

func set(names string) map[string]bool {
	members := map[string]bool{}
	for name := range strings.FieldsSeq(names) {
		members[name] = true
	}
	return members
}

// Metric counts the items on which the two files agree.
type Metric struct {
	Name                  string
	Correct, Gold, System int
}

// Precision is in percent.
func (m Metric) Precision() float64 { return percent(m.Correct, m.System) }

// Recall is in percent.
func (m Metric) Recall() float64 { return percent(m.Correct, m.Gold) }

// F1 is in percent.
func (m Metric) F1() float64 { return percent(2*m.Correct, m.Gold+m.System) }

// Metrics gives the thirteen metrics of the CoNLL 2018 shared task, in its order; with Standard(false), exactly as defined there.
// Otherwise o changes which words and labels the five attachment metrics count.
func (a *Alignment) Metrics(o Options) []Metric {
	o.Metric = LAS
	gold, system := a.gold.words, a.system.words
	all := func(*placedWord) bool { return true }
	scored := func(w *placedWord) bool { return o.admits(w.Form) }
	content := func(w *placedWord) bool { return scored(w) && contentLabels[universalLabel(w.Deprel)] }
	upos := func(g, s int) bool { return same(gold[g].UPOS, system[s].UPOS) }
	xpos := func(g, s int) bool { return same(gold[g].XPOS, system[s].XPOS) }
	feats := func(g, s int) bool { return sameFeatures(gold[g].Feats, system[s].Feats) }
	lemma := func(g, s int) bool { return gold[g].Lemma == conllu.Blank || same(gold[g].Lemma, system[s].Lemma) }
	labelled := func(g, s int) bool { return a.attached(g, s) && o.labelRight(gold[g].Word, system[s].Word) }
	morphological := func(g, s int) bool { return labelled(g, s) && upos(g, s) && feats(g, s) }
	goldFunction, systemFunction := a.gold.functionWords(), a.system.functionWords()
	return []Metric{
		sharedSpans("Tokens", a.gold.tokens, a.system.tokens),
		sharedSpans("Sentences", a.gold.sentences, a.system.sentences),
		a.measure("Words", all, func(int, int) bool { return true }),
		a.measure("UPOS", all, upos),
		a.measure("XPOS", all, xpos),
		a.measure("UFeats", all, feats),
		a.measure("AllTags", all, func(g, s int) bool { return upos(g, s) && xpos(g, s) && feats(g, s) }),
		a.measure("Lemmas", all, lemma),
		a.measureArcs("UAS", scored, a.attached),
		a.measureArcs("LAS", scored, labelled),
		a.measureArcs("CLAS", content, labelled),
		a.measureArcs("MLAS", content, func(g, s int) bool {
			return morphological(g, s) && slices.EqualFunc(goldFunction[g], systemFunction[s], func(g, s int) bool { return a.goldOf[s] == g && morphological(g, s) })
		}),
		a.measureArcs("BLEX", content, func(g, s int) bool { return labelled(g, s) && lemma(g, s) }),
	}
}

// Tallies scores each gold sentence. Where the tokens differ an attachment score here is recall.
func (a *Alignment) Tallies(o Options) []Tally {
	tallies := make([]Tally, len(a.gold.sentences))
	for g, s := range a.systemOf {
		if want := &a.gold.words[g]; o.scores(want.Word) {
			tallies[want.sentence].add(s != unaligned && a.attached(g, s) && o.labelRight(want.Word, a.system.words[s].Word))
		}
	}
	for i := range tallies {
		tallies[i] = o.perSentence(tallies[i])
	}
	return tallies
}

func (a *Alignment) attached(g, s int) bool {
	if head := a.system.words[s].head; head >= 0 {
		return a.goldOf[head] == a.gold.words[g].head
	}
	return a.system.words[s].head == root && a.gold.words[g].head == root
}

func (a *Alignment) measure(name string, counts func(*placedWord) bool, agree func(g, s int) bool) Metric {
	m := Metric{Name: name}
	for g, s := range a.systemOf {
		if counts(&a.gold.words[g]) {
			m.Gold++
			m.Correct += count(s != unaligned && agree(g, s))
		}
	}
	for s := range a.system.words {
		m.System += count(counts(&a.system.words[s]))
	}
	return m
}

// measureArcs leaves out, on both sides, the words that gold has yet to attach.
func (a *Alignment) measureArcs(name string, counts func(*placedWord) bool, agree func(g, s int) bool) Metric {
	m := a.measure(name, counts, agree)
	for g, s := range a.systemOf {
		if a.gold.words[g].head == unattached {
			m.Gold -= count(counts(&a.gold.words[g]))
			m.System -= count(s != unaligned && counts(&a.system.words[s]))
		}
	}
	return m
}

func sharedSpans(name string, gold, system []span) Metric {
	m := Metric{Name: name, Gold: len(gold), System: len(system)}
	for len(gold) > 0 && len(system) > 0 {
		want, got := gold[0], system[0]
		m.Correct += count(want == got)
		gold, system = gold[count(want.start <= got.start):], system[count(got.start <= want.start):]
	}
	return m
}

// functionWords lists each word's articles, adpositions and the like.
func (d *document) functionWords() [][]int {
	children := make([][]int, len(d.words))
	for i := range d.words {
		if word := &d.words[i]; word.head >= 0 && functionLabels[universalLabel(word.Deprel)] {
			children[word.head] = append(children[word.head], i)
		}
	}
	return children
}

func same(a, b string) bool { return a == b || conllu.Canonical(a) == conllu.Canonical(b) }

func sameFeatures(a, b string) bool { return a == b || slices.Equal(universal(a), universal(b)) }

func universal(feats string) []string {
	kept := slices.DeleteFunc(strings.Split(feats, "|"), func(feature string) bool {
		name, _, _ := strings.Cut(feature, "=")
		return !universalFeatures[name]
	})
	slices.Sort(kept)
	return kept
}
