package neural

import (
	"slices"

	"github.com/parsetune/parsetune/analysis/conllu"
	"github.com/parsetune/parsetune/trainer/decode"
	"github.com/parsetune/parsetune/trainer/lemma"
	"github.com/parsetune/parsetune/trainer/tensor"
)

// predictionWords is a batch that fills the vector units and still fits the cache.
const predictionWords = 1500

// Predictor is a model on a device. One goroutine uses it at a time.
type Predictor struct {
	// Confidence adds the probability of each word's head to MISC.
	Confidence bool

	model   *Model
	tape    tensor.Tape
	members []placedMember
	tags    [columns]ballot
	labels  ballot
	rules   []lemma.Rule
	fits    [2][]bool // for each label: may it be on an inner arc; on one from the root
	decoder decode.Decoder

	order, numbers  []int32
	sentences       []*conllu.Sentence // of the batch at hand
	arcs, scores    []float32
	heads, headRows []int32
}

type placedMember struct {
	tagger, parser *placed
	tags           [columns]ballot // the tagger's alone, for its parser to read

	labelDep, labelHead []float32 // of the batch, kept until the members have voted on the heads
}

// placed is one network on the device.
type placed struct {
	*Network
	graph  *graph
	memory tensor.Matrix
	pass   pass
	scores scores
}

// NewPredictor copies a model to a device.
func NewPredictor(d tensor.Device, m *Model) *Predictor {
	p := &Predictor{model: m, tape: tensor.Tape{Device: d}, members: make([]placedMember, len(m.Members))}
	for i, member := range m.Members {
		p.members[i].tagger, p.members[i].parser = p.place(member.Tagger), p.place(member.Parser)
		for c := 0; member.Tagger != nil && c < int(columns); c++ {
			p.members[i].tags[c].enrol(member.Tagger, member.Tagger.lexicon.outputs[c])
		}
	}
	for _, name := range p.tags[lemmas].classes.names {
		p.rules = append(p.rules, lemma.Named(name))
	}
	for _, label := range p.labels.classes.names {
		var inner, root bool
		for n := range p.labels.voters {
			inner = inner || n.lexicon.innerLabels.class(label) != noTarget
			root = root || n.lexicon.rootLabels.class(label) != noTarget
		}
		p.fits[0], p.fits[1] = append(p.fits[0], inner), append(p.fits[1], root)
	}
	return p
}

func (p *Predictor) place(n *Network) *placed {
	if n == nil {
		return nil
	}
	net := &placed{Network: n, graph: n.graph(), memory: upload(p.tape.Device, n.values)}
	net.graph.bind(tensor.Tensor{Matrix: net.memory})
	net.pass = pass{Tape: &p.tape, batch: &batch{corpus: newCorpus(n, p.model.Vectors)}}
	for c := range columns {
		p.tags[c].enrol(n, n.lexicon.outputs[c])
	}
	p.labels.enrol(n, n.lexicon.labels)
	return net
}

// Close frees the predictor's memory on its device.
func (p *Predictor) Close() {
	for _, member := range p.members {
		for _, net := range []*placed{member.tagger, member.parser} {
			if net != nil {
				p.tape.Device.Free(net.memory)
			}
		}
	}
}

// Annotate overwrites the columns that the model predicts.
func (p *Predictor) Annotate(sentences []conllu.Sentence) error {
	p.order = p.order[:0]
	for i := range sentences {
		p.order = append(p.order, int32(i))
	}
	slices.SortStableFunc(p.order, func(a, b int32) int { return len(sentences[b].Words) - len(sentences[a].Words) })
	for rest := p.order; len(rest) > 0 && p.tape.Device.Err() == nil; {
		p.sentences, p.numbers = p.sentences[:0], p.numbers[:0]
		tokens := 0
		for ; len(rest) > 0 && tokens < predictionWords; rest = rest[1:] {
			p.numbers, p.sentences = append(p.numbers, int32(len(p.numbers))), append(p.sentences, &sentences[rest[0]])
			tokens += len(sentences[rest[0]].Words) + 1
		}
		p.annotateBatch(tokens)
	}
	return p.tape.Device.Err()
}

func (p *Predictor) annotateBatch(tokens int) {
	for c := range p.tags {
		p.tags[c].open(tokens)
	}
	for i := range p.members {
		p.tape.Reset() // the members take turns in the same scratch memory
		member, input := &p.members[i], p.sentences
		if member.tagger != nil {
			p.run(member.tagger, input)
			input = p.tagForParser(member, tokens)
		}
		if member.parser != nil {
			p.run(member.parser, input)
			p.keepTreeScores(member, i)
		}
	}
	p.writeTags(&p.tags, p.sentences)
	if len(p.labels.voters) > 0 {
		p.writeHeads(tokens)
		p.writeLabels(tokens)
	}
}

func (p *Predictor) run(net *placed, sentences []*conllu.Sentence) {
	net.pass.corpus.clear()
	for _, s := range sentences {
		net.pass.corpus.add(s, 0)
	}
	net.pass.fill(p.numbers)
	net.scores = net.graph.apply(&net.pass)
	net.vote(&p.tags)
}

// keepTreeScores adds the nth member's arcs to the mean score, which is the geometric mean of the probabilities.
func (p *Predictor) keepTreeScores(member *placedMember, n int) {
	read := func(into []float32, from tensor.Tensor) []float32 {
		into = resized(into, from.Rows*from.Cols)
		p.tape.Device.Read(into, from.Matrix)
		return into
	}
	scores := member.parser.scores
	member.labelDep, member.labelHead = read(member.labelDep, scores.labelDep), read(member.labelHead, scores.labelHead)
	if n == 0 {
		p.arcs = read(p.arcs, scores.arcs)
		return
	}
	p.scores = read(p.scores, scores.arcs)
	for j, score := range p.scores {
		p.arcs[j] += (score - p.arcs[j]) / float32(n+1)
	}
}

func (net *placed) vote(ballots *[columns]ballot) {
	for c, scores := range net.scores.tags {
		if scores.Present() {
			ballots[c].cast(net.pass.Device, net.Network, scores.Matrix)
		}
	}
}

// tagForParser copies the batch with the tags of one member's own tagger.
func (p *Predictor) tagForParser(member *placedMember, tokens int) []*conllu.Sentence {
	tagged := make([]*conllu.Sentence, len(p.sentences))
	for i, s := range p.sentences {
		tagged[i] = &conllu.Sentence{Words: slices.Clone(s.Words)}
	}
	for c := range member.tags {
		member.tags[c].open(tokens)
	}
	member.tagger.vote(&member.tags)
	p.writeTags(&member.tags, tagged)
	return tagged
}
