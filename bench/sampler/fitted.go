package main

import (
	_ "embed"
	"encoding/csv"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/parsetune/parsetune/search"
)

// realTrials is a score and its settings on each row: the complete trials of the dropout phase of a ten-minute
// study of UD 2.0 Hungarian-Szeged. The first row is the phase's first point.
//
//go:embed real-trials.csv
var realTrials string

// fitted is a kernel ridge regression through realTrials, over the ranges that they span.
func fitted(random *rand.Rand) problem {
	space, points, scores := readTrials()
	placesOf := func(point search.Point) []float64 {
		places := make([]float64, len(space))
		for d, dim := range space {
			places[d] = dim.unit(point[dim.Name])
		}
		return places
	}
	var tried [][]float64
	for _, point := range points {
		tried = append(tried, placesOf(point))
	}
	score := regress(tried, scores)
	best := summit(score, tried[floats.MaxIdx(scores)], random)
	return problem{space: space, first: points[0], noise: 0.3, loss: func(point search.Point) float64 { return best - score(placesOf(point)) }}
}

func readTrials() (space []dimension, points []search.Point, scores []float64) {
	rows := must(csv.NewReader(strings.NewReader(realTrials)).ReadAll())
	for _, name := range rows[0][1:] {
		space = append(space, dimension{Name: name, Low: math.Inf(1)})
	}
	for _, row := range rows[1:] {
		point := search.Point{}
		for d, text := range row[1:] {
			x := must(strconv.ParseFloat(text, 64))
			point[space[d].Name], space[d].Low, space[d].High = text, min(space[d].Low, x), max(space[d].High, x)
		}
		points, scores = append(points, point), append(scores, must(strconv.ParseFloat(row[0], 64)))
	}
	return space, points, scores
}

// regress predicts the difference from the mean score.
func regress(tried [][]float64, scores []float64) func([]float64) float64 {
	const ridge = 0.01
	similarities := func(x []float64) []float64 {
		row := make([]float64, len(tried))
		for i, other := range tried {
			row[i] = math.Exp(-2 * math.Pow(floats.Distance(x, other, 2), 2) / float64(len(x)))
		}
		return row
	}
	gram, centred := mat.NewDense(len(tried), len(tried), nil), mat.NewVecDense(len(tried), nil)
	for i, x := range tried {
		gram.SetRow(i, similarities(x))
		gram.Set(i, i, 1+ridge)
		centred.SetVec(i, scores[i]-stat.Mean(scores, nil))
	}
	var weights mat.VecDense
	must(0, weights.SolveVec(gram, centred))
	return func(x []float64) float64 { return floats.Dot(weights.RawVector().Data, similarities(x)) }
}

// summit climbs from start to the highest score in the unit cube.
func summit(score func([]float64) float64, start []float64, random *rand.Rand) float64 {
	x := append([]float64{}, start...)
	for range 5000 {
		d, before := random.IntN(len(x)), score(x)
		was := x[d]
		if x[d] = min(max(was+0.2*random.NormFloat64(), 0), 1); score(x) < before {
			x[d] = was
		}
	}
	return score(x)
}

// must is for the benchmark's own data, which a user cannot get wrong.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
