package main

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/parsetune/parsetune/search"
)

// dimension is a parameter in terms that every sampler can be given.
type dimension struct {
	Name    string   `json:"name"`
	Low     float64  `json:"low"`
	High    float64  `json:"high"`
	Step    int      `json:"step"` // 0 for a real number
	Log     bool     `json:"log"`
	Choices []string `json:"choices"`
	// If Parent is set, the parameter applies only when that one has the value Under.
	Parent string `json:"parent"`
	Under  string `json:"under"`
}

func (d dimension) applies(earlier search.Point) bool {
	return d.Parent == "" || earlier[d.Parent] == d.Under
}

// unit places a value between 0 and 1.
func (d dimension) unit(text string) float64 {
	if d.Choices != nil {
		return float64(slices.Index(d.Choices, text)) / float64(len(d.Choices)-1)
	}
	x := must(strconv.ParseFloat(text, 64))
	if d.Log {
		return math.Log(x/d.Low) / math.Log(d.High/d.Low)
	}
	return (x - d.Low) / (d.High - d.Low)
}

// text is the nearest value to a place between 0 and 1.
func (d dimension) text(u float64) string {
	u = min(max(u, 0), 1)
	x := d.Low + u*(d.High-d.Low)
	switch {
	case d.Choices != nil:
		return d.Choices[min(int(u*float64(len(d.Choices))), len(d.Choices)-1)]
	case d.Log:
		x = d.Low * math.Pow(d.High/d.Low, u)
	}
	if step := float64(d.Step); step > 0 {
		x = d.Low + math.Round((x-d.Low)/step)*step
	}
	return strconv.FormatFloat(min(max(x, d.Low), d.High), 'f', -1, 64)
}

// problem is one seed's version of a surface.
type problem struct {
	space []dimension
	first search.Point
	noise float64 // the standard deviation of an observed score
	// loss is how far below the best score a point lies, or NaN if its trial fails.
	loss func(search.Point) float64
}

type surface struct {
	name string
	draw func(*rand.Rand) problem
}

// pointAt leaves out the parameters that do not apply.
func pointAt(space []dimension, place func(d int) float64) search.Point {
	point := search.Point{}
	for d, dim := range space {
		if u := place(d); dim.applies(point) {
			point[dim.Name] = dim.text(u)
		}
	}
	return point
}

// placed draws an optimum anywhere but at the edges, and a first point that is a fair guess at it. loss is
// given each parameter's offset from the optimum, in shares of its range; a wrong choice is off by a half.
func placed(random *rand.Rand, space []dimension, loss func(offsets []float64) float64) problem {
	places := make([]float64, len(space))
	for d := range places {
		places[d] = 0.1 + 0.8*random.Float64()
	}
	offsetsOf := func(point search.Point) []float64 {
		offsets := make([]float64, len(space))
		for d, dim := range space {
			if text, applies := point[dim.Name]; applies {
				offsets[d] = dim.unit(text) - dim.unit(dim.text(places[d]))
			}
			if dim.Choices != nil && offsets[d] != 0 {
				offsets[d] = 0.5
			}
		}
		return offsets
	}
	p := problem{space: space, noise: 0.2, loss: func(point search.Point) float64 { return loss(offsetsOf(point)) }}
	for p.first == nil || !(p.loss(p.first) < collapse) {
		p.first = pointAt(space, func(d int) float64 { return places[d] + 0.3*random.NormFloat64() })
	}
	return p
}
