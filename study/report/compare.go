package report

import (
	"slices"

	"github.com/parsetune/parsetune/study/summary"
)

const finalPhase = "final"

// comparison is one engine's phases in several studies, as in Table 1 of Ballesteros and Nivre (2012).
type comparison struct {
	Engine string
	Phases []string
	Rows   []comparisonRow
}

type comparisonRow struct {
	*summary.Study
	Engine    string
	ByPhase   map[string]summary.Phase // the last round of each
	Gain      *float64                 // the sum of the gains that were kept, before the final training
	Test      *float64                 // of the last phase that has one
	Delivered bool
}

func compare(studies []summary.Study) (tables []comparison) {
	for i := range studies {
		for _, engine := range enginesOf(studies[i]) {
			at := slices.IndexFunc(tables, func(c comparison) bool { return c.Engine == engine })
			if at < 0 {
				at, tables = len(tables), append(tables, comparison{Engine: engine})
			}
			tables[at].add(&studies[i])
		}
	}
	return tables
}

func (c *comparison) add(s *summary.Study) {
	row := comparisonRow{Study: s, Engine: c.Engine, ByPhase: map[string]summary.Phase{}, Delivered: s.Delivered != nil && s.Delivered.Engine == c.Engine}
	for _, p := range s.Phases {
		if p.Engine != c.Engine {
			continue
		}
		row.ByPhase[p.Name], c.Phases = p, withPhase(c.Phases, p.Name)
		if p.TestLAS != nil {
			row.Test = p.TestLAS
		}
		if p.Gain != nil && p.Name != finalPhase {
			if row.Gain == nil {
				row.Gain = new(0.0)
			}
			if !p.Rejected {
				*row.Gain += *p.Gain
			}
		}
	}
	c.Rows = append(c.Rows, row)
}

// withPhase keeps the final phase last.
func withPhase(names []string, name string) []string {
	if slices.Contains(names, name) {
		return names
	}
	if at := slices.Index(names, finalPhase); at >= 0 {
		return slices.Insert(names, at, name)
	}
	return append(names, name)
}

// Comparison draws studies side by side. The page holds none of their treebanks' words.
func Comparison(studies []summary.Study) ([]byte, error) {
	view := struct {
		Tables  []comparison
		Studies []studyView
	}{Tables: compare(studies)}
	for _, s := range studies {
		view.Studies = append(view.Studies, studyView{Study: s, Headline: headlineOf(s.Status), Gains: gainTables(s)})
	}
	return render("comparison.html", view)
}
