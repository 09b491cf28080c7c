package score

import (
	"slices"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"github.com/parsetune/parsetune/analysis/conllu"
)

// maxKnotCells bounds the table for one chain of overlapping multiword tokens. Real chains have a few words; a longer one stays unaligned.
const maxKnotCells = 1 << 24

// Alignment pairs the words of a system's output with the gold words, as the CoNLL 2018 shared task did.
type Alignment struct {
	gold, system *document
	goldOf       []int // for each system word, its gold word or unaligned
	systemOf     []int
	lower        cases.Caser
}

// Align accepts any two divisions of the same text into sentences, tokens and words. Both files must have sentences.
func Align(gold, system *conllu.File) (*Alignment, error) {
	a := &Alignment{gold: newDocument(gold), system: newDocument(system), lower: cases.Lower(language.Und)}
	if err := checkSameText(a.gold, a.system); err != nil {
		return nil, err
	}
	a.goldOf, a.systemOf = slices.Repeat([]int{unaligned}, len(a.system.words)), slices.Repeat([]int{unaligned}, len(a.gold.words))
	for g, s := 0, 0; g < len(a.gold.words) && s < len(a.system.words); {
		switch want, got := &a.gold.words[g], &a.system.words[s]; {
		case want.multiword || got.multiword:
			goldKnot, systemKnot := a.findKnot(g, s)
			a.pairByForm(goldKnot, systemKnot)
			g, s = goldKnot.end, systemKnot.end
		case want.span == got.span:
			a.goldOf[s], a.systemOf[g] = g, s
			g, s = g+1, s+1
		case want.start <= got.start:
			g++
		default:
			s++
		}
	}
	return a, nil
}

// findKnot gives the words on each side that lie within a chain of overlapping multiword tokens.
func (a *Alignment) findKnot(g, s int) (goldKnot, systemKnot span) {
	gold, system := a.gold.words, a.system.words
	end := system[s].end
	if gold[g].multiword {
		end = gold[g].end
		s += count(!system[s].multiword && system[s].start < gold[g].start)
	} else {
		g += count(gold[g].start < system[s].start)
	}
	inside := func(words []placedWord, i int) bool {
		return i < len(words) && (words[i].end <= end && !words[i].multiword || words[i].multiword && words[i].start < end)
	}
	take := func(words []placedWord, knot *span) {
		if word := &words[knot.end]; word.multiword {
			end = max(end, word.end)
		}
		knot.end++
	}
	goldKnot, systemKnot = span{g, g}, span{s, s}
	for inside(gold, goldKnot.end) || inside(system, systemKnot.end) {
		if g, s := goldKnot.end, systemKnot.end; s == len(system) || g < len(gold) && gold[g].start <= system[s].start {
			take(gold, &goldKnot)
		} else {
			take(system, &systemKnot)
		}
	}
	if goldKnot.end == g && systemKnot.end == s { // a multiword token of spaces alone covers no text
		return span{g, g + count(g < len(gold))}, span{s, s + count(s < len(system))}
	}
	return goldKnot, systemKnot
}

// pairByForm pairs the longest common subsequence of the lower-cased forms.
func (a *Alignment) pairByForm(goldKnot, systemKnot span) {
	want, got := a.lowerForms(a.gold, goldKnot), a.lowerForms(a.system, systemKnot)
	width := len(got) + 1
	if len(want)*width > maxKnotCells {
		return
	}
	longest := make([]int32, (len(want)+1)*width)
	for g, form := range slices.Backward(want) {
		for s, other := range slices.Backward(got) {
			at := g*width + s
			if longest[at] = max(longest[at+width], longest[at+1]); form == other {
				longest[at] = longest[at+width+1] + 1
			}
		}
	}
	for g, s := 0, 0; g < len(want) && s < len(got); {
		switch at := g*width + s; {
		case want[g] == got[s]:
			a.goldOf[systemKnot.start+s], a.systemOf[goldKnot.start+g] = goldKnot.start+g, systemKnot.start+s
			g, s = g+1, s+1
		case longest[at] == longest[at+width]:
			g++
		default:
			s++
		}
	}
}

func (a *Alignment) lowerForms(d *document, knot span) []string {
	forms := make([]string, 0, knot.end-knot.start)
	for _, word := range d.words[knot.start:knot.end] {
		form := conllu.Canonical(word.Form)
		if !word.multiword {
			form = conllu.Canonical(string(d.text[word.start:word.end]))
		}
		forms = append(forms, a.lower.String(form))
	}
	return forms
}
