package tagger

import (
	"slices"

	"github.com/parsetune/parsetune/trainer/transition/linear"
)

// perceptron is an averaged perceptron with a margin (Collins 2002). A key gets its row at its first update.
type perceptron struct {
	tags                *tagset
	index               linear.Index
	weights             []float32
	delays              []float32 // each update times the step at which it came, from which the average follows
	step                int
	zeros, scores, sums []float32
	rows                []int32
	change              []partChange
}

type partChange struct {
	part int32
	by   float32
}

// learn takes one step, and returns the tag that the weights preferred.
func (p *perceptron) learn(keys []uint64, target int) (guess int) {
	p.rows = p.rows[:0]
	for _, key := range keys {
		if row, known := p.index.Find(key); known {
			p.rows = append(p.rows, row)
		}
	}
	linear.SumRows(p.scores, p.zeros, p.weights, p.rows)
	if target == untagged {
		return p.tags.best(p.scores, p.sums)
	}
	p.step++
	p.tags.eachPart(target, func(part int32) { p.scores[part] -= margin })
	if guess = p.tags.best(p.scores, p.sums); guess != target {
		p.update(keys, target, guess)
	}
	return guess
}

func (p *perceptron) update(keys []uint64, target, guess int) {
	p.change = p.change[:0]
	p.tags.eachPart(target, func(part int32) { p.change = append(p.change, partChange{part, 1}) })
	p.tags.eachPart(guess, func(part int32) {
		if at := slices.Index(p.change, partChange{part, 1}); at >= 0 {
			p.change = slices.Delete(p.change, at, at+1)
		} else {
			p.change = append(p.change, partChange{part, -1})
		}
	})
	for _, key := range keys {
		row := int(p.index.Add(key)) * len(p.scores)
		if row == len(p.weights) {
			p.weights, p.delays = append(p.weights, make([]float32, len(p.scores))...), append(p.delays, make([]float32, len(p.scores))...)
		}
		for _, c := range p.change {
			p.weights[row+int(c.part)] += c.by
			p.delays[row+int(c.part)] += c.by * float32(p.step)
		}
	}
}

func (p *perceptron) average() *linear.Weights {
	w := &linear.Weights{Classes: p.tags.partCount}
	for row, key := range p.index.Keys {
		weights := p.weights[row*len(p.scores):][:w.Classes]
		for part, delay := range p.delays[row*len(p.scores):][:w.Classes] {
			weights[part] -= delay / float32(p.step+1)
		}
		w.SetRow(weights, negligible)
		w.Close(key)
	}
	return w
}
