package transition

import (
	"github.com/parsetune/parsetune/analysis/conllu"
	"github.com/parsetune/parsetune/trainer/transition/feature"
	"github.com/parsetune/parsetune/trainer/transition/lift"
	"github.com/parsetune/parsetune/trainer/transition/linear"
	"github.com/parsetune/parsetune/trainer/transition/system"
	"github.com/parsetune/parsetune/trainer/transition/tagger"
)

// Parser applies a model, for one goroutine. Parsers may share a model.
type Parser struct {
	model     *Model
	tagger    *tagger.Tagger
	system    system.System
	extractor *feature.Extractor
	scorer    *linear.Scorer
	masks     [1 << system.MoveCount][2][]float32 // starting scores, by legal moves and by whether the root is the left word
	config    system.Config
	labels    []lift.Label
}

// NewParser returns a parser with its own buffers.
func (m *Model) NewParser() *Parser {
	p := &Parser{model: m, system: system.New(m.moves), extractor: m.program.NewExtractor(m.labelRelations()), scorer: m.classifier.NewScorer()}
	if m.tagger != nil {
		p.tagger = m.tagger.NewTagger()
	}
	return p
}

// Parse sets every word's Head and Deprel. A model that predicts tags first overwrites UPOS, XPOS, Feats and Lemma.
func (p *Parser) Parse(words []conllu.Word) {
	if p.tagger != nil {
		p.tagger.Tag(words)
	}
	p.extractor.Load(words)
	c := &p.config
	c.Reset(len(words))
	for legal := p.system.Advance(c); legal != 0; legal = p.system.Advance(c) {
		left, _ := p.system.Pair(c)
		scores := p.scorer.Score(p.extractor.Keys(c), p.mask(legal, left == 0))
		step := class{move: legal.First()} // where training saw none of the legal moves
		if best := linear.ArgMax(scores); scores[best] > linear.Never/2 {
			step = p.model.classes[best]
		}
		p.system.Apply(c, step.move, step.label)
	}
	p.writeTree(words)
}

func (p *Parser) mask(legal system.Moves, atRoot bool) []float32 {
	mask := &p.masks[legal][0]
	if atRoot {
		mask = &p.masks[legal][1]
	}
	if *mask == nil {
		*mask = linear.Start(len(p.model.classes), 0)
		for i, class := range p.model.classes {
			// A well-formed tree keeps the root's labels and the others apart, as its treebank did.
			misplaced := class.move.IsArc() && (atRoot && !class.fromRoot || !atRoot && !class.fromWord)
			if !legal.Has(class.move) || misplaced && p.model.moves.SingleRoot {
				(*mask)[i] = linear.Never
			}
		}
	}
	return *mask
}

func (p *Parser) writeTree(words []conllu.Word) {
	m, c := p.model, &p.config
	p.labels = p.labels[:0]
	for word := range c.None {
		if c.Head[word] == c.None {
			c.Head[word] = 0
		}
		p.labels = append(p.labels, m.labels[c.Label[word]])
	}
	tree := lift.Tree{Heads: c.Head[:c.None], Labels: p.labels}
	tree.Lower(m.lifting)
	if m.moves.SingleRoot {
		keepOneRoot(tree)
	}
	for i := range words {
		word, relation := &words[i], tree.Labels[i+1].Relation
		word.Head, word.Deprel = int(tree.Heads[i+1]), m.relations[relation]
		if relation == 0 {
			word.Deprel = m.leftover.of(word)
		}
	}
}
