package study

import (
	"fmt"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/parsetune/parsetune/analysis"
	"github.com/parsetune/parsetune/study/summary"
	"github.com/parsetune/parsetune/trainer/settings"
)

func aligned(lines []string) string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprint(table, strings.Join(lines, "\n"))
	_ = table.Flush() // a Builder takes everything
	return text.String()
}

func (s *study) describeInputs() string {
	lines := []string{"Study in " + s.cfg.Dir}
	if len(s.state.Rows) > 0 || s.state.Plan != nil {
		lines[0] = fmt.Sprintf("Resuming the study in %s, which has run for %s", s.cfg.Dir, summary.Duration(s.clock.now()))
	}
	for _, in := range s.cfg.Data.inputs() {
		detail := fmt.Sprintf("%d sentences, %d words", in.Sentences, in.Words)
		switch {
		case in.Role == roleVectors:
			detail = "word vectors"
		case in.Role == "test":
			detail += "; only ever reported on"
		case in.Role == "dev" && !s.validatesFinal():
			detail += "; not used"
		}
		lines = append(lines, fmt.Sprintf("  %s\t%s\t%s", in.Role, in.Path, detail))
	}
	for _, warning := range analysis.Warnings(s.profile, s.cfg.Data.Train.Sentences, trees(s.cfg.Data.Dev)) {
		lines = append(lines, "warning: "+warning)
	}
	return aligned(lines)
}

func (s *study) describePlan() string {
	plan, v := s.state.Plan, s.describeValidation()
	left := s.state.Budget - s.clock.now()
	finish := time.Now().Add(left)
	when := finish.Format("15:04")
	if finish.YearDay() != time.Now().YearDay() {
		when = finish.Format("15:04 on Monday 2 January")
	}
	lines := []string{
		fmt.Sprintf("Plan for %s, to finish by %s", summary.Duration(left), when),
		fmt.Sprintf("  device\t%s, %s at once", plan.Device, plural(plan.Slots, "trial")),
		fmt.Sprintf("  validation\t%s: %s", v.Kind, v.Reason),
	}
	for _, e := range s.engines {
		a := plan.Engines[e.name]
		if e.name != settings.EngineNeural && s.isToCome(e, phaseFinal) {
			lines = append(lines, fmt.Sprintf("  %s engine\tall its phases, in up to %s", e.name, summary.Duration(a.Time)))
			continue
		}
		for _, p := range s.phasesToCome(e) {
			lines = append(lines, fmt.Sprintf("  %s\t%s", p.name, s.describeIntent(e, p, a)))
		}
	}
	return aligned(lines)
}

func (s *study) describeIntent(e *engine, p phase, a allowance) string {
	switch {
	case p.name == phaseFinal:
		layout := s.layOut(s.incumbent(e), a.FinalTime)
		return fmt.Sprintf("%s on all the training data, for about %s words each", plural(layout.members, "model"), summary.Count(layout.words))
	case a.Folds == 0:
		return "skipped: " + noteNoValidation
	case p.name == phaseDefault && a.PaperWords > 0:
		return fmt.Sprintf("the Stanford paper's settings, for %s words", summary.Count(a.PaperWords))
	case p.name == phaseAnalysis && a.ConfirmWords > 0:
		return fmt.Sprintf("settings chosen from the treebank, for %s words", summary.Count(a.ConfirmWords))
	case p.share > 0 && a.Search:
		return fmt.Sprintf("trials of %s words; the winner is confirmed with %s", summary.Count(a.TrialWords), plural(a.Seeds, "fresh seed"))
	}
	return "skipped: " + noteUnaffordable + " in this budget"
}

func describePhase(row summary.Phase, metric string) string {
	var parts []string
	if row.LAS != nil {
		parts = append(parts, fmt.Sprintf("%s %.2f", strings.ToUpper(metric), *row.LAS))
	}
	if row.Gain != nil {
		parts = append(parts, fmt.Sprintf("%+.2f", *row.Gain))
	}
	if verdict := row.Verdict(); verdict != "" {
		parts = append(parts, verdict)
	}
	text := fmt.Sprintf("%s %s: %s", row.Engine, row.Name, strings.Join(parts, ", "))
	if row.Trials > 0 {
		text += fmt.Sprintf(" (%s in %s)", plural(row.Trials, "trial"), summary.Seconds(row.Seconds))
	}
	return text
}

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
