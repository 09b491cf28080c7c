// Package tokenize divides running text into sentences, tokens and words, in the way that a treebank does.
// Each division is a logistic regression over the characters around it and over what the treebank's lexicon says of them.
package tokenize

import (
	"context"
	"slices"
	"time"

	"github.com/parsetune/parsetune/analysis/conllu"
)

const (
	lexiconFolds = 10
	// More words than this gain little, and a slow machine learns from this many a second.
	mostWords      = 400_000
	wordsPerSecond = 25_000
	fewestWords    = 2000
	// A junction split less often than once in so many times rarelySplits.
	rareSplits = 100
)

// Model is a trained tokeniser and sentence splitter. Any number of goroutines may use it.
type Model struct {
	// GuessedSpacing is true if the treebank had no "# text" or SpaceAfter to learn from, so that the usual spacing of
	// punctuation was assumed. The user should be told.
	GuessedSpacing bool

	habits     [junctionCount]habit
	splitPairs map[int32]bool
	lexicon    lexicon
	rules      ruleBook
	weights    weights
}

// Train learns from the sentences' text, and needs no trees. A short limit makes it read fewer of them, and may cut its
// passes short; unless it does the latter, the same seed gives the same model. A limit of 0 is none.
func Train(ctx context.Context, sentences []conllu.Sentence, limit time.Duration, seed uint64) (*Model, error) {
	if limit <= 0 {
		limit = time.Hour
	}
	deadline := time.Now().Add(limit)
	c := newCorpus(thinned(sentences, int(min(mostWords, max(fewestWords, limit.Seconds()*wordsPerSecond)))), seed)
	m := &Model{GuessedSpacing: c.guessed, lexicon: lexicon{}, rules: newRuleBook(c.collectRules())}
	m.learnHabits(c)
	m.count(c, c.sentences, 1)
	var e examples
	for fold := range lexiconFolds {
		// New text has words that the lexicon lacks, so each part is described by the lexicon of the others.
		part := c.sentences[fold*len(c.sentences)/lexiconFolds : (fold+1)*len(c.sentences)/lexiconFolds]
		m.count(c, part, -1)
		for _, sentence := range part {
			m.collect(&e, c, sentence)
		}
		m.count(c, part, 1)
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	var err error
	if m.weights, err = e.fit(ctx, deadline, seed); err != nil {
		return nil, err
	}
	return m, nil
}

// thinned keeps about so many words, in runs of neighbouring sentences from all through the treebank.
func thinned(sentences []conllu.Sentence, words int) (kept []conllu.Sentence) {
	total, seen, taken := conllu.CountWords(sentences), 0, 0
	for run := range slices.Chunk(sentences, 20) {
		size := conllu.CountWords(run)
		if taken*total <= seen*words {
			kept, taken = append(kept, run...), taken+size
		}
		seen += size
	}
	return kept
}

func (m *Model) learnHabits(c *corpus) {
	var seen, split [junctionCount]int
	for _, s := range c.spans {
		for i := max(s.start, 1); i < s.end; i++ {
			j := junction(&c.chars[i-1], &c.chars[i])
			seen[j]++
			split[j] += int(flag(i == s.start))
		}
	}
	for j := range m.habits {
		switch usual := usualHabit(j); {
		case seen[j] == 0 || split[j] == 0 && usual == joins || split[j] == seen[j] && usual == splits:
			m.habits[j] = usual
		case split[j]*rareSplits < seen[j]:
			m.habits[j] = rarelySplits
		default:
			m.habits[j] = varies
		}
	}
	m.splitPairs = map[int32]bool{}
	for _, s := range c.spans {
		if left, right := c.at(s.start-1), c.at(s.start); m.habits[junction(left, right)] == rarelySplits {
			m.splitPairs[pairKey(left, right)] = true
		}
	}
}

func (c *corpus) collectRules() (rules []rule) {
	known := map[uint64]bool{}
	c.ruleKeys = make([]uint64, len(c.gold))
	for i, gold := range c.gold {
		if len(gold.Words) < 2 {
			continue
		}
		r := ruleFor(gold)
		if c.ruleKeys[i] = r.key(); !known[c.ruleKeys[i]] && r.sound() {
			rules, known[c.ruleKeys[i]] = append(rules, r), true
		}
	}
	return rules
}

// count adds sentences to the lexicon n times.
func (m *Model) count(c *corpus, sentences []span, n int32) {
	for _, s := range sentences {
		m.lexicon.countSentence(c.tokens[s.start:s.end], n)
		for i := s.start; i < s.end; i++ {
			m.lexicon.countUnits(&c.passage, c.spans[i], n)
			if c.ruleKeys[i] != 0 {
				m.lexicon.add(expandsBy, mix(c.tokens[i].key, c.ruleKeys[i]), n)
			}
			for j := 0; j < len(c.gold[i].Words) && len(m.rules.rules) > 0; j++ {
				m.lexicon.add(isWord, textKey(fold(c.gold[i].Words[j].Form)), n)
			}
		}
	}
}

// collect makes an example of every decision that segmenting the sentence rightly would take.
func (m *Model) collect(e *examples, c *corpus, sentence span) {
	var f features
	var sofar progress
	for t := sentence.start; t < sentence.end; t++ {
		s := c.spans[t]
		for i := s.start + 1; i <= s.end && i < len(c.chars); i++ {
			if _, certain := m.settled(&c.passage, s.start, i); !certain {
				m.tokenFeatures(&f, &c.passage, s.start, i)
				e.add(&f, i == s.end)
			}
		}
		for _, candidate := range m.rules.matches(nil, c.tokens[t].form) {
			m.expansionFeatures(&f, c.tokens, t, candidate)
			e.add(&f, candidate.key == c.ruleKeys[t])
		}
		sofar.advance(&c.tokens[t])
		if t+1 < len(c.tokens) && mayEndSentence(&c.tokens[t], &c.tokens[t+1]) {
			m.sentenceFeatures(&f, c.tokens, t+1, sofar)
			e.add(&f, t+1 == sentence.end)
		}
	}
}
