package neural

import (
	"math"
	"math/rand/v2"

	"github.com/parsetune/parsetune/trainer/settings"
	"github.com/parsetune/parsetune/trainer/tensor"
)

// pass is one run of a network over a batch. Outside training all its rates are zero.
type pass struct {
	*tensor.Tape
	*batch
	rates  settings.Neural
	random *rand.Rand
}

func (p *pass) noise(rows, cols int, rate float64) (mask tensor.Matrix) {
	if rate > 0 {
		mask = p.Device.Scratch(rows, cols)
		p.Device.Noise(mask, float32(rate), p.random.Uint32())
	}
	return mask
}

// drop hides the same units in all words of a sentence (Gal and Ghahramani 2016).
func (p *pass) drop(x tensor.Tensor) tensor.Tensor {
	return p.Mask(x, p.noise(p.sentences.Count(), x.Cols, p.rates.Dropout), p.sentenceOf)
}

// forget turns a share of embedding rows into the unknown one.
func (p *pass) forget(rows []int32, rate float64) []int32 {
	for i := 0; rate > 0 && i < len(rows); i++ {
		if rows[i] != rootRow && p.random.Float64() < rate {
			rows[i] = unknownRow
		}
	}
	return rows
}

type dense struct{ weight, bias *weight }

func (w *weights) dense(in, out int) dense {
	return dense{w.declare(in, out, 0.7/math.Sqrt(float64(in))), w.declare(1, out, 0)}
}

// classifier is a dense layer that starts with no opinion.
func (w *weights) classifier(in, out int) dense {
	return dense{w.declare(in, out, 0), w.declare(1, out, 0)}
}

func (d dense) apply(p *pass, x tensor.Tensor) tensor.Tensor {
	return p.Linear(x, d.weight.Tensor, d.bias.Tensor)
}

const leak = 0.1

// perceptron is the dense layer with its ReLU, and dropout on both sides.
func (d dense) perceptron(p *pass, x tensor.Tensor) tensor.Tensor {
	return p.drop(p.ReLU(d.apply(p, p.drop(x)), leak))
}

func (w *weights) embedding(v vocabulary, dim int) *weight {
	return w.declare(specialRows+v.size(), dim, 0.3)
}

type lstm struct{ input, recurrent, bias *weight }

func (w *weights) lstm(in, units, directions int) lstm {
	gates, deviation := directions*4*units, 1/math.Sqrt(float64(in+units))
	return lstm{w.declare(in, gates, deviation), w.declare(units, gates, deviation), w.declare(1, gates, 0)}
}

func (l lstm) apply(p *pass, x tensor.Tensor, over tensor.Sequences) (output, lastCell tensor.Tensor) {
	return p.LSTM(tensor.LSTM{
		X: x, Input: l.input.Tensor, Recurrent: l.recurrent.Tensor, Bias: l.bias.Tensor, Over: over,
		Mask: p.noise(over.Count(), l.input.cols/4, p.rates.RecurrentDropout),
	})
}
