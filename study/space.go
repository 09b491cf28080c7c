package study

import (
	"math"
	"slices"
	"strconv"

	"github.com/parsetune/parsetune/search"
	"github.com/parsetune/parsetune/study/options"
	"github.com/parsetune/parsetune/trainer/settings"
)

// A short training flatters these keys at one end of their range: less regularisation, fewer layers, more and
// larger steps. That end is searched only as far as the trials are long enough to be believed.
var (
	flatteredWhenLow = []string{
		"layers", "dropout", "recurrent_dropout", "word_dropout", "char_dropout", "vector_dropout", "weight_decay", "batch_words",
	}
	flatteredWhenHigh = []string{"learning_rate"}
)

const (
	leastReach = 0.2 // the share of a flattered end that even the shortest trials search
	leastSpare = 1.4 // how much dearer one key may make a model, however short the budget
)

// rangeOf gives what a search under an allowance tries for a key: no Values if it is not searched.
func (s *study) rangeOf(key settings.Key, a allowance) options.Range {
	if s.fixed.Has(key.Name) || key.Engine != settings.EngineNeural || !s.hasDataFor(key.Name) {
		return options.Range{}
	}
	if users, ok := s.ranges[key.Name]; ok {
		return users
	}
	if key.Phase == "" || key.Kind == settings.Choice {
		return options.Range{Key: key.Name, Values: key.Tried}
	}
	origin := s.pinned(s.standing(neuralEngine).Origin)
	text, _ := origin.Get(key.Name)
	start, _ := strconv.ParseFloat(text, 64)
	low, high := min(key.Search.Low, start), max(key.Search.High, start)
	reach := max(leastReach, a.fidelity())
	if slices.Contains(flatteredWhenLow, key.Name) {
		low = towards(key, start, low, reach)
	}
	if slices.Contains(flatteredWhenHigh, key.Name) {
		high = towards(key, start, high, reach)
	}
	costAt := func(x float64) float64 { return s.cost(origin.With(options.Values{{Key: key.Name, Value: number(x)}})) }
	step := float64(max(1, key.Step))
	for key.Kind == settings.Whole && !key.Log && high-step > start && costAt(high) > max(leastSpare, a.SpareCost)*costAt(start) {
		high -= step
	}
	return options.Range{Key: key.Name, Values: []string{number(low), number(high)}}
}

// hasDataFor is false for a key about an input that was not given.
func (s *study) hasDataFor(key string) bool {
	switch key {
	case "vectors":
		return s.data.Vectors != nil
	case "transfer":
		return len(s.data.Related) > 0
	}
	return true
}

// towards goes a share of the way from start to end, on the key's own scale and grid.
func towards(key settings.Key, start, end, share float64) float64 {
	x := start + share*(end-start)
	if key.Log {
		x = start * math.Pow(end/start, share)
	}
	if key.Kind == settings.Whole {
		return math.Round(x)
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', 3, 64), 64)
	return rounded
}

func number(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }

// phaseOf also places the keys that only a user's range brings into the search.
func phaseOf(key settings.Key) string {
	switch {
	case key.Phase != "":
		return key.Phase
	case key.Kind == settings.Real:
		return settings.PhaseDropout
	}
	return settings.PhaseArchitecture
}

func (l *lab) space() (space search.Space) {
	incumbent := settingsOf(l.settingsAt(nil)) // parsed once: the sampler asks about hundreds of points a proposal
	for _, key := range settings.Keys() {
		r := l.rangeOf(key, l.allowance)
		if len(r.Values) == 0 || phaseOf(key) != l.row.Name {
			continue
		}
		param := paramOf(key, r)
		if key.Matters != nil {
			param = param.When(func(earlier search.Point) bool {
				moved := incumbent
				return moved.Apply(valuesOf(earlier)) == nil && key.Matters(&moved)
			})
		}
		space = append(space, param)
	}
	return space
}

func paramOf(key settings.Key, r options.Range) search.Param {
	if key.Kind == settings.Choice {
		return search.Choice(key.Name, r.Values...)
	}
	ends := r.Ends()
	param := search.Float(key.Name, ends.Low, ends.High)
	if key.Kind == settings.Whole {
		step := key.Step
		if step > 0 && int(ends.High-ends.Low)%step != 0 { // both ends of a user's range must be reachable
			step = 1
		}
		param = search.Int(key.Name, int(ends.Low), int(ends.High), step)
	}
	if key.Log {
		return param.Log()
	}
	return param
}

// settingsAt is the incumbent, moved to a point.
func (l *lab) settingsAt(point search.Point) options.Values {
	return l.pinned(l.incumbent.With(valuesOf(point)))
}

func valuesOf(point search.Point) (values options.Values) {
	for _, key := range settings.Keys() {
		if value, ok := point[key.Name]; ok {
			values = append(values, settings.Assignment{Key: key.Name, Value: value})
		}
	}
	return values
}

func pointOf(values options.Values, space search.Space) search.Point {
	point := search.Point{}
	for _, param := range space {
		point[param.Name()], _ = values.Get(param.Name())
	}
	return point
}
