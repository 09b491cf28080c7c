package summary

import (
	"fmt"
	"strings"
	"time"
)

// Title names a phase in a table. The engine is named where the table has several.
func (s Status) Title(p Phase) string {
	title := p.Name
	for _, other := range s.Phases {
		if other.Engine != p.Engine {
			title = p.Engine + " " + p.Name
		}
	}
	if p.Round > 1 {
		title += fmt.Sprintf(" (round %d)", p.Round)
	}
	return title
}

// Verdict says in a few words what a phase's figures amount to.
func (p Phase) Verdict() string {
	var parts []string
	measured := p.GainLow != nil && *p.GainLow != *p.GainHigh
	switch {
	case p.Reliable():
		parts = append(parts, "reliable gain")
	case measured && *p.GainHigh < 0:
		parts = append(parts, "a loss")
	case p.Gain != nil:
		parts = append(parts, "no reliable gain")
	}
	if measured && p.Seeds == 1 && p.Words > 0 {
		parts[0] += " (one seed)"
	}
	if p.Rejected {
		parts = append(parts, "earlier settings kept")
	}
	if p.Note != "" {
		parts = append(parts, p.Note)
	}
	return strings.Join(parts, "; ")
}

// TuningVerdict says what the search was worth to the delivered parser. It is empty where the table says it all.
func (s Status) TuningVerdict() string {
	if s.Delivered == nil {
		return ""
	}
	if gain := s.Delivered.Tuning; gain != nil {
		verdict := Phase{Gain: &gain.Points, GainLow: &gain.Low, GainHigh: &gain.High}.Verdict()
		return fmt.Sprintf("Trained in full, the tuned settings score %+.2f (%+.2f to %+.2f) against the starting ones: %s.",
			gain.Points, gain.Low, gain.High, verdict)
	}
	compared := 0
	for _, p := range s.Phases {
		if p.Engine == s.Delivered.Engine && p.Gain != nil && len(p.Changes) > 0 {
			compared = p.Words
		}
	}
	_, longest := s.lastRated()
	if compared == 0 || 2*compared >= longest {
		return ""
	}
	return fmt.Sprintf("The tuned settings won after %s words of training. After the final %s, their lead may be smaller, or gone.", Count(compared), Count(longest))
}

// Meaning puts a score into plain words.
func Meaning(metric string, score float64) string {
	format := map[string]string{
		"las": "about %.0f words in 100 get the right head and label",
		"uas": "about %.0f words in 100 get the right head",
		"lcm": "about %.0f sentences in 100 get every head and label right",
		"ucm": "about %.0f sentences in 100 get every head right",
	}
	return fmt.Sprintf(format[metric], score)
}

// Duration writes a time as --budget reads it, to the second.
func Duration(d time.Duration) string {
	text := max(0, d).Round(time.Second).String()
	if strings.HasSuffix(text, "m0s") {
		text = strings.TrimSuffix(text, "0s")
	}
	if strings.HasSuffix(text, "h0m") {
		text = strings.TrimSuffix(text, "0m")
	}
	return text
}

// Seconds is Duration for a number of seconds.
func Seconds(seconds float64) string { return Duration(time.Duration(seconds * float64(time.Second))) }

// Count writes a large number briefly.
func Count(n int) string {
	switch {
	case n >= 999_500:
		return fmt.Sprintf("%.1fM", float64(n)/1e6)
	case n >= 10_000:
		return fmt.Sprintf("%.0fk", float64(n)/1e3)
	}
	return fmt.Sprint(n)
}
