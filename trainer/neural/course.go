package neural

import (
	"slices"
	"strings"

	"github.com/parsetune/parsetune/analysis/conllu"
	"github.com/parsetune/parsetune/analysis/fault"
	"github.com/parsetune/parsetune/trainer/settings"
	"github.com/parsetune/parsetune/trainer/tensor"
)

// Course is what one parser, and its tagger if it has one, learn from.
type Course struct {
	Settings settings.Settings
	Train    []conllu.Sentence   // may be empty, if there are related treebanks
	Related  [][]conllu.Sentence // of other languages
	Vectors  *Vectors
	Seed     uint64

	lemmas dictionary // of Train, once a model has needed it
}

func (c *Course) delexicalised() bool {
	return len(c.Related) > 0 && (len(c.Train) == 0 || c.Settings.Neural.Transfer == settings.TransferDelexicalised)
}

// treebanks lists the data, the target first.
func (c *Course) treebanks() [][]conllu.Sentence {
	all := [][]conllu.Sentence{c.Train}
	if len(c.Train) > 0 && c.Settings.Neural.Transfer == settings.TransferOwn {
		return all
	}
	own := map[string]bool{}
	eachWord(all, func(w *conllu.Word) { own[w.Deprel] = true })
	for _, related := range c.Related {
		// A subtype that the target lacks belongs to the other language.
		related = conllu.Clone(related)
		eachWord([][]conllu.Sentence{related}, func(w *conllu.Word) {
			if !own[w.Deprel] {
				w.Deprel, _, _ = strings.Cut(w.Deprel, ":")
			}
		})
		all = append(all, related)
	}
	return all
}

// taggerRecurrentDropout is to the parser's as 50% is to 33% in the paper.
const taggerRecurrentDropout = 1.5

// NewTagger starts the separate tagger. It returns nil if there is to be none.
func (c *Course) NewTagger(d tensor.Device) *Learner {
	tagger, _ := roles(&c.Settings, c.delexicalised())
	if tagger == nil {
		return nil
	}
	treebanks := c.treebanks()
	data := c.corpus(tagger, treebanks)
	if !slices.ContainsFunc(data.lexicon.outputs[:], func(v vocabulary) bool { return v.size() > 0 }) {
		return nil
	}
	rates := c.Settings.Neural
	rates.RecurrentDropout = min(0.9, taggerRecurrentDropout*rates.RecurrentDropout)
	return newLearner(d, data, rates, c.Seed)
}

// NewParser starts the parser. Given a tagger, it learns from the tags that the tagger predicts for the target.
func (c *Course) NewParser(d tensor.Device, tagger *Network) (*Learner, error) {
	_, parser := roles(&c.Settings, c.delexicalised())
	treebanks := c.treebanks()
	if tagger != nil {
		treebanks[0] = conllu.Clone(c.Train)
		predictor := NewPredictor(d, &Model{Members: []Member{{Tagger: tagger}}, Vectors: c.Vectors})
		defer predictor.Close()
		if err := predictor.Annotate(treebanks[0]); err != nil {
			return nil, err
		}
	} else if c.Settings.Tags == settings.TagsPredict {
		parser.reads = nil
	}
	parser.SingleRoot = hasSingleRoots(treebanks)
	data := c.corpus(&parser, treebanks)
	if !parser.Words && data.lexicon.inputs[upos].size() == 0 {
		return nil, &fault.Error{
			Cause:  "a delexicalised parser reads tags alone, and the treebanks have no UPOS tags",
			Remedy: "fill the fourth column, or set transfer=joint",
		}
	}
	return newLearner(d, data, c.Settings.Neural, c.Seed), nil
}

func (c *Course) corpus(r *role, treebanks [][]conllu.Sentence) *corpus {
	if r.Words && c.Vectors != nil && c.Settings.Neural.Vectors {
		r.VectorDim = c.Vectors.Dim
	}
	if r.Words {
		r.Treebanks = len(treebanks)
	}
	data := newCorpus(&Network{shape: r.shape, lexicon: newLexicon(r, treebanks)}, c.Vectors)
	for i, sentences := range treebanks {
		data.addAnnotated(sentences, i)
	}
	return data
}

// hasSingleRoots judges the first treebank that has trees. One tree in a hundred with several roots counts as a slip.
func hasSingleRoots(treebanks [][]conllu.Sentence) bool {
	var trees, several int
	for _, sentences := range treebanks {
		for i := range sentences {
			if sentences[i].HasTree() {
				trees++
				several += min(1, sentences[i].Roots()-1)
			}
		}
		if trees > 0 {
			break
		}
	}
	return 100*several <= trees
}
