package search

import (
	"math"
	"slices"
	"strconv"
)

// The model sees a point as a vector. A number's coordinate runs from 0 to 1 over its range, a choice's is
// its index, and a parameter that does not apply takes the centre's, so that it changes nothing.

func (p Param) scaled(x float64) float64 {
	if p.log {
		return math.Log(max(x, p.low/10))
	}
	return x
}

// coordinate gives a value outside the range a place outside it too: -1 for an unknown choice.
func (p Param) coordinate(value float64) float64 {
	switch {
	case p.isChoice():
		return value
	case p.low == p.high:
		return 0.5
	}
	u := (p.scaled(value) - p.scaled(p.low)) / (p.scaled(p.high) - p.scaled(p.low))
	return min(max(u, -0.5), 1.5)
}

// value is goptuna's number for the parameter's nearest value to a coordinate.
func (p Param) value(u float64) float64 {
	if p.isChoice() {
		return max(u, 0)
	}
	x := p.scaled(p.low) + u*(p.scaled(p.high)-p.scaled(p.low))
	if p.log {
		x = math.Exp(x)
	}
	if p.step > 0 {
		x = p.low + math.Round((x-p.low)/p.step)*p.step
	}
	return min(max(x, p.low), p.high)
}

// rounded is value, with a real number cut to the digits worth writing.
func (p Param) rounded(u float64) float64 {
	x := p.value(u)
	if p.isChoice() || p.step > 0 || p.low == p.high {
		return x
	}
	digits := 3
	if !p.log { // a narrow range far from zero needs more
		digits += max(0, int(math.Log10(max(-p.low, p.high)/(p.high-p.low))))
	}
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', digits, 64), 64)
	return min(max(x, p.low), p.high)
}

func (p Param) text(u float64) string {
	if p.isChoice() {
		return p.choices[int(p.value(u))]
	}
	return formatNumber(p.rounded(u))
}

// encode takes from absent the coordinates that point lacks.
func (s Space) encode(point Point, absent []float64) []float64 {
	x := slices.Clone(absent)
	for d, p := range s {
		if text, given := point[p.name]; given {
			x[d] = p.coordinate(p.internal(text))
		}
	}
	return x
}

// snap moves x to the nearest point that can be tried.
func (s Space) snap(x, absent []float64) {
	for d, p := range s {
		x[d] = p.coordinate(p.value(x[d]))
	}
	if !slices.ContainsFunc(s, func(p Param) bool { return p.applies != nil }) {
		return
	}
	point := make(Point, len(s))
	for d, p := range s {
		if p.appliesTo(point) {
			point[p.name] = p.text(x[d])
		} else {
			x[d] = absent[d]
		}
	}
}

// middle is the centre of each range, and no choice in particular.
func (s Space) middle() []float64 {
	x := make([]float64, len(s))
	for d, p := range s {
		if x[d] = 0.5; p.isChoice() {
			x[d] = -1
		}
	}
	return x
}
