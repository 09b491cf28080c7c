package report

import (
	"slices"

	"github.com/parsetune/parsetune/study/summary"
)

// gainTable is one engine's phases, with their gains on one axis.
type gainTable struct {
	Engine, Metric string
	Rows           []summary.Phase
	Axis           axis
	HasTest        bool
}

// gainTables puts the delivered engine's first.
func gainTables(s summary.Study) (tables []gainTable) {
	for _, engine := range enginesOf(s) {
		t := gainTable{Engine: engine, Metric: s.Metric}
		low, high := 0.0, 0.0
		for _, p := range s.Phases {
			if p.Engine != engine {
				continue
			}
			t.Rows, t.HasTest = append(t.Rows, p), t.HasTest || p.TestLAS != nil
			if p.GainLow != nil && p.GainHigh != nil {
				low, high = min(low, *p.GainLow), max(high, *p.GainHigh)
			}
		}
		t.Axis = newAxis(low, high, 0.5)
		tables = append(tables, t)
	}
	return tables
}

func enginesOf(s summary.Study) (engines []string) {
	if s.Delivered != nil {
		engines = append(engines, s.Delivered.Engine)
	}
	for _, p := range s.Phases {
		if !slices.Contains(engines, p.Engine) {
			engines = append(engines, p.Engine)
		}
	}
	return engines
}
