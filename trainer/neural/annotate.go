package neural

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/parsetune/parsetune/analysis/conllu"
	"github.com/parsetune/parsetune/trainer/lemma"
)

// eachToken visits the words of a batch with their rows.
func eachToken(sentences []*conllu.Sentence, visit func(row int, w *conllu.Word)) {
	row := 0
	for _, s := range sentences {
		for i := range s.Words {
			visit(row+1+i, &s.Words[i])
		}
		row += len(s.Words) + 1
	}
}

func (p *Predictor) writeTags(ballots *[columns]ballot, sentences []*conllu.Sentence) {
	for c := range columns {
		if b := &ballots[c]; len(b.voters) > 0 {
			eachToken(sentences, func(row int, w *conllu.Word) {
				if c == lemmas {
					w.Lemma = p.lemma(b, row, w)
				} else {
					*c.of(w) = b.classes.names[b.winner(row, nil)]
				}
			})
		}
	}
}

func (p *Predictor) lemma(b *ballot, row int, w *conllu.Word) string {
	text := conllu.Canonical(w.Form)
	if known, ok := p.model.lemmas[entry{text, w.UPOS}]; ok {
		return known
	}
	form := lemma.NewForm(text)
	if rule := b.winner(row, func(rule int) bool { return p.rules[rule].Fits(form) }); rule != noTarget {
		return conllu.Canonical(p.rules[rule].Apply(form))
	}
	return text
}

func (p *Predictor) writeHeads(tokens int) {
	first := p.members[0].parser
	over := first.pass.sentences
	stride := over.Longest()
	decode := p.decoder.MST
	if first.shape.Projective {
		decode = p.decoder.Eisner
	}
	p.heads, p.headRows = resized(p.heads, tokens), resized(p.headRows, tokens)
	for s, sentence := range p.sentences {
		start, length := over.Span(s)
		decode(p.arcs[start*stride:], stride, length, first.shape.SingleRoot, p.heads[start:])
		p.headRows[start] = int32(start)
		for i := range sentence.Words {
			w, row := &sentence.Words[i], start+1+i
			w.Head, p.headRows[row] = int(p.heads[row]), int32(start)+p.heads[row]
			if p.Confidence {
				w.Misc = withConfidence(w.Misc, probability(p.arcs[row*stride:][:length], w.Head))
			}
		}
	}
}

func (p *Predictor) writeLabels(tokens int) {
	p.labels.open(tokens)
	for _, member := range p.members {
		p.tape.Reset()
		net := member.parser
		views := treeScores{labelDep: p.tape.Constant(member.labelDep, net.shape.LabelDim), labelHead: p.tape.Constant(member.labelHead, net.shape.LabelDim)}
		p.labels.cast(p.tape.Device, net.Network, net.graph.tree.labels(&net.pass, views, p.headRows).Matrix)
	}
	eachToken(p.sentences, func(row int, w *conllu.Word) {
		fits := p.fits[0]
		if w.Head == 0 {
			fits = p.fits[1]
		}
		label := p.labels.winner(row, func(label int) bool { return fits[label] })
		if label == noTarget {
			label = p.labels.winner(row, nil)
		}
		w.Deprel = p.labels.classes.names[label]
	})
}

func probability(scores []float32, chosen int) float64 {
	var sum float64
	for _, score := range scores {
		sum += math.Exp(float64(score - scores[chosen]))
	}
	return 1 / sum
}

// ConfidenceKey names, in MISC, the probability of a word's head.
const ConfidenceKey = "Confidence"

func withConfidence(misc string, probability float64) string {
	attributes := slices.DeleteFunc(strings.Split(misc, "|"), func(attribute string) bool {
		return !conllu.IsFilled(attribute) || strings.HasPrefix(attribute, ConfidenceKey+"=")
	})
	return strings.Join(append(attributes, ConfidenceKey+"="+strconv.FormatFloat(probability, 'f', 3, 64)), "|")
}
