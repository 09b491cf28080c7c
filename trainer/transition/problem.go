package transition

import (
	"slices"

	"github.com/parsetune/parsetune/analysis/conllu"
	"github.com/parsetune/parsetune/trainer/transition/feature"
	"github.com/parsetune/parsetune/trainer/transition/linear"
	"github.com/parsetune/parsetune/trainer/transition/svm"
	"github.com/parsetune/parsetune/trainer/transition/system"
)

// column is one feature's values at every step of an oracle run. Trials differ in a feature or two, and share the rest.
type column struct {
	values []int32 // a place in shared or, complemented, in own
	starts []int32 // of each step's values; nil if every step has one
	shared []uint64
	own    []ownValue // those that occur once
}

type ownValue struct {
	key  uint64
	step int32
}

func (c *column) Bytes() int {
	return 4*(len(c.values)+len(c.starts)) + 8*len(c.shared) + 16*len(c.own)
}

func (c *column) at(step int) []int32 {
	if c.starts == nil {
		return c.values[step : step+1]
	}
	return c.values[c.starts[step]:c.starts[step+1]]
}

// extractColumn replays run on its sentences, under a program of one feature.
func extractColumn(program *feature.Program, run *oracleRun, sentences []conllu.Sentence) *column {
	col := &column{values: make([]int32, 0, len(run.steps)), starts: make([]int32, 1, len(run.steps)+1)}
	extractor := program.NewExtractor(run.labelRelations())
	var index linear.Index
	var c system.Config
	for _, sentence := range sentences {
		extractor.Load(sentence.Words)
		for c.Reset(len(sentence.Words)); run.system.Advance(&c) != 0; {
			for _, key := range extractor.Keys(&c) {
				col.values = append(col.values, index.Add(key))
			}
			step := run.classes[run.steps[len(col.starts)-1]]
			col.starts = append(col.starts, int32(len(col.values)))
			run.system.Apply(&c, step.move, step.label)
		}
	}
	if len(col.values) == len(run.steps) {
		col.starts = nil
	}
	col.separate(index.Keys, len(run.steps))
	return col
}

// separate renumbers values, which are places in keys, as shared or own.
func (c *column) separate(keys []uint64, steps int) {
	places := make([]int32, len(keys))
	for _, value := range c.values {
		places[value]++
	}
	for value, count := range places {
		if places[value] = -1; count > 1 {
			places[value], c.shared = int32(len(c.shared)), append(c.shared, keys[value])
		}
	}
	c.own = make([]ownValue, 0, len(keys)-len(c.shared))
	for step := range steps {
		values := c.at(step)
		for i, value := range values {
			if values[i] = places[value]; values[i] < 0 {
				values[i], c.own = ^int32(len(c.own)), append(c.own, ownValue{keys[value], int32(step)})
			}
		}
	}
}

func newProblem(run *oracleRun, columns []*column) *svm.Problem {
	steps := len(run.steps)
	p := &svm.Problem{Classes: len(run.classes), Class: run.steps, Starts: make([]int32, steps+1), Own: make([]int32, steps)}
	offsets, size := make([]int32, len(columns)), 0
	for i, col := range columns {
		offsets[i] = int32(p.Features)
		p.Features += len(col.shared)
		size += len(col.values) - len(col.own)
	}
	shared := slices.Grow(p.Shared, size)
	for step := range steps {
		for i, col := range columns {
			for _, value := range col.at(step) {
				if value >= 0 {
					shared = append(shared, offsets[i]+value)
				} else {
					p.Own[step]++
				}
			}
		}
		p.Starts[step+1] = int32(len(shared))
	}
	p.Shared = shared
	return p
}

// negligible is a weight, as a share of C, that is rounding error.
const negligible = 1e-3

func weightsOf(solution *svm.Solution, columns []*column, classes int, cost float32) *linear.Weights {
	w := &linear.Weights{Classes: classes}
	rows, width := solution.Weights, linear.Width(classes)
	for _, col := range columns {
		for _, key := range col.shared {
			w.SetRow(rows, negligible*min(cost, 0.1))
			w.Close(key)
			rows = rows[width:]
		}
		for _, own := range col.own {
			solution.Duals.Each(int(own.step), w.Set)
			w.Close(own.key)
		}
	}
	return w
}
