package analysis

import (
	"maps"
	"math"
	"slices"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"github.com/parsetune/parsetune/analysis/conllu"
)

const (
	heapsFixedSize = 5000
	// ln V is so nearly straight in ln n that knots 1% apart give w to six decimals.
	knotSpacing  = 1.01
	curveSpacing = 1.3
)

// HeapsPoint is the number of distinct forms to expect among so many words.
type HeapsPoint struct {
	Words int     `json:"words"`
	Types float64 `json:"types"`
}

// growth gives the expected vocabulary of a sample drawn without replacement, which needs no seed and ignores order.
type growth struct {
	words       int
	frequencies []int // ascending
	types       []int // how many forms have each frequency
}

func newGrowth(forms tally) growth {
	var g growth
	spectrum := map[int]int{}
	for _, n := range forms {
		spectrum[n]++
		g.words += n
	}
	g.frequencies = slices.Sorted(maps.Keys(spectrum))
	for _, f := range g.frequencies {
		g.types = append(g.types, spectrum[f])
	}
	return g
}

// at is the sum over forms of 1 - C(N-f, n)/C(N, n).
func (g growth) at(n int) (expected float64) {
	common := logFactorial(g.words-n) - logFactorial(g.words)
	missed := 1.0
	for i, f := range g.frequencies {
		if missed > 1e-15 && f+n <= g.words {
			missed = math.Exp(common + logFactorial(g.words-f) - logFactorial(g.words-f-n))
		} else {
			missed = 0
		}
		expected += float64(g.types[i]) * (1 - missed)
	}
	return expected
}

func logFactorial(n int) float64 {
	value, _ := math.Lgamma(float64(n + 1))
	return value
}

// exponent is Heaps' w: the least-squares slope of ln V(n) on ln n over every n up to size.
func (g growth) exponent(size int) float64 {
	var fit lineFit
	fit.add(0, 0)
	x0, y0 := 0.0, 0.0
	for from := 1; from < size; {
		to := nextKnot(from, knotSpacing, size)
		x1, y1 := math.Log(float64(to)), math.Log(g.at(to))
		for n := from + 1; n <= to; n++ {
			x := math.Log(float64(n))
			fit.add(x, y0+(y1-y0)*(x-x0)/(x1-x0))
		}
		from, x0, y0 = to, x1, y1
	}
	return fit.slope()
}

func (g growth) curve() []HeapsPoint {
	points := []HeapsPoint{}
	for n := 0; n < g.words; {
		n = nextKnot(n, curveSpacing, g.words)
		points = append(points, HeapsPoint{n, math.Round(10*g.at(n)) / 10})
	}
	return points
}

func nextKnot(n int, spacing float64, limit int) int {
	return min(max(n+1, int(float64(n)*spacing)), limit)
}

type lineFit struct{ n, x, y, xx, xy float64 }

func (f *lineFit) add(x, y float64) {
	f.n, f.x, f.y, f.xx, f.xy = f.n+1, f.x+x, f.y+y, f.xx+x*x, f.xy+x*y
}

func (f *lineFit) slope() float64 {
	if f.n < 2 {
		return 0
	}
	return (f.n*f.xy - f.x*f.y) / (f.n*f.xx - f.x*f.x)
}

// HeapsVariants are the other ways in which Heaps' w is reported in the literature. Nothing is decided from them.
type HeapsVariants struct {
	TypesLower   int     `json:"types_lower"`
	Lower        float64 `json:"heaps_w_lower"`
	InOrder      float64 `json:"heaps_w_inorder"` // from the forms met in the first n words
	InOrderLower float64 `json:"heaps_w_inorder_lower"`
}

// DescribeHeapsVariants measures vocabulary growth with case folded, and in the order of the text.
func DescribeHeapsVariants(sentences []conllu.Sentence) HeapsVariants {
	lower := cases.Lower(language.Und)
	spellings, cased, folded := tally{}, map[string]bool{}, map[string]bool{}
	fold := func(form string) string { return lower.String(conllu.Canonical(form)) }
	var casedFit, foldedFit lineFit
	var words int
	var logCased, logFolded float64
	for word := range allWords(sentences) {
		if spellings[word.Form]++; spellings[word.Form] == 1 {
			cased[conllu.Canonical(word.Form)], folded[fold(word.Form)] = true, true
			logCased, logFolded = math.Log(float64(len(cased))), math.Log(float64(len(folded)))
		}
		words++
		x := math.Log(float64(words))
		casedFit.add(x, logCased)
		foldedFit.add(x, logFolded)
	}
	return HeapsVariants{len(folded), newGrowth(spellings.merged(fold)).exponent(words), casedFit.slope(), foldedFit.slope()}
}
