package report

import (
	"fmt"
	"html/template"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/parsetune/parsetune/study/summary"
	"github.com/parsetune/parsetune/trainer/settings"
)

var helpers = template.FuncMap{
	"score":    formatScore,
	"signed":   formatGain,
	"number":   func(n int) string { return message.NewPrinter(language.English).Sprint(n) },
	"brief":    summary.Count,
	"whole":    func(x float64) int { return int(x) },
	"duration": summary.Seconds,
	"upper":    strings.ToUpper,
	"sentence": sentence,
	"quote":    summary.Quote,
	"command":  func(words []string) string { return summary.Quote(words...) },
	"items":    func(value string) []string { return strings.Split(strings.Join(strings.Fields(value), " "), "; ") },
	"help":     helpFor,
	"purpose":  func(phase string) string { return purposes[phase] },
}

const absent = "–"

func formatScore(x *float64) string {
	if x == nil {
		return absent
	}
	return fmt.Sprintf("%.2f", *x)
}

func formatGain(x *float64) string {
	if x == nil {
		return absent
	}
	return strings.Replace(fmt.Sprintf("%+.2f", *x), "-", "−", 1)
}

// sentence gives a clause a capital and a full stop.
func sentence(clause string) string {
	if clause == "" {
		return ""
	}
	first, size := utf8.DecodeRuneInString(clause)
	return string(unicode.ToUpper(first)) + strings.TrimSuffix(clause[size:], ".") + "."
}

func helpFor(name string) string {
	key, _ := settings.Lookup(name) // a setting from another release has no help
	return key.Help
}

var purposes = map[string]string{
	"default":      "Published settings, untuned, as a yardstick.",
	"analysis":     "Settings chosen by looking at your treebank.",
	"architecture": "A search for the network's shape and size.",
	"dropout":      "A search for the way of training that carries over best to new text.",
	"algorithm":    "A search for the order in which a tree is built.",
	"features":     "A search for the clues that each decision looks at.",
	"final":        "The winning settings, trained in full.",
}

// headline is the study's model in one number.
type headline struct {
	Score            *float64
	Meaning, Measure string
}

func headlineOf(s summary.Status) headline {
	score, basis := s.Headline()
	h := headline{Score: &score, Meaning: summary.Meaning(s.Metric, score)}
	switch basis {
	case summary.OnTest:
		h.Measure = "Measured on your test data, which played no part in making or choosing it."
	case summary.OnHeld:
		h.Measure = "Measured on validation sentences that were kept from the search."
	case summary.OnLessData:
		h.Measure = s.StandIn()
	case summary.OnSearched:
		h.Measure = "Measured on the sentences that chose this parser, which flatters it."
	default:
		return headline{}
	}
	return h
}

// Dots is a hundred words or sentences, true for those that come out right.
func (h headline) Dots() []bool {
	dots := make([]bool, 100)
	for i := range dots {
		dots[i] = float64(i)+0.5 <= *h.Score
	}
	return dots
}
