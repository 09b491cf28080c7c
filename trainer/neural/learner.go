package neural

import (
	"errors"
	"math"
	"math/rand/v2"

	"github.com/parsetune/parsetune/trainer/settings"
	"github.com/parsetune/parsetune/trainer/tensor"
)

// One seed serves several generators. Step n draws its dropout from stream firstStepStream+n, so that a resumed
// training continues exactly.
const (
	weightStream = iota
	deckStream
	firstStepStream
)

const (
	beta1   = 0.9
	epsilon = 1e-9

	// The average moves every few steps only, as that costs a pass over all weights.
	averageEvery = 4
	// It spans about this share of the steps so far.
	averageSpan = 0.1
)

// ErrDiverged reports a loss that is no longer a number.
var ErrDiverged = errors.New("training diverged: the loss is not a number; a lower learning_rate may help")

// Learner trains one network, a step at a time. The caller sets the learning rate and decides when to stop.
type Learner struct {
	network *Network
	graph   *graph
	pass    pass
	deck    *deck
	seed    uint64
	source  rand.PCG

	weights                 tensor.Tensor
	mean, variance, average tensor.Matrix // the average is absent unless the settings ask for it
	loss                    tensor.Matrix

	// Steps and Words count the training so far.
	Steps, Words int
	lossSteps    int
}

func newLearner(d tensor.Device, c *corpus, s settings.Neural, seed uint64) *Learner {
	l := &Learner{network: c.Network, graph: c.graph(), deck: newDeck(c, seed), seed: seed}
	l.pass = pass{Tape: &tensor.Tape{Device: d, Training: true}, batch: &batch{corpus: c}, rates: s, random: rand.New(&l.source)}
	initial, size := l.graph.initial(rand.New(rand.NewPCG(seed, weightStream))), l.graph.size
	l.weights = tensor.Tensor{Matrix: upload(d, initial), Grad: d.Alloc(1, size)}
	l.mean, l.variance, l.loss = d.Alloc(1, size), d.Alloc(1, size), d.Alloc(1, 1)
	if s.Average {
		l.average = upload(d, initial)
	}
	l.graph.bind(l.weights)
	return l
}

// Close frees the learner's memory on its device.
func (l *Learner) Close() {
	for _, m := range append(l.state(), l.weights.Grad, l.loss) {
		l.pass.Device.Free(m)
	}
}

func (l *Learner) state() []tensor.Matrix {
	if l.average.Present() {
		return []tensor.Matrix{l.weights.Matrix, l.mean, l.variance, l.average}
	}
	return []tensor.Matrix{l.weights.Matrix, l.mean, l.variance}
}

// Step learns from the next batch, at the given share of the settings' learning rate.
func (l *Learner) Step(rateShare float64) {
	p := &l.pass
	l.gradient(l.deck.deal(p.rates.BatchWords))
	l.Steps, l.Words, l.lossSteps = l.Steps+1, l.Words+p.words, l.lossSteps+1

	rate, steps := rateShare*p.rates.LearningRate, float64(l.Steps)
	unbiased := math.Sqrt(1-math.Pow(p.rates.Beta2, steps)) / (1 - math.Pow(beta1, steps))
	p.Device.Step(l.weights, l.mean, l.variance, tensor.Adam{
		Rate: float32(rate * unbiased), Beta1: beta1, Beta2: float32(p.rates.Beta2), Epsilon: epsilon,
		Keep: float32(1 - rate*p.rates.WeightDecay), Clip: float32(p.rates.Clip),
	})
	if share := averageEvery / (averageSpan * steps); l.average.Present() && (share >= 1 || l.Steps%averageEvery == 0) {
		p.Device.Blend(l.average, l.weights.Matrix, float32(min(1, share)))
	}
}

func (l *Learner) gradient(sentences []int32) {
	p := &l.pass
	l.source.Seed(l.seed, firstStepStream+uint64(l.Steps))
	p.Reset()
	p.fill(sentences)
	l.graph.addLoss(p, l.loss)
	p.Backward()
}

// Loss waits for the device, and gives the mean loss of the steps since the last call.
func (l *Learner) Loss() (float64, error) {
	var sum [1]float32
	d := l.pass.Device
	d.Read(sum[:], l.loss)
	d.Zero(l.loss)
	loss := float64(sum[0]) / float64(max(1, l.lossSteps))
	l.lossSteps = 0
	if d.Err() == nil && (math.IsNaN(loss) || math.IsInf(loss, 0)) {
		return loss, ErrDiverged
	}
	return loss, d.Err()
}

// Network is a copy of the network as it stands.
func (l *Learner) Network() *Network {
	n, from := *l.network, l.weights.Matrix
	if l.average.Present() {
		from = l.average
	}
	n.values = download(l.pass.Device, from)
	return &n
}
