package neural

import (
	"strings"

	"github.com/parsetune/parsetune/analysis/conllu"
	"github.com/parsetune/parsetune/trainer/lemma"
)

// Limits on the size of vocabularies. What is cut is rare, and would cost every word time.
const (
	mostWords      = 200_000
	mostClasses    = 2000
	mostLemmaRules = 720
	mostFeatures   = 384
)

// lexicon is the strings that one network knows. An empty vocabulary marks a column that it does not use.
type lexicon struct {
	words, chars vocabulary
	inputs       [columns]vocabulary // of feats, the single features
	outputs      [columns]vocabulary // of lemmas, the rules
	labels       vocabulary
	rootLabels   vocabulary // those seen on arcs from the root
	innerLabels  vocabulary // those seen on other arcs
}

func (l *lexicon) vocabularies() []*vocabulary {
	all := []*vocabulary{&l.words, &l.chars, &l.labels, &l.rootLabels, &l.innerLabels}
	for c := range columns {
		all = append(all, &l.inputs[c], &l.outputs[c])
	}
	return all
}

func wordKey(form string) string { return strings.ToLower(conllu.Canonical(form)) }

func (s *shape) spelling(form string) string {
	if s.CharCase {
		return conllu.Canonical(form)
	}
	return wordKey(form)
}

// inputKey is a tag or lemma as an embedding table knows it.
func (c column) inputKey(w *conllu.Word) string {
	if c == lemmas {
		return wordKey(w.Lemma)
	}
	return conllu.Canonical(*c.of(w))
}

// answers reads the right classes off annotated sentences.
type answers struct {
	rules map[[2]string]string
}

// each visits the words that have a class in column c.
func (a *answers) each(s *conllu.Sentence, c column, visit func(word int, class string)) {
	// No features is a class like any other, in a sentence whose annotator has reached that column.
	hasFeats := false
	for i := 0; c == feats && i < len(s.Words); i++ {
		hasFeats = hasFeats || conllu.IsFilled(s.Words[i].Feats)
	}
	for i := range s.Words {
		w := &s.Words[i]
		switch value := *c.of(w); {
		case c == lemmas && conllu.IsFilled(value):
			visit(i, a.rule(w))
		case conllu.IsFilled(value):
			visit(i, conllu.Canonical(value))
		case hasFeats:
			visit(i, conllu.Blank)
		}
	}
}

func (a *answers) rule(w *conllu.Word) string {
	key := [2]string{w.Form, w.Lemma}
	if a.rules == nil {
		a.rules = map[[2]string]string{}
	}
	if _, ok := a.rules[key]; !ok {
		a.rules[key] = lemma.Between(conllu.Canonical(w.Form), conllu.Canonical(w.Lemma)).String()
	}
	return a.rules[key]
}

// newLexicon learns from treebanks, of which the first is the target. Tags to predict come from the target alone,
// but for the universal ones.
func newLexicon(r *role, treebanks [][]conllu.Sentence) *lexicon {
	l := &lexicon{}
	if r.Words {
		l.countForms(r, treebanks)
	}
	for _, c := range r.reads {
		l.inputs[c] = countInputs(c, treebanks)
	}
	for _, c := range r.predicts {
		if c == upos {
			l.outputs[c] = countOutputs(c, treebanks)
		} else {
			l.outputs[c] = countOutputs(c, treebanks[:1])
		}
	}
	if r.Parses {
		l.countLabels(treebanks)
	}
	return l
}

func eachWord(treebanks [][]conllu.Sentence, visit func(w *conllu.Word)) {
	for _, sentences := range treebanks {
		for s := range sentences {
			for i := range sentences[s].Words {
				visit(&sentences[s].Words[i])
			}
		}
	}
}

func (l *lexicon) countForms(r *role, treebanks [][]conllu.Sentence) {
	forms, words, chars := counter{}, counter{}, counter{}
	eachWord(treebanks, func(w *conllu.Word) { forms[w.Form]++ })
	for form, n := range forms {
		words[wordKey(form)] += n
		for _, char := range r.spelling(form) {
			chars[string(char)] += n
		}
	}
	l.words = words.commonest(2, mostWords)
	if r.spells() {
		l.chars = chars.commonest(2, mostWords)
	}
}

func countInputs(c column, treebanks [][]conllu.Sentence) vocabulary {
	values := counter{}
	eachWord(treebanks, func(w *conllu.Word) {
		switch {
		case !conllu.IsFilled(*c.of(w)):
		case c == feats:
			for feature := range strings.SplitSeq(c.inputKey(w), "|") {
				values[feature]++
			}
		default:
			values[c.inputKey(w)]++
		}
	})
	switch c {
	case upos:
		return values.commonest(1, mostClasses)
	case feats:
		return values.commonest(3, mostFeatures)
	default:
		return values.commonest(2, mostWords)
	}
}

func countOutputs(c column, treebanks [][]conllu.Sentence) vocabulary {
	classes, gold := counter{}, answers{}
	for _, sentences := range treebanks {
		for s := range sentences {
			gold.each(&sentences[s], c, func(_ int, class string) { classes[class]++ })
		}
	}
	switch {
	case classes.nearlyUnique():
		return vocabulary{}
	case c == lemmas:
		return classes.commonest(1, mostLemmaRules)
	default:
		return classes.commonest(1, mostClasses)
	}
}

func (l *lexicon) countLabels(treebanks [][]conllu.Sentence) {
	all, root, inner := counter{}, counter{}, counter{}
	eachWord(treebanks, func(w *conllu.Word) {
		if w.Head == conllu.NoHead || !conllu.IsFilled(w.Deprel) {
			return
		}
		label := conllu.Canonical(w.Deprel)
		if all[label]++; w.Head == 0 {
			root[label]++
		} else {
			inner[label]++
		}
	})
	if len(all) == 0 {
		all[conllu.Blank]++
	}
	l.labels, l.rootLabels, l.innerLabels = all.commonest(1, len(all)), root.commonest(1, len(all)), inner.commonest(1, len(all))
}
