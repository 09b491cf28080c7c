// Package lemma turns lemmatising into classifying: a word's class is the rule that rewrites its form as its lemma.
package lemma

import "strings"

// Rule rewrites both ends of a form.
type Rule struct {
	lower                bool
	cutPrefix, addPrefix string
	cutSuffix, addSuffix string
}

// longestCompared bounds the quadratic search for a stem; longer words are rewritten whole.
const longestCompared = 200

// Between finds the rule that keeps the longest stretch that form and lemma share.
func Between(form, lemma string) Rule {
	rule := Rule{lower: lemma == strings.ToLower(lemma)}
	if rule.lower {
		form = strings.ToLower(form)
	}
	if form == lemma {
		return rule
	}
	from, to := []rune(form), []rune(lemma)
	var inForm, inLemma, stem int
	for i := range min(len(from), longestCompared) {
		for j := range min(len(to), longestCompared) {
			n := 0
			for i+n < len(from) && j+n < len(to) && from[i+n] == to[j+n] {
				n++
			}
			if n > stem {
				inForm, inLemma, stem = i, j, n
			}
		}
	}
	rule.cutPrefix, rule.cutSuffix = string(from[:inForm]), string(from[inForm+stem:])
	rule.addPrefix, rule.addSuffix = string(to[:inLemma]), string(to[inLemma+stem:])
	return rule
}

// Form is a word prepared for trying rules on.
type Form struct{ asWritten, lowered string }

// NewForm prepares a word.
func NewForm(word string) Form { return Form{word, strings.ToLower(word)} }

func (r Rule) stem(f Form) (string, bool) {
	word := f.asWritten
	if r.lower {
		word = f.lowered
	}
	word, begins := strings.CutPrefix(word, r.cutPrefix)
	word, ends := strings.CutSuffix(word, r.cutSuffix)
	return word, begins && ends
}

// Fits reports whether the rule makes a lemma of f: one that is not empty, and has no space at either end.
func (r Rule) Fits(f Form) bool {
	if _, ok := r.stem(f); !ok {
		return false
	}
	lemma := r.Apply(f)
	return lemma != "" && lemma == strings.TrimSpace(lemma)
}

// Apply rewrites a form that the rule fits.
func (r Rule) Apply(f Form) string {
	stem, _ := r.stem(f)
	return r.addPrefix + stem + r.addSuffix
}

// String names the rule. No form or lemma holds a tab.
func (r Rule) String() string {
	casing := "keep"
	if r.lower {
		casing = "lower"
	}
	return casing + "\t" + r.cutPrefix + "\t" + r.addPrefix + "\t" + r.cutSuffix + "\t" + r.addSuffix
}

// Named is the rule whose String is name.
func Named(name string) Rule {
	var parts [5]string
	for i := range parts {
		parts[i], name, _ = strings.Cut(name, "\t")
	}
	return Rule{parts[0] == "lower", parts[1], parts[2], parts[3], parts[4]}
}
