package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/parsetune/parsetune/study/summary"
)

// gainsTable is the table of phase-by-phase gains, with a blank line after it.
func gainsTable(status summary.Status) []string {
	if len(status.Phases) == 0 {
		return nil
	}
	metric := strings.ToUpper(status.Metric)
	hasTest := slices.ContainsFunc(status.Phases, func(p summary.Phase) bool { return p.TestLAS != nil })
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	row := func(test, verdict string, cells ...string) {
		if hasTest {
			cells = append(cells, test)
		}
		fmt.Fprintln(table, strings.Join(append(cells, verdict), "\t"))
	}
	row("test "+metric, "", "phase", "trials", "time", "training", metric, "gain", "95% interval")
	for _, p := range status.Phases {
		training, interval := "-", "-"
		if p.Words > 0 {
			training = summary.Count(p.Words) + " words"
		}
		if p.GainLow != nil && *p.GainLow != *p.GainHigh {
			interval = fmt.Sprintf("%+.2f to %+.2f", *p.GainLow, *p.GainHigh)
		}
		row(figure("%.2f", p.TestLAS), p.Verdict(), status.Title(p), fmt.Sprint(p.Trials), summary.Seconds(p.Seconds),
			training, figure("%.2f", p.LAS), figure("%+.2f", p.Gain), interval)
	}
	_ = table.Flush() // a Builder takes everything
	var lines []string
	for line := range strings.Lines(text.String()) {
		lines = append(lines, strings.TrimSpace(line))
	}
	if slices.ContainsFunc(status.Phases, func(p summary.Phase) bool { return p.LAS != nil }) {
		lines = append(lines, metric+" and gains are measured on validation sentences that the search never saw.")
	}
	return append(lines, "")
}

func figure(format string, value *float64) string {
	if value == nil {
		return "-"
	}
	return fmt.Sprintf(format, *value)
}

// outcomeLines say how good the delivered parser is.
func outcomeLines(status summary.Status) []string {
	value, basis := status.Headline()
	scores := func(on string) string {
		return fmt.Sprintf("%.2f %s on %s: %s.", value, strings.ToUpper(status.Metric), on, summary.Meaning(status.Metric, value))
	}
	d := status.Delivered
	if d == nil {
		line := "The final training gave nothing better, so the parser is the best of the shorter ones."
		if basis == summary.Unscored {
			return []string{line}
		}
		return []string{line, "It scores " + scores("the sentences that chose it, which flatters it")}
	}
	var lines []string
	switch basis {
	case summary.OnTest:
		lines = append(lines, "The parser scores "+scores("the test data"))
	case summary.OnHeld:
		lines = append(lines, "The parser scores "+scores("held-back validation sentences"))
	case summary.OnLessData:
		lines = append(lines, "Its settings score "+scores("held-back sentences"), status.StandIn())
	default:
		lines = append(lines, "The parser has not been scored: the treebank or the budget was too small to validate on. More of either, or --test, gives a score.")
	}
	if verdict := status.TuningVerdict(); verdict != "" {
		lines = append(lines, verdict)
	}
	if one := d.Single; one != nil {
		line := fmt.Sprintf("It is an ensemble of %d models", d.Members)
		if one.Gain != nil {
			line += fmt.Sprintf(", worth %+.2f (%+.2f to %+.2f) over the best of them", *one.Gain, *one.GainLow, *one.GainHigh)
		}
		lines = append(lines, line+".", "One model alone (--single) "+comparison(one.TestLAS, one.LAS, one.WordsPerSecond, d))
	}
	if rival := d.Rival; rival != nil {
		lines = append(lines, fmt.Sprintf("It uses the %s engine. The %s engine's parser (--engine %[2]s) ", d.Engine, rival.Engine)+
			comparison(rival.TestLAS, rival.LAS, rival.WordsPerSecond, d))
	}
	return lines
}

func comparison(test, validation *float64, speed float64, d *summary.Delivered) string {
	text := ""
	if test != nil {
		text = fmt.Sprintf("scores %.2f, and ", *test)
	} else if validation != nil {
		text = fmt.Sprintf("scores %.2f, and ", *validation)
	}
	return text + fmt.Sprintf("parses %s words a second against %s.", summary.Count(int(speed)), summary.Count(int(d.WordsPerSecond)))
}

// usageLines say where the results are, and how to use them.
func usageLines(dir string, status summary.Status) []string {
	if status.Model == "" {
		return nil
	}
	lines := []string{"", "Model:   " + status.Model}
	if status.State != summary.Done {
		lines[1] += " (the best so far)"
	}
	report := filepath.Join(dir, summary.ReportFile)
	if _, err := os.Stat(report); err == nil {
		lines = append(lines, "Report:  "+report)
	}
	return append(lines, "Use it:  "+summary.Quote("parsetune", "parse", dir, "new.conllu"))
}
