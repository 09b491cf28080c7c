package neural

import "math/rand/v2"

// Among related treebanks, the target's sentences are repeated until they are this share of the words, but only so often.
const (
	targetShare = 0.25
	mostRepeats = 8
)

// deck deals a corpus's sentences in random order, and shuffles when it runs out.
type deck struct {
	corpus *corpus
	cards  []int32
	next   int
	words  int
	random *rand.Rand
	hand   []int32
}

func newDeck(c *corpus, seed uint64) *deck {
	var target, related float64
	for _, s := range c.sentences {
		if s.treebank == 0 {
			target += float64(s.length)
		} else {
			related += float64(s.length)
		}
	}
	repeats := int(max(1, min(mostRepeats, related*targetShare/(1-targetShare)/max(1, target))))
	d := &deck{corpus: c, random: rand.New(rand.NewPCG(seed, deckStream))}
	for number, s := range c.sentences {
		for r := 0; r == 0 || r < repeats && s.treebank == 0; r++ {
			d.cards, d.words = append(d.cards, int32(number)), d.words+int(s.length)-1
		}
	}
	return d
}

// deal gives sentences of about so many words, and never more than the whole deck holds.
func (d *deck) deal(words int) []int32 {
	d.hand = d.hand[:0]
	for words = min(words, d.words); words > 0; d.next = (d.next + 1) % len(d.cards) {
		if d.next == 0 {
			d.random.Shuffle(len(d.cards), func(i, j int) { d.cards[i], d.cards[j] = d.cards[j], d.cards[i] })
		}
		d.hand = append(d.hand, d.cards[d.next])
		words -= int(d.corpus.sentences[d.cards[d.next]].length) - 1
	}
	return d.hand
}
