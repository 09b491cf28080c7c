package tagger

import (
	"maps"
	"slices"

	"github.com/parsetune/parsetune/analysis/conllu"
	"github.com/parsetune/parsetune/trainer/lemma"
	"github.com/parsetune/parsetune/trainer/modelfile"
	"github.com/parsetune/parsetune/trainer/transition/linear"
)

// lemmatiser rewrites a form by the commonest rule of the most similar training words.
type lemmatiser struct {
	rules  []lemma.Rule // none if the treebank has no lemmas
	ruleOf map[uint64]int32
}

const noRule = -1

// likenesses lists the ways in which words can be similar, closest first.
func likenesses(s *spelling, h history) [8]uint64 {
	keys := [...]uint64{
		linear.Join(s.lower, h.whole), linear.Join(s.lower, h.coarse),
		linear.Join(s.suffixes[4], h.whole), linear.Join(s.suffixes[3], h.whole), linear.Join(s.suffixes[2], h.whole),
		linear.Join(s.suffixes[1], h.whole), linear.Join(s.suffixes[0], h.whole), h.whole,
	}
	for i := range keys {
		keys[i] = linear.Join(keys[i], uint64(i+1)<<40)
	}
	return keys
}

func (l *lemmatiser) lemma(form string, s *spelling, h history) string {
	if len(l.rules) == 0 {
		return conllu.Blank
	}
	form = conllu.Canonical(form)
	prepared := lemma.NewForm(form)
	for _, key := range likenesses(s, h) {
		if rule, known := l.ruleOf[key]; known && l.rules[rule].Fits(prepared) {
			return conllu.Canonical(l.rules[rule].Apply(prepared))
		}
	}
	return form
}

func (c *corpus) findRules() {
	type pair struct{ form, lemma string }
	byPair, numbers := map[pair]int32{}, map[lemma.Rule]int32{}
	c.ruleOf = make([][]int32, len(c.sentences))
	for s, sentence := range c.sentences {
		for _, word := range sentence.Words {
			number, known := byPair[pair{word.Form, word.Lemma}]
			if word.Lemma == conllu.Blank {
				number = noRule
			} else if !known {
				rule := lemma.Between(conllu.Canonical(word.Form), conllu.Canonical(word.Lemma))
				if number, known = numbers[rule]; !known {
					number = int32(len(c.rules))
					numbers[rule], c.rules = number, append(c.rules, rule)
				}
				byPair[pair{word.Form, word.Lemma}] = number
			}
			c.ruleOf[s] = append(c.ruleOf[s], number)
		}
	}
}

func (c *corpus) learnLemmas(chosen []int) *lemmatiser {
	l := &lemmatiser{rules: c.rules, ruleOf: map[uint64]int32{}}
	var ballots linear.Index
	var votes []int32
	votesFor := func(key uint64, rule int32) *int32 {
		id := ballots.Add(linear.Join(key, uint64(rule)<<1))
		if int(id) == len(votes) {
			votes = append(votes, 0)
		}
		return &votes[id]
	}
	for _, s := range chosen {
		for i, rule := range c.ruleOf[s] {
			if rule == noRule || c.targets[s][i] == untagged {
				continue
			}
			for _, key := range likenesses(&c.spellings[s][padding+i], history{}.after(c.tags, c.targets[s][i])) {
				count := votesFor(key, rule)
				*count++
				if leader, known := l.ruleOf[key]; !known || leader != rule && *count > *votesFor(key, leader) {
					l.ruleOf[key] = rule
				}
			}
		}
	}
	return l
}

func (l *lemmatiser) encode(e *modelfile.Encoder) {
	names := make([]string, len(l.rules))
	for i, rule := range l.rules {
		names[i] = rule.String()
	}
	e.Texts(names)
	keys := slices.Sorted(maps.Keys(l.ruleOf))
	linear.EncodeKeys(e, keys)
	for _, key := range keys {
		e.Int(int(l.ruleOf[key]))
	}
}

func decodeLemmatiser(d *modelfile.Decoder) *lemmatiser {
	l := &lemmatiser{}
	for _, name := range d.Texts() {
		l.rules = append(l.rules, lemma.Named(name))
	}
	keys := linear.DecodeKeys(d)
	l.ruleOf = make(map[uint64]int32, len(keys))
	for _, key := range keys {
		l.ruleOf[key] = int32(d.IntIn(0, len(l.rules)-1))
	}
	return l
}
