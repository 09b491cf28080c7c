package sample

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/parsetune/parsetune/analysis/conllu"
)

const (
	article    = "ul"
	categories = 4 // of meaning; the first is animate
)

const (
	nominative = iota
	accusative
	dative
	genitive
)

var (
	caseNames   = []string{"Nom", "Acc", "Dat", "Gen"}
	genderNames = []string{"Masc", "Fem", "Neut"}
	numberNames = []string{"Sing", "Plur"}
	tenseNames  = []string{"Pres", "Past"}

	prepositions     = []string{"mu", "ko", "vesh", "di", "tumar", "eb", "zel"}
	prepositionCases = []int{dative, accusative, genitive, dative, accusative, genitive, dative}

	// Endings by gender, number and case. Many coincide, so that context has to tell them apart.
	nounEndings = [3][2][4]string{
		{{"", "en", "u", "a"}, {"i", "i", "em", "ov"}},
		{{"a", "u", "e", "e"}, {"e", "e", "em", ""}},
		{{"o", "o", "u", "a"}, {"a", "a", "em", "ov"}},
	}
	adjectiveEndings = [3][2][4]string{
		{{"ë", "en", "om", "es"}, {"i", "i", "im", "ih"}},
		{{"a", "u", "ei", "ei"}, {"i", "i", "im", "ih"}},
		{{"o", "o", "om", "es"}, {"a", "a", "im", "ih"}},
	}
	verbEndings = [2][2]string{{"et", "en"}, {"la", "li"}} // by tense and number
)

// lexeme is a stem, with the habits that a parser can learn only word by word.
type lexeme struct {
	stem        string
	gender      int
	preposition int // the one whose phrases it attracts
	frame       frame
	object      int // the category of noun that a verb prefers
}

type frame int

const (
	intransitive frame = iota
	transitive
	ditransitive
	saying
	control
)

type lexicon struct {
	nouns                             [categories][]lexeme
	verbs, adjectives, adverbs, names []lexeme
}

func newLexicon() *lexicon {
	d := dice{rand.New(rand.NewPCG(0, 0))}
	l := &lexicon{verbs: d.lexemes(160), adjectives: d.lexemes(110), adverbs: d.lexemes(40), names: d.lexemes(70)}
	for category := range l.nouns {
		l.nouns[category] = d.lexemes(130)
		for i := 3; i < len(l.nouns[category]); i += 8 { // some stems are both noun and verb
			l.nouns[category][i].stem = l.verbs[i+category].stem
		}
	}
	return l
}

func (d dice) lexemes(n int) []lexeme {
	frames := []frame{transitive, intransitive, transitive, saying, ditransitive, transitive, control, intransitive, transitive}
	made := make([]lexeme, n)
	for i := range made {
		syllables := make([]string, 1+d.IntN(2))
		for j := range syllables {
			syllables[j] = d.pick("b", "d", "f", "g", "k", "l", "m", "n", "p", "r", "s", "t", "v", "z", "sh", "br", "tr", "sk") + d.pick("a", "e", "i", "o", "u", "a", "ö")
		}
		stem := strings.Join(syllables, "") + d.pick("d", "k", "l", "m", "n", "r", "s", "t", "v", "nd", "rk", "sh")
		made[i] = lexeme{stem: stem, gender: d.IntN(3), preposition: d.zipf(len(prepositions)), frame: frames[i%len(frames)], object: d.IntN(categories)}
	}
	return made
}

// agreement is what a noun shares with its article and adjectives.
type agreement struct{ gender, number, nounCase int }

func (a agreement) inflect(stem, upos string, endings *[3][2][4]string) *node {
	n := newNode(stem+endings[a.gender][a.number][a.nounCase], stem, upos)
	n.XPOS += "." + caseNames[a.nounCase]
	n.Feats = fmt.Sprintf("Case=%s|Gender=%s|Number=%s", caseNames[a.nounCase], genderNames[a.gender], numberNames[a.number])
	return n
}

func finite(stem, upos string, tense, number int) *node {
	n := newNode(stem+verbEndings[tense][number], stem, upos)
	n.XPOS += ".Fin"
	n.Feats = fmt.Sprintf("Number=%s|Tense=%s|VerbForm=Fin", numberNames[number], tenseNames[tense])
	return n
}

func infinitive(stem string) *node {
	n := newNode(stem+"e", stem, "VERB")
	n.XPOS, n.Feats = n.XPOS+".Inf", "VerbForm=Inf"
	return n
}

func newNode(form, lemma, upos string) *node {
	return &node{Word: conllu.Word{Form: form, Lemma: lemma, UPOS: upos, XPOS: upos[:3], Feats: conllu.Blank}}
}
