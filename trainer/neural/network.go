package neural

import "github.com/parsetune/parsetune/trainer/tensor"

// Network is a tagger, a parser, or both in one, with its weights in main memory. It does not change once trained.
type Network struct {
	shape   shape
	lexicon *lexicon
	values  []float32
}

// graph is a network's layers. They compute once their weights are bound to a device's memory.
type graph struct {
	weights
	shape    *shape
	embedder *embedder
	encoder  []lstm
	tags     *tagScorer  // nil if it does not tag
	tree     *treeScorer // nil if it does not parse
}

func (n *Network) graph() *graph {
	s := &n.shape
	g := &graph{shape: s}
	g.embedder = g.weights.embedder(s, n.lexicon)
	in := g.embedder.width
	for range s.Layers {
		g.encoder, in = append(g.encoder, g.lstm(in, s.Hidden, 2)), 2*s.Hidden
	}
	if s.Parses {
		g.tags, g.tree = g.tagScorer(s, n.lexicon, in+g.embedder.width), g.treeScorer(s, n.lexicon.labels.size())
	} else {
		g.tags = g.tagScorer(s, n.lexicon, in)
	}
	return g
}

type scores struct {
	tags [columns]tensor.Tensor // absent for columns that are not predicted
	treeScores
}

func (g *graph) apply(p *pass) (s scores) {
	input := g.embedder.apply(p)
	states := input
	for depth, layer := range g.encoder {
		h, _ := layer.apply(p, p.drop(states), p.sentences)
		if g.shape.Residual && depth > 0 {
			h = p.Add(h, states)
		}
		states = h
		// A parser reads tags off its first layer, which leaves the others to the syntax.
		if g.tags != nil && g.tree != nil && depth == 0 {
			s.tags = g.tags.apply(p, p.Join(states, input))
		}
	}
	if g.tree != nil {
		s.treeScores = g.tree.apply(p, states)
	} else {
		s.tags = g.tags.apply(p, states)
	}
	return s
}

// addLoss adds the batch's cross-entropy for each word to loss.
func (g *graph) addLoss(p *pass, loss tensor.Matrix) {
	s, perWord := g.apply(p), 1/float32(p.words)
	tagWeight := perWord
	if g.tree != nil {
		p.SoftmaxLoss(loss, s.arcs, p.heads, perWord)
		p.SoftmaxLoss(loss, g.tree.labels(p, s.treeScores, p.headRows), p.labels, perWord)
		tagWeight *= float32(p.rates.TagWeight)
	}
	for c, classes := range s.tags {
		if classes.Present() {
			p.SoftmaxLoss(loss, classes, p.targets[c], tagWeight)
		}
	}
}
