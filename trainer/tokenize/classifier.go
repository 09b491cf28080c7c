package tokenize

import (
	"context"
	"math"
	"math/rand/v2"
	"time"
)

const (
	weightBits   = 20
	epochs       = 8
	learningRate = 0.15
)

// features is the evidence for one yes-or-no decision, hashed to places in the weights.
// A feature is known by its values and its position in the list, so stored models depend on the order.
type features struct {
	places []uint32
	salt   uint64
}

type decision uint64

const (
	tokenEnd decision = iota + 1
	spacedTokenEnd
	sentenceEnd
	expansion
)

func (f *features) start(d decision) { f.places, f.salt = f.places[:0], uint64(d)<<8 }

func (f *features) add(values ...uint64) {
	f.salt++
	h := f.salt
	for _, value := range values {
		h = mix(h, value)
	}
	f.places = append(f.places, uint32(h>>(64-weightBits)))
}

// weights is a logistic regression. Tokens, sentences and expansions share one table.
type weights []float32

func (w weights) score(places []uint32) (logOdds float32) {
	for _, place := range places {
		logOdds += w[place]
	}
	return logOdds
}

type example struct {
	start, end int32
	yes        bool
}

type examples struct {
	places []uint32
	list   []example
}

func (e *examples) add(f *features, yes bool) {
	start := len(e.places)
	e.places = append(e.places, f.places...)
	e.list = append(e.list, example{int32(start), int32(len(e.places)), yes})
}

// fit runs AdaGrad. Each pass hides a random part of the features, so that no decision leans on one alone.
// It always makes one pass, and starts no other that would end after the deadline.
func (e *examples) fit(ctx context.Context, deadline time.Time, seed uint64) (weights, error) {
	w, squares := make(weights, 1<<weightBits), make([]float32, 1<<weightBits)
	random := rand.New(rand.NewPCG(seed, 0))
	var shown []uint32
	for range epochs {
		began := time.Now()
		random.Shuffle(len(e.list), func(i, j int) { e.list[i], e.list[j] = e.list[j], e.list[i] })
		for _, x := range e.list {
			shown = shown[:0]
			hidden := random.Uint64() & random.Uint64()
			for i, place := range e.places[x.start:x.end] {
				if hidden>>(i%64)&1 == 0 {
					shown = append(shown, place)
				}
			}
			w.learn(shown, x.yes, squares)
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if time.Until(deadline) < time.Since(began) {
			break
		}
	}
	w.round()
	return w, nil
}

func (w weights) learn(places []uint32, yes bool, squares []float32) {
	const negligible, damping = 0.002, 0.1
	miss := float32(flag(yes)) - float32(1/(1+math.Exp(-float64(w.score(places)))))
	if miss > -negligible && miss < negligible {
		return
	}
	for _, place := range places {
		squares[place] += miss * miss
		w[place] += learningRate * miss / float32(math.Sqrt(float64(squares[place]+damping)))
	}
}
