package neural

import "github.com/parsetune/parsetune/trainer/tensor"

// tagScorer rates the classes of each predicted column (equations 19 and 20, with one perceptron for all).
type tagScorer struct {
	hidden  dense
	classes [columns]*dense
}

// tagScorer is nil for a network that predicts no column.
func (w *weights) tagScorer(s *shape, l *lexicon, in int) *tagScorer {
	var t *tagScorer
	for c, classes := range l.outputs {
		if classes.size() == 0 {
			continue
		}
		if t == nil {
			t = &tagScorer{hidden: w.dense(in, s.Hidden)}
		}
		t.classes[c] = new(w.classifier(s.Hidden, classes.size()))
	}
	return t
}

func (t *tagScorer) apply(p *pass, states tensor.Tensor) (scores [columns]tensor.Tensor) {
	h := t.hidden.perceptron(p, states)
	for c, classifier := range t.classes {
		if classifier != nil {
			scores[c] = classifier.apply(p, h)
		}
	}
	return scores
}

// treeScorer is the biaffine classifiers of heads and labels (equations 4 to 10).
type treeScorer struct {
	*shape
	views    dense // the four perceptrons, as one
	arc      dense // W and b of equation 8, then the distances
	label    dense
	bilinear *weight // U of equation 10; nil where labels are rated from an elementwise product
}

func (w *weights) treeScorer(s *shape, labels int) *treeScorer {
	t := &treeScorer{shape: s, views: w.dense(2*s.Hidden, 2*s.ArcDim+2*s.LabelDim)}
	if s.Distance {
		t.arc = w.classifier(s.ArcDim, s.ArcDim+tensor.DistanceBuckets)
	} else {
		t.arc = w.classifier(s.ArcDim, s.ArcDim)
	}
	if s.Biaffine {
		t.label, t.bilinear = w.classifier(2*s.LabelDim, labels), w.declare(s.LabelDim, labels*s.LabelDim, 0)
	} else {
		t.label = w.classifier(3*s.LabelDim, labels)
	}
	return t
}

// treeScores is the scores of heads, and what rating labels needs once heads are chosen.
type treeScores struct {
	arcs                tensor.Tensor // [tokens, longest sentence]
	labelDep, labelHead tensor.Tensor // [tokens, label_dim]
}

func (t *treeScorer) apply(p *pass, states tensor.Tensor) treeScores {
	views := t.views.perceptron(p, states)
	dep, head := views.Columns(0, t.ArcDim), views.Columns(t.ArcDim, t.ArcDim)
	wanted := t.arc.apply(p, dep)
	return treeScores{
		arcs:      p.Arcs(wanted.Columns(0, t.ArcDim), head, wanted.Columns(t.ArcDim, wanted.Cols-t.ArcDim), p.sentences),
		labelDep:  views.Columns(2*t.ArcDim, t.LabelDim),
		labelHead: views.Columns(2*t.ArcDim+t.LabelDim, t.LabelDim),
	}
}

// labels rates the labels of the arcs from the rows headRows.
func (t *treeScorer) labels(p *pass, scores treeScores, headRows []int32) tensor.Tensor {
	dep, head := scores.labelDep, p.Gather(scores.labelHead, headRows)
	if t.bilinear == nil {
		return t.label.apply(p, p.Join(dep, head, p.Multiply(dep, head)))
	}
	return p.Add(t.label.apply(p, p.Join(dep, head)), p.Bilinear(dep, t.bilinear.Tensor, head))
}
