package report

import (
	"bytes"
	"encoding/csv"
	"html"
	"regexp"
	"strings"
	"testing"

	"github.com/parsetune/parsetune/study/summary"
)

var (
	tags     = regexp.MustCompile(`(?s)<style>.*</style>|<[^>]*>`)
	misdrawn = regexp.MustCompile(`NaN|Inf|ZgotmplZ|%!|0x[0-9a-f]{6}|&lt;nil`)
)

// textOf also fails the test if a number or style was misdrawn.
func textOf(t *testing.T, page []byte) string {
	t.Helper()
	if bad := misdrawn.Find(page); bad != nil || !Made(string(page)) {
		t.Errorf("the page is not recognised, or holds %q", bad)
	}
	return strings.Join(strings.Fields(html.UnescapeString(tags.ReplaceAllString(string(page), " "))), " ")
}

func wantInOrder(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		_, rest, found := strings.Cut(text, part)
		if !found {
			t.Fatalf("no %q in: %s", part, text)
		}
		text = rest
	}
}

func TestPageLeadsWithTheGains(t *testing.T) {
	wantInOrder(t, textOf(t, must(Page(madeUpStudy(24), true))),
		"78.25 LAS About 78 words in 100", "your test data",
		"The neural parser delivered", "Not affordable", "−0.40 −1.10 to +0.30 No reliable gain; earlier settings kept", "+1.50 +0.70 to +2.30 Reliable gain",
		"The transition parser", "tuned settings score +0.25 (-0.50 to +1.00) against the starting ones: no reliable gain.", "The ensemble adds +1.25",
		"19 words", "Heaps' w", "Many arcs cross.",
		"1 failed", "Learning curves", "learning_rate How much the network changes after each batch of sentences. 62%", "dropout 0.4 → 0.31", "default → a list of 3",
		"nsubj 100% of 3", "non-projective", "unseen 0% of 1", "1× amod attached to the wrong head", "obl taken for nmod", "owls-1",
		"machine. parsetune tune 'my owls.conllu'")
}

func TestAParserThatLearntFromEverythingNamesItsStandIns(t *testing.T) {
	s := madeUpStudy(24)
	if strings.Contains(textOf(t, must(Page(s, true))), "earlier, weaker model") {
		t.Error("a validated parser's own mistakes are disowned")
	}
	s.Delivered.LAS, s.Delivered.TestLAS = nil, nil
	wantInOrder(t, textOf(t, must(Page(s, true))), "the score is that of a stand-in", "the mistakes of an earlier, weaker model")
}

func TestWithoutExamplesNoWordIsInThePage(t *testing.T) {
	s := madeUpStudy(24)
	with, without := textOf(t, must(Page(s, true))), string(must(Page(s, false)))
	compared := string(must(Comparison([]summary.Study{s, s})))
	for _, word := range []string{"Owls", "telescopes", "קטנה", "喜欢", "owls-1"} {
		if !strings.Contains(with, word) || strings.Contains(without, word) || strings.Contains(compared, word) {
			t.Errorf("%s is missing from the examples, or shown without them", word)
		}
	}
	wantInOrder(t, textOf(t, []byte(without)), "obl taken for nmod")
	if AllowsExamples([]byte(without)) || !AllowsExamples(must(Page(s, true))) {
		t.Error("a page does not tell whether its examples were left out")
	}
}

func TestUnusualStudiesAreDrawn(t *testing.T) {
	for want, change := range map[string]func(*summary.Study){
		"No phase has finished yet": func(s *summary.Study) { *s = summary.Study{} },
		"It was interrupted.":       func(s *summary.Study) { s.State, s.Reason, s.Delivered = summary.Stopped, "it was interrupted", nil },
		"which flatters it":         func(s *summary.Study) { s.Delivered, s.Best = nil, new(70.0) },
		"79.25 LAS":                 func(s *summary.Study) { s.Delivered.LAS, s.Delivered.TestLAS = nil, nil },
		"has not been scored":       func(s *summary.Study) { s.Delivered, s.Sample = nil, &summary.Sample{} },
		"Repeat it":                 func(s *summary.Study) { s.Sample.Predicted[0].Words[0].Head = 99 },
		"0 ran to the end, 24 failed": func(s *summary.Study) {
			for i := range s.Trials {
				s.Trials[i].State, s.Trials[i].Score = summary.Failed, nil
			}
		},
		"24 ran to the end": func(s *summary.Study) {
			for i := range s.Trials {
				s.Trials[i].State, s.Trials[i].Score, s.Trials[i].Curve = summary.Complete, new(0.0), make([]summary.Point, 2)
			}
		},
	} {
		s := madeUpStudy(24)
		change(&s)
		wantInOrder(t, textOf(t, must(Page(s, true))), want)
		textOf(t, must(Comparison([]summary.Study{s, madeUpStudy(2)})))
	}
}

func TestThousandsOfTrialsMakeASmallPage(t *testing.T) {
	if size := len(must(Page(madeUpStudy(20_000), true))); size > 200_000 {
		t.Errorf("the page has %d bytes", size)
	}
}

func TestComparisonCountsOnlyTheGainsThatWereKept(t *testing.T) {
	other := madeUpStudy(2)
	other.Name, other.Phases, other.Delivered, other.State = "voles", other.Phases[3:5], nil, summary.Running
	wantInOrder(t, textOf(t, must(Comparison([]summary.Study{madeUpStudy(2), other}))),
		"Study Words default analysis architecture dropout final Gain Test",
		"delivered 19 – 74.00 74.00 75.50 79.25 +1.50 78.25", "voles LAS · dev · unfinished 19 – 74.00 – – – – 73.00",
		"default features final Gain Test", "65.00 68.00 68.50 +3.00 67.50")
}

func TestCSV(t *testing.T) {
	studies := []summary.Study{madeUpStudy(24)}
	for _, c := range []struct {
		table     []byte
		rows, row int
		want      map[string]string
	}{
		{must(StudiesCSV(studies)), 3, 1, map[string]string{
			"study": "'@owls " + markup, "gain": "1.50", "default": "", "architecture_gain": "-0.40", "final_test": "78.25", "features": "",
		}},
		{must(TrialsCSV(studies)), 27, 12, map[string]string{
			"trial": "9", "state": "failed", "score": "", "reason": "'=the loss was not a number " + markup, "dropout": "9", "architecture": "",
		}},
	} {
		records := must(csv.NewReader(bytes.NewReader(c.table)).ReadAll())
		if len(records) != c.rows || !Made(string(c.table)) {
			t.Fatalf("the table is %s", c.table)
		}
		cells := map[string]string{}
		for i, column := range records[0] {
			cells[column] = records[c.row][i]
		}
		for column, want := range c.want {
			if got, found := cells[column]; !found || got != want {
				t.Errorf("%s is %q, want %q", column, got, want)
			}
		}
	}
}

func TestCellsAreNeverFormulas(t *testing.T) {
	for cell, want := range map[string]string{
		"=1+1": "'=1+1", "+A1": "'+A1", "-1+A1": "'-1+A1", "@A1": "'@A1", "\t=A1": "' =A1", "a;=A1": "a;'=A1", "-Inf": "'-Inf",
		"a\x1b[2J": "a [2J", "-0.40": "-0.40", "a=b": "a=b", "": "",
	} {
		if got := inert(cell); got != want {
			t.Errorf("%q became %q, want %q", cell, got, want)
		}
	}
}
