package main

import (
	"math"
	"math/rand/v2"
	"strconv"

	"github.com/parsetune/parsetune/search"
)

// The made-up surfaces are on the scale of LAS points. They were fixed before the sampler was tuned: add others
// rather than change these.
var surfaces = []surface{
	{"separable", func(r *rand.Rand) problem { return placed(r, training, bowl) }},
	{"interacting", func(r *rand.Rand) problem { return placed(r, training, valleys) }},
	{"diverging", func(r *rand.Rand) problem { return placed(r, training, cliff) }},
	{"conditional", func(r *rand.Rand) problem { return placed(r, architecture, branches) }},
	{"Hartmann", hartmann},
	{"fitted", fitted},
}

var training = []dimension{
	{Name: "rate", Low: 0.0003, High: 0.03, Log: true},
	{Name: "batch", Low: 200, High: 4000, Step: 1, Log: true},
	{Name: "dropout", Low: 0.1, High: 0.7},
	{Name: "recurrent", High: 0.5},
	{Name: "words", High: 0.7},
	{Name: "hidden", Low: 96, High: 384, Step: 32},
	{Name: "layers", Low: 1, High: 4, Step: 1},
	{Name: "cell", Choices: []string{"a", "b", "c"}},
	{Name: "decay", High: 0.2},
	{Name: "letters", High: 0.2},
}

// bowl has a few parameters that matter much, and falls twice as steeply on one side of each.
func bowl(offsets []float64) (loss float64) {
	for d, weight := range []float64{12, 3, 8, 2, 4, 1.5, 1, 2, 0.3, 0} {
		if offsets[d] > 0 == (d%2 == 0) {
			weight *= 2
		}
		loss += weight * offsets[d] * offsets[d]
	}
	return loss
}

// valleys lets a larger batch make up for a larger rate, one dropout for another, and dropout for size.
func valleys(o []float64) float64 {
	pace := o[0] - 0.7*o[1]
	restraint := o[2] + 0.5*o[3] + 0.5*o[4] - 0.4*o[5] - 0.3*o[6]
	return 8*(math.Sqrt(pace*pace+0.02)-math.Sqrt(0.02)) + 10*restraint*restraint + bowl(o)/4
}

// collapse is the least loss of a run that diverged.
const collapse = 30

// cliff has its optimum close to rates at which training collapses, and further on fails.
func cliff(o []float64) float64 {
	switch excess := o[0] - 0.4*o[1] + 0.2*o[6]; {
	case excess > 0.3:
		return math.NaN()
	case excess > 0.12:
		return collapse + 100*excess + bowl(o)
	}
	return bowl(o)
}

var architecture = []dimension{
	{Name: "spelling", Choices: []string{"lstm", "attention", "none"}},
	{Name: "lstm_width", Low: 32, High: 256, Step: 32, Parent: "spelling", Under: "lstm"},
	{Name: "attention_width", Low: 32, High: 256, Step: 32, Parent: "spelling", Under: "attention"},
	{Name: "vectors", Choices: []string{"true", "false"}},
	{Name: "vector_dropout", High: 0.5, Parent: "vectors", Under: "true"},
	{Name: "layers", Low: 1, High: 5, Step: 1},
	{Name: "hidden", Low: 96, High: 384, Step: 32},
	{Name: "arcs", Low: 128, High: 448, Step: 64},
	{Name: "scorer", Choices: []string{"product", "biaffine"}},
	{Name: "decoder", Choices: []string{"mst", "eisner"}},
}

// branches can make the right choice look wrong until the parameter under it is right too.
func branches(o []float64) (loss float64) {
	for d, weight := range []float64{4, 6, 6, 3, 5, 4, 4, 1, 1.2, 2} {
		loss += weight * o[d] * o[d]
	}
	return loss + 3*(o[5]+o[6])*(o[5]+o[6])
}

// hartmann is the usual six-dimensional test function, with several narrow peaks and nothing like a bowl,
// and four parameters that do nothing. Its first point is random, so that a prior around it misleads.
func hartmann(random *rand.Rand) problem {
	heights := []float64{1, 1.2, 3, 3.2}
	steepness := [][]float64{{10, 3, 17, 3.5, 1.7, 8}, {0.05, 10, 17, 0.1, 8, 14}, {3, 3.5, 1.7, 10, 17, 8}, {17, 8, 0.05, 10, 0.1, 14}}
	peaks := [][]float64{
		{0.1312, 0.1696, 0.5569, 0.0124, 0.8283, 0.5886}, {0.2329, 0.4135, 0.8307, 0.3736, 0.1004, 0.9991},
		{0.2348, 0.1451, 0.3522, 0.2883, 0.3047, 0.6650}, {0.4047, 0.8828, 0.8732, 0.5743, 0.1091, 0.0381},
	}
	space := make([]dimension, 10)
	for d := range space {
		space[d] = dimension{Name: "x" + strconv.Itoa(d), High: 1}
	}
	return problem{
		space: space, noise: 0.05,
		first: pointAt(space, func(int) float64 { return random.Float64() }),
		loss: func(point search.Point) float64 {
			loss := 3.32237
			for i, peak := range peaks {
				distance := 0.0
				for d, centre := range peak {
					distance += steepness[i][d] * math.Pow(space[d].unit(point[space[d].Name])-centre, 2)
				}
				loss -= heights[i] * math.Exp(-distance)
			}
			return loss
		},
	}
}
