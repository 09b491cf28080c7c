package tagger

import (
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/parsetune/parsetune/analysis/conllu"
	"github.com/parsetune/parsetune/trainer/lemma"
	"github.com/parsetune/parsetune/trainer/transition/linear"
)

const jackknifeFolds = 4

// Jackknife trains a tagger, and returns it with a copy of sentences in which each was tagged by a tagger that had not
// seen it. A parser trained on those meets the kind of mistake that it will meet in use.
// Unless deadline is zero, training is cut to what fits in half of the time until then.
func Jackknife(ctx context.Context, sentences []conllu.Sentence, deadline time.Time) (*Model, []conllu.Sentence, error) {
	c := &corpus{sentences: sentences}
	c.tags, c.targets = collectTags(sentences)
	if !deadline.IsZero() {
		c.allowance = max(1, time.Until(deadline)/2/(jackknifeFolds+1))
	}
	for _, sentence := range sentences {
		c.spellings = append(c.spellings, spell(nil, sentence.Words))
	}
	c.findRules()
	tagged := slices.Clone(sentences)
	var all []int
	for fold := range jackknifeFolds {
		// Folds are stretches of text, since neighbouring sentences share their rare words.
		first, end := fold*len(sentences)/jackknifeFolds, (fold+1)*len(sentences)/jackknifeFolds
		var rest []int
		for s := range sentences {
			if first <= s && s < end {
				all = append(all, s)
			} else {
				rest = append(rest, s)
			}
		}
		tagger := c.train(ctx, rest).NewTagger()
		for s := first; s < end && ctx.Err() == nil; s++ {
			tagged[s].Words = slices.Clone(tagged[s].Words)
			tagger.Tag(tagged[s].Words)
		}
	}
	return c.train(ctx, all), tagged, ctx.Err()
}

// corpus is what the folds share.
type corpus struct {
	sentences []conllu.Sentence
	spellings [][]spelling
	tags      *tagset
	targets   [][]int
	rules     []lemma.Rule
	ruleOf    [][]int32
	allowance time.Duration // of each training; 0 for no limit
}

const (
	forgetting = 4   // one word in so many is treated as unknown, so that spelling learns to stand alone
	margin     = 20  // by which each part of the right tag must win
	negligible = 0.5 // an averaged weight that is not kept
)

// epochs falls as the corpus grows, since a large one gains little from repetition.
func (c *corpus) epochs() int { return max(4, min(10, 400_000/(1+conllu.CountWords(c.sentences)))) }

func (c *corpus) train(ctx context.Context, chosen []int) *Model {
	start := time.Now()
	p := &perceptron{tags: c.tags, zeros: linear.Start(c.tags.partCount, 0), sums: make([]float32, len(c.tags.nodes))}
	p.scores = make([]float32, len(p.zeros))
	rng := rand.New(rand.NewPCG(1, 2))
	order := slices.Clone(chosen)
	var keys []uint64
	for range c.epochs() {
		rng.Shuffle(len(order), func(a, b int) { order[a], order[b] = order[b], order[a] })
		for n, s := range order {
			if n%64 == 63 && (ctx.Err() != nil || c.allowance > 0 && time.Since(start) > c.allowance) {
				break
			}
			var h history
			for i, target := range c.targets[s] {
				keys = keysAt(keys, c.spellings[s], i, h)
				shown := keys
				if rng.IntN(forgetting) == 0 {
					shown = keys[identityKeys:]
				}
				h = h.after(c.tags, p.learn(shown, target))
			}
		}
	}
	return &Model{tags: c.tags, classifier: linear.NewClassifier(p.average()), lemmas: c.learnLemmas(chosen)}
}
