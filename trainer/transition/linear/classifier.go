package linear

import "math/bits"

// Classifier is Weights laid out for speed. Most keys favour two or three classes and stay as lists;
// the few common keys, which touch many classes, become whole rows that are added with vector instructions.
type Classifier struct {
	*Weights
	slots []slot
	dense []float32
}

type slot struct {
	key       uint64
	at, count int32 // a run of entries or, if count is whole, a row of dense
}

const whole = -1

// NewClassifier takes over w.
func NewClassifier(w *Weights) *Classifier {
	c := &Classifier{Weights: w, slots: make([]slot, 2<<bits.Len(uint(len(w.keys)*5/4)))}
	width := Width(w.Classes)
	longestList := int32(max(4, width/16))
	var rows int32
	for row, key := range w.keys {
		s := slot{key, int32(w.start(row)), w.ends[row] - int32(w.start(row))}
		if s.count > longestList {
			s.at, s.count = rows, whole
			rows++
		}
		*c.slot(key) = s
	}
	c.dense = make([]float32, int(rows)*width)
	for row, key := range w.keys {
		if entries := w.entries[w.start(row):w.ends[row]]; len(entries) > int(longestList) {
			if s := c.slot(key); s.count == whole {
				for _, e := range entries {
					c.dense[int(s.at)*width+int(e.class)] = e.weight
				}
			}
		}
	}
	return c
}

func (c *Classifier) slot(key uint64) *slot {
	at := home(key, len(c.slots))
	for c.slots[at].key != key && c.slots[at].key != 0 {
		at = (at + 1) & (len(c.slots) - 1)
	}
	return &c.slots[at]
}

// Scorer applies a classifier, for one goroutine.
type Scorer struct {
	classifier *Classifier
	scores     []float32
	rows       []int32
	lists      []*slot
}

// NewScorer returns a scorer with its own buffers.
func (c *Classifier) NewScorer() *Scorer {
	return &Scorer{classifier: c, scores: make([]float32, Width(c.Classes))}
}

// Score adds the weights of keys to start, which has Width entries. The result lasts until the next call.
func (s *Scorer) Score(keys []uint64, start []float32) []float32 {
	c, scores := s.classifier, s.scores
	rows, lists := s.rows[:0], s.lists[:0]
	for _, key := range keys {
		if found := c.slot(key); found.count == whole {
			rows = append(rows, found.at)
		} else {
			lists = append(lists, found)
		}
	}
	SumRows(scores, start, c.dense, rows)
	for _, list := range lists {
		for _, e := range c.entries[list.at:][:list.count] {
			scores[e.class] += e.weight
		}
	}
	s.rows, s.lists = rows, lists
	return scores
}

// Bytes is the memory that the classifier takes.
func (c *Classifier) Bytes() int {
	return 16*len(c.slots) + 4*len(c.dense) + 12*len(c.keys) + 8*len(c.entries)
}
