package sample

import (
	"slices"

	"github.com/parsetune/parsetune/analysis/conllu"
)

const (
	deepest = 2
	animate = 0
)

type node struct {
	conllu.Word
	head *node
}

// phrase is words in their order, of which one has no head yet.
type phrase []*node

func (p phrase) top() *node {
	return p[slices.IndexFunc(p, func(n *node) bool { return n.head == nil })]
}

func (p phrase) under(head *node, label string) phrase {
	top := p.top()
	top.head, top.Deprel = head, label
	return p
}

func particle(form, upos string, head *node, label string) phrase {
	return phrase{newNode(form, form, upos)}.under(head, label)
}

// grammar makes a language with four cases, three genders and fairly free word order.
type grammar struct {
	*lexicon
	dice
	postponed phrase // modifiers that leave their noun for the sentence's end, and so cross other arcs
}

func (g *grammar) choose(lexemes []lexeme) lexeme { return lexemes[g.zipf(len(lexemes))] }

func (g *grammar) sentence() phrase {
	g.postponed = nil
	words, root := g.clause(0, g.IntN(2), true)
	words = append(words, g.postponed...)
	root.Deprel = "root"
	return append(words, particle(g.pick(".", ".", ".", ".", ".", "?", "!"), "PUNCT", root, "punct")...)
}

func (g *grammar) clause(depth, number int, withSubject bool) (phrase, *node) {
	verb, tense := g.choose(g.verbs), g.IntN(2)
	head := finite(verb.stem, "VERB", tense, number)
	core := phrase{head}
	var before, after []phrase
	place := func(p phrase, percentBefore int) {
		if g.chance(percentBefore) {
			before = slices.Insert(before, g.IntN(len(before)+1), p)
		} else {
			after = append(after, p)
		}
	}
	if g.chance(18) {
		head = infinitive(verb.stem)
		core = phrase{head}
		place(phrase{finite(g.pick("gom", "yav"), "AUX", tense, number)}.under(head, "aux"), 100)
	}
	if withSubject && g.chance(85) {
		place(g.nominal(depth, g.mostly(animate), number, nominative).under(head, "nsubj"), 72)
	}
	g.arguments(depth, verb, head, place)
	if g.chance(30) {
		place(g.adverb().under(head, "advmod"), 50)
	}
	if g.chance(8) {
		core = append(particle("nub", "PART", head, "advmod"), core...)
	}
	return g.extend(depth, number, verb, head, slices.Concat(slices.Concat(before...), core, slices.Concat(after...))), head
}

func (g *grammar) arguments(depth int, verb lexeme, head *node, place func(p phrase, percentBefore int)) {
	if verb.frame == ditransitive {
		place(g.nominal(depth+1, animate, g.number(), dative).under(head, "iobj"), 25)
	}
	if verb.frame == ditransitive || verb.frame == transitive && g.chance(90) {
		place(g.nominal(depth, g.mostly(verb.object), g.number(), accusative).under(head, "obj"), 22)
	}
	if g.chance(45 - 12*depth) {
		place(g.prepositional(depth, verb).under(head, "obl"), 20)
	}
	if verb.frame == control && depth < deepest {
		inner := g.choose(g.verbs)
		complement := infinitive(inner.stem)
		words := phrase{complement}
		g.arguments(depth+1, inner, complement, func(p phrase, _ int) { words = append(words, p...) })
		place(words.under(head, "xcomp"), 0)
	}
}

// extend adds complement, adverbial and coordinated clauses.
func (g *grammar) extend(depth, number int, verb lexeme, head *node, words phrase) phrase {
	if depth >= deepest {
		return words
	}
	switch {
	case verb.frame == saying:
		clause, inner := g.subordinate(depth, "ke")
		return slices.Concat(words, g.comma(inner), clause.under(head, "ccomp"))
	case g.chance(12):
		clause, inner := g.subordinate(depth, g.pick("dun", "yarr", "ke"))
		if g.chance(40) {
			return slices.Concat(clause.under(head, "advcl"), g.comma(inner), words)
		}
		return slices.Concat(words, g.comma(inner), clause.under(head, "advcl"))
	}
	if g.chance(12) {
		clause, inner := g.clause(depth+1, number, g.chance(50))
		return slices.Concat(words, g.conjunction(inner), clause.under(head, "conj"))
	}
	return words
}

func (g *grammar) subordinate(depth int, marker string) (phrase, *node) {
	clause, head := g.clause(depth+1, g.number(), true)
	return append(particle(marker, "SCONJ", head, "mark"), clause...), head
}

func (g *grammar) nominal(depth, category, number, nounCase int) phrase {
	noun := g.choose(g.nouns[category])
	agree := agreement{noun.gender, number, nounCase}
	switch {
	case category == animate && g.chance(22):
		return phrase{agree.inflect("j", "PRON", &adjectiveEndings)}
	case category == animate && number == 0 && g.chance(20):
		return g.name(agree)
	}
	head := agree.inflect(noun.stem, "NOUN", &nounEndings)
	words := phrase{head}
	for percent := 36; g.chance(percent); percent /= 2 {
		if adjective := g.adjectival(agree).under(head, "amod"); g.chance(72) {
			words = append(adjective, words...)
		} else {
			words = append(words, adjective...)
		}
	}
	if g.chance(40) {
		words = append(phrase{agree.inflect(g.pick(article, article, "t"), "DET", &adjectiveEndings)}.under(head, "det"), words...)
	}
	if depth < deepest {
		words = append(words, g.modifier(depth+1, category, noun, agree, head)...)
	}
	return words
}

// modifier gives what follows a noun, if anything.
func (g *grammar) modifier(depth, category int, noun lexeme, agree agreement, head *node) phrase {
	var words phrase
	switch roll := g.IntN(100); {
	case roll < 12:
		return g.nominal(depth, g.IntN(categories), g.number(), genitive).under(head, "nmod:poss")
	case roll < 20:
		other := g.nominal(depth, category, g.number(), agree.nounCase)
		conjunction := g.conjunction(other.top())
		return append(conjunction, other.under(head, "conj")...)
	case roll < 36:
		words = g.prepositional(depth, noun).under(head, "nmod")
	case roll < 43:
		clause, verb := g.clause(deepest, agree.number, false)
		pronoun := agreement{agree.gender, agree.number, nominative}.inflect("kv", "PRON", &adjectiveEndings)
		words = slices.Concat(g.comma(verb), phrase{pronoun}.under(verb, "nsubj"), clause.under(head, "acl:relcl"))
	}
	if g.postponed == nil && g.chance(35) {
		g.postponed, words = words, nil
	}
	return words
}

func (g *grammar) prepositional(depth int, governor lexeme) phrase {
	preposition := governor.preposition
	if g.chance(20) {
		preposition = g.zipf(len(prepositions))
	}
	object := g.nominal(depth, g.mostly(1+preposition%(categories-1)), g.number(), prepositionCases[preposition])
	return append(particle(prepositions[preposition], "ADP", object.top(), "case"), object...)
}

func (g *grammar) name(agree agreement) phrase {
	part := func() *node {
		name := g.choose(g.names)
		agree.gender = name.gender % 2
		return agree.inflect(capitalise(name.stem), "PROPN", &nounEndings)
	}
	words := phrase{part()}
	if g.chance(35) {
		words = append(words, phrase{part()}.under(words[0], "flat")...)
	}
	return words
}

func (g *grammar) adjectival(agree agreement) phrase {
	head := agree.inflect(g.choose(g.adjectives).stem, "ADJ", &adjectiveEndings)
	if g.chance(12) {
		return append(g.adverb().under(head, "advmod"), head)
	}
	return phrase{head}
}

func (g *grammar) adverb() phrase {
	stem := g.choose(g.adverbs).stem
	return phrase{newNode(stem+"o", stem+"o", "ADV")}
}

func (g *grammar) conjunction(head *node) phrase {
	return particle(g.pick("ö", "ö", "osk"), "CCONJ", head, "cc")
}

func (g *grammar) comma(head *node) phrase {
	if g.chance(25) {
		return nil
	}
	return particle(",", "PUNCT", head, "punct")
}

func (g *grammar) number() int { return g.IntN(3) / 2 }

func (g *grammar) mostly(category int) int {
	if g.chance(75) {
		return category
	}
	return g.IntN(categories)
}
