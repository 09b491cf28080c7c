package cpu

import (
	"slices"

	"github.com/parsetune/parsetune/trainer/tensor"
)

const (
	mostSequences = 64
	// A block's gates, of about this many values, stay in the cache between the products and the cells.
	blockGates                       = 128 << 10
	fewestBlockRows, mostRowsOfBlock = 96, 256
)

// group is some sequences that one task takes through all time steps. Sequences are independent, so threads never
// wait for each other. A group's rows are laid out by time: all first words, then all second words, and so on.
type group struct {
	first  int     // sequence
	steps  []int32 // where each time step's rows start, then their count
	blocks []block
}

// block is the time steps from first to end-1.
type block struct {
	first, end int
	rows       int
}

// active counts the sequences that reach time t.
func (g *group) active(t int) int { return int(g.steps[t+1] - g.steps[t]) }

// within gives the place of time step t in a block.
func (g *group) within(b *block, t int) int { return int(g.steps[t] - g.steps[b.first]) }

// divide makes about parts groups with as many rows each, or more where one would have too many sequences.
func divide(over tensor.Sequences, parts, multiple, blockRows int) (groups []group) {
	count := over.Count()
	rowsEach := int32(ceilDiv(int(over.Starts[count]), parts))
	for first := 0; first < count; {
		end, _ := slices.BinarySearch(over.Starts, over.Starts[first]+rowsEach)
		end = min(count, first+min(mostSequences, roundUp(end-first, multiple)))
		groups, first = append(groups, newGroup(over, first, end, blockRows)), end
	}
	return groups
}

func newGroup(over tensor.Sequences, first, end, blockRows int) group {
	_, longest := over.Span(first)
	g := group{first: first, steps: make([]int32, longest+1)}
	for t, last := 0, end-1; t < longest; t++ {
		for int(over.Starts[last+1]-over.Starts[last]) <= t {
			last--
		}
		g.steps[t+1] = g.steps[t] + int32(last+1-first)
	}
	rows := int(g.steps[longest])
	blocks := ceilDiv(rows, blockRows)
	g.blocks = make([]block, 0, blocks)
	for t, i := 0, 1; t < longest; i++ {
		cut, _ := slices.BinarySearch(g.steps, int32(min(rows, i*rows/blocks)))
		cut = max(cut, t+1)
		g.blocks, t = append(g.blocks, block{t, cut, int(g.steps[cut] - g.steps[t])}), cut
	}
	return g
}
