package search

import (
	"fmt"
	"math"
	"slices"
	"strconv"
)

// Point gives each parameter that applies a value, written as in an option file.
type Point map[string]string

// Param is one dimension of a Space. Make it with Int, Float or Choice.
type Param struct {
	name      string
	low, high float64
	step      float64 // 0 for a real number
	log       bool
	choices   []string // nil for a number
	applies   func(Point) bool
}

// Int is a whole number from low to high, in steps counted from low.
func Int(name string, low, high, step int) Param {
	step = max(step, 1)
	if high > low {
		high -= (high - low) % step
	}
	return Param{name: name, low: float64(low), high: float64(high), step: float64(step)}
}

// Float is a real number from low to high. It is tried at three significant digits.
func Float(name string, low, high float64) Param { return Param{name: name, low: low, high: high} }

// Choice is one of several values that have no order.
func Choice(name string, choices ...string) Param {
	return Param{name: name, choices: append([]string{}, choices...)}
}

// Log has a number searched on a logarithmic scale.
func (p Param) Log() Param {
	p.log = true
	return p
}

// When leaves the parameter out of a point unless applies, which sees the parameters before it in the Space.
func (p Param) When(applies func(Point) bool) Param {
	p.applies = applies
	return p
}

// Name is the parameter's key in a Point.
func (p Param) Name() string { return p.name }

func (p Param) isChoice() bool { return p.choices != nil }

func (p Param) appliesTo(earlier Point) bool { return p.applies == nil || p.applies(earlier) }

// Space is the parameters of one search. It may be empty.
type Space []Param

func (s Space) check() error {
	for i, p := range s {
		switch {
		case slices.ContainsFunc(s[:i], func(q Param) bool { return q.name == p.name }):
			return fmt.Errorf("%s is searched twice", p.name)
		case p.isChoice() && len(p.choices) == 0:
			return fmt.Errorf("%s has no choices", p.name)
		case !(p.low <= p.high) || math.IsInf(p.high-p.low, 0):
			return fmt.Errorf("%s cannot be searched from %v to %v", p.name, p.low, p.high)
		case p.log && p.low <= 0:
			return fmt.Errorf("%s cannot be searched on a logarithmic scale from %v", p.name, p.low)
		}
	}
	return nil
}

// including widens the parameter, if need be, until text is one of its values.
func (p Param) including(text string) (Param, error) {
	if p.isChoice() {
		if !slices.Contains(p.choices, text) {
			p.choices = append(slices.Clip(p.choices), text)
		}
		return p, nil
	}
	x, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(x) || math.IsInf(x, 0) || p.step > 0 && x != math.Trunc(x) {
		return p, fmt.Errorf("%s cannot be %q", p.name, text)
	}
	if p.step > 0 && math.Mod(x-p.low, p.step) != 0 {
		p.step = 1
	}
	p.low, p.high, p.log = min(p.low, x), max(p.high, x), p.log && x > 0
	return p, nil
}

func formatNumber(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }
