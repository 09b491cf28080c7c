package neural

import (
	"math"

	"github.com/parsetune/parsetune/trainer/tensor"
)

// hopeless is how far below its best score a voter stops telling classes apart. A class that it does not know counts as that.
const hopeless = 12

// ballot sums several networks' scores for one column. Their classes may differ, as their training data may.
type ballot struct {
	classes vocabulary
	voters  map[*Network][]int32 // where each of a network's classes stands in classes
	sums    []float32            // [tokens, classes]
	scores  []float32
}

func (b *ballot) enrol(n *Network, classes vocabulary) {
	if classes.size() == 0 {
		return
	}
	if b.voters == nil {
		b.voters, b.classes = map[*Network][]int32{}, newVocabulary(nil)
	}
	places := make([]int32, classes.size())
	for i, name := range classes.names {
		if places[i] = b.classes.class(name); places[i] == noTarget {
			places[i] = int32(b.classes.size())
			b.classes.ids[name], b.classes.names = places[i], append(b.classes.names, name)
		}
	}
	b.voters[n] = places
}

func (b *ballot) open(tokens int) {
	if b.sums = resized(b.sums, tokens*b.classes.size()); len(b.voters) > 1 {
		clear(b.sums)
	}
}

func (b *ballot) cast(d tensor.Device, n *Network, scores tensor.Matrix) {
	if len(b.voters) == 1 {
		d.Read(b.sums, scores)
		return
	}
	b.scores = resized(b.scores, scores.Rows*scores.Cols)
	d.Read(b.scores, scores)
	places := b.voters[n]
	for token := range scores.Rows {
		row, sums := b.scores[token*scores.Cols:][:scores.Cols], b.row(token)
		floor := highest(row) - hopeless
		for class, place := range places[:len(row)] {
			sums[place] += positivePart(row[class] - floor)
		}
	}
}

// highest is several times as fast as slices.Max, which must look out for NaN.
func highest(scores []float32) float32 {
	top := scores[0]
	for _, score := range scores {
		if score > top {
			top = score
		}
	}
	return top
}

// positivePart has no branch, since one would be mispredicted for a good part of the classes.
func positivePart(x float32) float32 {
	bits := math.Float32bits(x)
	return math.Float32frombits(bits &^ uint32(int32(bits)>>31))
}

func (b *ballot) row(token int) []float32 { return b.sums[token*b.classes.size():][:b.classes.size()] }

// winner is the best class that is allowed, or noTarget. With a nil test, all are.
func (b *ballot) winner(token int, allowed func(class int) bool) int {
	best, bestScore := noTarget, float32(0)
	for class, score := range b.row(token) {
		if (score > bestScore || best == noTarget) && (allowed == nil || allowed(class)) {
			best, bestScore = class, score
		}
	}
	return best
}
