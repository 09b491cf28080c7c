package report

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/parsetune/parsetune/analysis"
)

// axis places values in percentages of a drawing, so that it fits any screen while its text keeps its size.
type axis struct {
	low, high float64
	Ticks     []tick
}

type tick struct {
	At    float64
	Label string
}

// newAxis covers low to high with round steps no finer than finest.
func newAxis(low, high, finest float64) axis {
	const ticks = 5
	rough := max((high-low)/ticks, finest)
	power := math.Pow(10, math.Floor(math.Log10(rough)))
	step := 10 * power
	for _, factor := range []float64{5, 2, 1} {
		if factor*power >= rough {
			step = factor * power
		}
	}
	first := math.Floor(low / step)
	steps := int(max(math.Ceil(high/step)-first, 1))
	a := axis{low: first * step, high: (first + float64(steps)) * step}
	for i := range steps + 1 {
		value := (first + float64(i)) * step
		a.Ticks = append(a.Ticks, tick{a.At(value), tickLabel(value)})
	}
	return a
}

func tickLabel(x float64) string {
	unit := ""
	switch {
	case x >= 1e6:
		x, unit = x/1e6, "M"
	case x >= 1e3:
		x, unit = x/1e3, "k"
	}
	return strings.Replace(strconv.FormatFloat(math.Round(x*1000)/1000+0, 'f', -1, 64), "-", "−", 1) + unit
}

// At holds a value outside the axis at its end.
func (a axis) At(value float64) float64 {
	return math.Round(1e4*min(max((value-a.low)/(a.high-a.low), 0), 1)) / 100
}

// flipped runs the axis upwards, against SVG's own.
func (a axis) flipped() axis {
	flipped := axis{low: a.high, high: a.low}
	for _, t := range a.Ticks {
		flipped.Ticks = append(flipped.Ticks, tick{math.Round(100*(100-t.At)) / 100, t.Label})
	}
	return flipped
}

// chart is lines and dots on two axes. A style is a class in style.css.
type chart struct {
	Title, XLabel, YLabel string
	X, Y                  axis
	Lines                 []line
	Dots                  []dot
}

type line struct{ Points, Style string }

type dot struct {
	X, Y       float64
	Style, Tip string
}

type xy struct{ x, y float64 }

// addLine lets the line leave the chart, which clips it.
func (c *chart) addLine(style string, points []xy) {
	texts := make([]string, len(points))
	for i, p := range points {
		texts[i] = fmt.Sprintf("%g,%.2f", c.X.At(p.x), 100*(p.y-c.Y.low)/(c.Y.high-c.Y.low))
	}
	c.Lines = append(c.Lines, line{strings.Join(texts, " "), style})
}

func (c *chart) addDot(style, tip string, p xy) {
	c.Dots = append(c.Dots, dot{c.X.At(p.x), c.Y.At(p.y), style, tip})
}

func heapsChart(p analysis.Profile) *chart {
	if len(p.HeapsCurve) < 2 {
		return nil
	}
	c := &chart{
		Title: "Vocabulary growth", XLabel: "words read", YLabel: "different forms met",
		X: newAxis(0, float64(p.Words), 1), Y: newAxis(0, float64(p.Types), 1).flipped(),
	}
	points := make([]xy, len(p.HeapsCurve))
	for i, h := range p.HeapsCurve {
		points[i] = xy{float64(h.Words), h.Types}
	}
	c.addLine("best", points)
	c.addDot("best", fmt.Sprintf("%d forms in %d words", p.Types, p.Words), points[len(points)-1])
	return c
}
