package trainer

import (
	"sync"

	"github.com/parsetune/parsetune/analysis/conllu"
	"github.com/parsetune/parsetune/analysis/fault"
	"github.com/parsetune/parsetune/trainer/neural"
	"github.com/parsetune/parsetune/trainer/tensor"
)

// engine overwrites the tree, and the columns that it predicts.
type engine interface {
	Annotate(sentences []conllu.Sentence) error
	Close()
}

// Parser is a model ready to parse on a device. Several goroutines may share one, and then take turns. To parse in
// parallel, give each its own parser and device.
type Parser struct {
	model  *Model
	turn   sync.Mutex
	engine engine
}

// ParseOptions change what Parse writes.
type ParseOptions struct {
	Overwrite  bool // replace tags, features and lemmas that the input has filled, where the model predicts them
	Confidence bool // put the probability of each word's head in MISC
}

// NewParser prepares a model. Nothing else may use the device while the parser is at work.
func NewParser(m *Model, device tensor.Device) (*Parser, error) {
	if m.transition != nil {
		return &Parser{model: m, engine: transitionEngine{m.transition.NewParser()}}, nil
	}
	return &Parser{model: m, engine: neural.NewPredictor(device, m.neural)}, device.Err()
}

// Close frees the parser's memory on its device.
func (p *Parser) Close() { p.engine.Close() }

// Predict gives a copy of sentences with the model's own annotation alone. It is what scores are taken from.
func (p *Parser) Predict(sentences []conllu.Sentence) ([]conllu.Sentence, error) {
	return p.predict(sentences, false)
}

func (p *Parser) predict(sentences []conllu.Sentence, confidence bool) ([]conllu.Sentence, error) {
	blind := conllu.Clone(sentences)
	for s := range blind {
		for i := range blind[s].Words {
			w := &blind[s].Words[i]
			w.Head, w.Deprel, w.Deps = conllu.NoHead, conllu.Blank, conllu.Blank
			if !p.model.NeedsTags() {
				w.Lemma, w.UPOS, w.XPOS, w.Feats = conllu.Blank, conllu.Blank, conllu.Blank, conllu.Blank
			}
		}
	}
	p.turn.Lock()
	defer p.turn.Unlock()
	if predictor, ok := p.engine.(*neural.Predictor); ok {
		predictor.Confidence = confidence
	} else if confidence {
		return nil, &fault.Error{Cause: "the transition engine has no probabilities", Remedy: "leave out --confidence, or use a neural model"}
	}
	return blind, p.engine.Annotate(blind)
}

// Parse writes each word's head and label, and fills its empty tags, features and lemma.
func (p *Parser) Parse(sentences []conllu.Sentence, o ParseOptions) error {
	for i := range sentences {
		if err := p.model.checkInput(&sentences[i], "input"); err != nil {
			return err
		}
	}
	predicted, err := p.predict(sentences, o.Confidence)
	if err != nil {
		return err
	}
	// Where the model knows features, "none" is an answer too.
	replacesFeats := o.Overwrite && p.model.predictsFeatures()
	fill := func(column *string, guess string) {
		if !conllu.IsFilled(*column) || o.Overwrite && conllu.IsFilled(guess) {
			*column = guess
		}
	}
	for s := range sentences {
		for i, guess := range predicted[s].Words {
			w := &sentences[s].Words[i]
			w.Head, w.Deprel, w.Misc = guess.Head, guess.Deprel, guess.Misc
			if replacesFeats {
				w.Feats = guess.Feats
			}
			fill(&w.Lemma, guess.Lemma)
			fill(&w.UPOS, guess.UPOS)
			fill(&w.XPOS, guess.XPOS)
			fill(&w.Feats, guess.Feats)
		}
	}
	return nil
}

// checkInput refuses a sentence without any tag, if the model reads tags. The fault cites file.
func (m *Model) checkInput(s *conllu.Sentence, file string) error {
	if !m.NeedsTags() || len(s.Words) == 0 || s.HasTags() {
		return nil
	}
	return &fault.Error{
		File: file, Line: s.Line, Cause: "this sentence has no tags, and the model reads them (it was trained with --tags given)",
		Remedy: "tag the input first, or train a model with --tags predict",
	}
}
