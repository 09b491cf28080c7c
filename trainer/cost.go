package trainer

import (
	"github.com/parsetune/parsetune/analysis"
	"github.com/parsetune/parsetune/trainer/settings"
)

// size is a network's demands.
type size struct {
	weights  float64
	products float64 // multiplications for each word, forwards
	states   float64 // values kept for each word
}

func sizeOf(n *settings.Neural, p analysis.Profile) (s size) {
	layer := func(in, out int, usesPerWord float64) {
		s.weights += float64(in * out)
		s.products += usesPerWord * float64(in*out)
		s.states += usesPerWord * float64(4*in+2*out)
	}
	const distinctShare = 0.6 // of a batch's words
	chars := distinctShare * (p.MeanWordLength + 1)
	switch n.CharModel {
	case settings.CharBiLSTM:
		layer(n.CharDim+n.CharHidden, 8*n.CharHidden, chars)
	case settings.CharAttention:
		layer(n.CharDim+n.CharHidden, 4*n.CharHidden, chars)
	}
	in := 2 * n.WordDim
	for range n.Layers {
		layer(in+n.Hidden, 8*n.Hidden, 1)
		in = 2 * n.Hidden
	}
	layer(in, 2*n.ArcDim+2*n.LabelDim, 1)
	layer(n.ArcDim, n.ArcDim, 1)
	if n.LabelScorer == settings.LabelBiaffine {
		layer(n.LabelDim, n.LabelDim*len(p.Labels), 1)
	}
	if n.Tagging == settings.TaggingJoint {
		const lemmaRules, mostClasses = 700, 2000
		layer(n.Hidden, in+2*n.WordDim+min(p.Lemma.Distinct, lemmaRules)+min(p.Feats.Distinct, mostClasses)+min(p.XPOS.Distinct, mostClasses), 1)
	}
	s.weights += float64(p.Types / 2 * n.WordDim)
	return s
}

// Cost estimates the time that the neural parser takes to learn from one word, in no unit: only ratios mean anything.
func Cost(s settings.Settings, p analysis.Profile) float64 {
	// Moving a value through memory, or updating a weight, takes as long as this many multiplications on a CPU.
	const perState, perUpdate = 20, 70
	size := sizeOf(&s.Neural, p)
	return size.products + perState*size.states + perUpdate*size.weights/float64(max(1, min(s.Neural.BatchWords, p.Words)))
}

// Memory estimates the bytes that training needs, the treebank included.
func Memory(s settings.Settings, p analysis.Profile) int64 {
	if s.Engine == settings.EngineTransition {
		return transitionMemory(p)
	}
	const (
		fixed        = 64 << 20
		perWord      = 600     // the treebank, read and encoded
		weightCopies = 10      // gradient, moments, average, packed copies, snapshots
		slack        = 4.0 / 3 // of scratch memory
	)
	size, longest := sizeOf(&s.Neural, p), float64(p.LongestSentence)
	rows := float64(min(s.Neural.BatchWords, p.Words)) + longest
	return fixed + perWord*int64(p.Words) + int64(4*(weightCopies*size.weights+slack*rows*(size.states+3*longest)))
}
