package report

import (
	"bytes"
	"encoding/csv"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/parsetune/parsetune/study/summary"
)

var (
	studyColumns = []string{"study", "engine", "delivered", "words", "validation", "metric", "gain", "test"}
	trialColumns = []string{"study", "engine", "phase", "round", "trial", "state", "score", "seconds", "steps", "seed", "reason", "experiment"}
)

// StudiesCSV is the comparison's table: a row for each engine of each study, and five columns for each phase.
func StudiesCSV(studies []summary.Study) ([]byte, error) {
	var phases []string
	var rows []comparisonRow
	for _, table := range compare(studies) {
		rows = append(rows, table.Rows...)
		for _, name := range table.Phases {
			phases = withPhase(phases, name)
		}
	}
	records := [][]string{slices.Clone(studyColumns)}
	for _, name := range phases {
		records[0] = append(records[0], name, name+"_gain", name+"_gain_low", name+"_gain_high", name+"_test")
	}
	for _, r := range rows {
		record := []string{
			r.Name, r.Engine, strconv.FormatBool(r.Delivered), strconv.Itoa(r.Profile.Words), r.Validation.Kind, r.Metric, decimal(r.Gain), decimal(r.Test),
		}
		for _, name := range phases {
			p := r.ByPhase[name]
			record = append(record, decimal(p.LAS), decimal(p.Gain), decimal(p.GainLow), decimal(p.GainHigh), decimal(p.TestLAS))
		}
		records = append(records, record)
	}
	return encode(records)
}

// TrialsCSV has a row for each trial, and a column for each setting that any of them searched.
func TrialsCSV(studies []summary.Study) ([]byte, error) {
	records := [][]string{slices.Clone(trialColumns)}
	columns := map[string]int{}
	for _, s := range studies {
		for _, t := range s.Trials {
			for _, param := range t.Params {
				if columns[param.Key] == 0 {
					columns[param.Key], records[0] = len(records[0]), append(records[0], param.Key)
				}
			}
		}
	}
	for _, s := range studies {
		for _, t := range s.Trials {
			record := make([]string, len(records[0]))
			copy(record, []string{
				s.Name, t.Engine, t.Phase, strconv.Itoa(t.Round), strconv.Itoa(t.Number), string(t.State), decimal(t.Score),
				decimal(&t.Seconds), strconv.Itoa(t.Steps), strconv.FormatUint(t.Seed, 10), t.Reason, t.Experiment,
			})
			for _, param := range t.Params {
				record[columns[param.Key]] = param.Value
			}
			records = append(records, record)
		}
	}
	return encode(records)
}

func decimal(x *float64) string {
	if x == nil {
		return ""
	}
	return strconv.FormatFloat(*x, 'f', 2, 64)
}

func encode(records [][]string) ([]byte, error) {
	for _, record := range records {
		for i, cell := range record {
			record[i] = inert(cell)
		}
	}
	var text bytes.Buffer
	err := csv.NewWriter(&text).WriteAll(records)
	return text.Bytes(), err
}

// inert makes a cell plain text to a terminal, and to a spreadsheet that would run it as a formula.
// Where the comma is the decimal mark, spreadsheets start a new cell at a semicolon too.
func inert(cell string) string {
	if _, err := strconv.ParseFloat(cell, 64); err == nil && !strings.ContainsAny(cell, "nN") { // but not -Inf
		return cell
	}
	parts := strings.Split(strings.Map(blankControl, cell), ";")
	for i, part := range parts {
		if strings.IndexAny(strings.TrimLeft(part, ` "`), "=+-@") == 0 {
			parts[i] = "'" + part
		}
	}
	return strings.Join(parts, ";")
}

func blankControl(r rune) rune {
	if unicode.IsControl(r) {
		return ' '
	}
	return r
}
