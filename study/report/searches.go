package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/parsetune/parsetune/study/summary"
)

// A night on a cluster gives thousands of trials. The page shows no more than this of a phase; the CSV has them all.
const (
	maxDots     = 400
	maxCurves   = 40
	maxListed   = 15
	maxFailures = 5
)

// searchView is the trials of one phase.
type searchView struct {
	summary.Phase
	Title                    string
	Complete, Pruned, Failed int
	History, Curves          *chart
	Importances              []summary.Importance
	Leaders                  []summary.Trial
	Failures                 []string // distinct reasons
}

// searchViews has the engines in the order of the tables of gains.
func searchViews(s summary.Study) (views []searchView) {
	engines := enginesOf(s)
	byEngine := func(a, b summary.Phase) int { return slices.Index(engines, a.Engine) - slices.Index(engines, b.Engine) }
	for _, p := range slices.SortedStableFunc(slices.Values(s.Phases), byEngine) {
		v := searchView{Phase: p, Title: s.Title(p)}
		var trials []summary.Trial
		for _, t := range s.Trials {
			if t.Engine == p.Engine && t.Phase == p.Name && t.Round == p.Round {
				trials = append(trials, t)
				v.count(t)
			}
		}
		for _, i := range s.Importances {
			if i.Engine == p.Engine && i.Phase == p.Name && i.Round == p.Round {
				i.Share *= 100
				v.Importances = append(v.Importances, i)
			}
		}
		if len(trials) > 1 {
			ranked := rank(trials)
			v.Leaders = ranked[:min(len(ranked), maxListed)]
			if len(ranked) > 0 {
				v.History, v.Curves = historyChart(trials, ranked), curvesChart(ranked)
			}
			views = append(views, v)
		}
	}
	return views
}

func (v *searchView) count(t summary.Trial) {
	switch t.State {
	case summary.Complete:
		v.Complete++
	case summary.Pruned:
		v.Pruned++
	case summary.Failed:
		if v.Failed++; len(v.Failures) < maxFailures && !slices.Contains(v.Failures, t.Reason) {
			v.Failures = append(v.Failures, t.Reason)
		}
	}
}

// rank lists the trials that have a score: the complete ones and then the pruned, each best first.
func rank(trials []summary.Trial) []summary.Trial {
	ranked := slices.DeleteFunc(slices.Clone(trials), func(t summary.Trial) bool { return t.Score == nil })
	slices.SortStableFunc(ranked, func(a, b summary.Trial) int {
		return cmp.Or(cmp.Compare(a.State, b.State), cmp.Compare(*b.Score, *a.Score))
	})
	return ranked
}

// scoreAxis leaves out scores far below the rest, which would squeeze the interesting ones together.
func scoreAxis(scores []float64) axis {
	slices.Sort(scores)
	top, quartile := scores[len(scores)-1], scores[len(scores)/4]
	return newAxis(max(scores[0], quartile-2*(top-quartile)-0.5), top, 0.1).flipped()
}

func historyChart(trials, ranked []summary.Trial) *chart {
	scores := make([]float64, len(ranked))
	for i, t := range ranked {
		scores[i] = *t.Score
	}
	last := float64(trials[len(trials)-1].Number)
	c := &chart{Title: "The score of each trial", XLabel: "trial", YLabel: "score", X: newAxis(0, last, 1), Y: scoreAxis(scores)}
	var records []xy
	best := math.Inf(-1)
	for i, t := range trials {
		at, tip := xy{float64(t.Number), math.Inf(-1)}, fmt.Sprintf("trial %d: %s, %s", t.Number, formatScore(t.Score), t.State)
		if t.Score != nil {
			at.y = *t.Score
		}
		switch {
		case t.State == summary.Complete && at.y > best:
			if len(records) > 0 {
				records = append(records, xy{at.x, best})
			}
			records, best = append(records, at), at.y
			c.addDot("best", tip, at)
		case i%(len(trials)/maxDots+1) == 0:
			c.addDot(string(t.State), tip, at)
		}
	}
	if len(records) > 0 {
		c.addLine("best", append(records, xy{last, best}))
	}
	return c
}

func curvesChart(ranked []summary.Trial) *chart {
	var shown []summary.Trial
	var scores []float64
	longest := 0
	for i, t := range ranked {
		if len(t.Curve) > 1 && (t.Number == 0 || i%(len(ranked)/maxCurves+1) == 0) {
			shown, longest = append(shown, t), max(longest, t.Curve[len(t.Curve)-1].Words)
			for _, p := range t.Curve[len(t.Curve)/4:] { // every curve starts low
				scores = append(scores, p.Score)
			}
		}
	}
	if longest == 0 {
		return nil
	}
	c := &chart{Title: "Learning curves", XLabel: "words of training", YLabel: "score", X: newAxis(0, float64(longest), 1), Y: scoreAxis(scores)}
	for _, t := range slices.Backward(shown) { // the best goes on top
		points := make([]xy, len(t.Curve))
		for i, p := range t.Curve {
			points[i] = xy{float64(p.Words), p.Score}
		}
		style := string(t.State)
		switch t.Number {
		case ranked[0].Number:
			style = "best"
		case 0:
			style = "first"
		}
		c.addLine(style, points)
	}
	return c
}
