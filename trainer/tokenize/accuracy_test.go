package tokenize_test

import (
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/parsetune/parsetune/analysis/conllu"
	"github.com/parsetune/parsetune/analysis/score"
	"github.com/parsetune/parsetune/trainer/tokenize"
)

func segment(t testing.TB, m *tokenize.Model, text string, o tokenize.Options) (sentences []conllu.Sentence, err error) {
	t.Helper()
	reader, err := m.NewReader(strings.NewReader(text), "text", o)
	if err != nil {
		t.Fatal(err)
	}
	for {
		s, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return sentences, nil
		} else if err != nil {
			return sentences, err
		}
		sentences = append(sentences, s)
	}
}

// runningText joins all the sentences into one paragraph, which gives away no sentence's end.
func runningText(sentences []conllu.Sentence) string {
	var text strings.Builder
	for i := range sentences {
		text.WriteString(sentences[i].Text())
		if !strings.HasSuffix(sentences[i].Text(), "。") {
			text.WriteByte(' ')
		}
	}
	return text.String()
}

func accuracy(t testing.TB, m *tokenize.Model, gold []conllu.Sentence) (words, sentences float64) {
	t.Helper()
	system, err := segment(t, m, runningText(gold), tokenize.Options{})
	if err != nil {
		t.Fatal(err)
	}
	alignment, err := score.Align(&conllu.File{Sentences: gold}, &conllu.File{Sentences: system})
	if err != nil {
		t.Fatal(err)
	}
	metrics := alignment.Metrics(score.Standard(false))
	return metrics[2].F1(), metrics[1].F1()
}

func train(t testing.TB, sentences []conllu.Sentence) *tokenize.Model {
	t.Helper()
	m, err := tokenize.Train(t.Context(), sentences, 0, 1)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func shared(t testing.TB, set string, parts ...string) (sentences []conllu.Sentence) {
	t.Helper()
	for _, part := range parts {
		file, err := conllu.ReadFile("../../../shared/data/"+set+"/"+part+".conllu.gz", conllu.Options{})
		if err != nil {
			t.Skip("needs ../shared/data")
		}
		sentences = append(sentences, file.Sentences...)
	}
	return sentences
}

// The floors are a little under what was measured, and guard against a change for the worse.
func TestAccuracyOnDevFiles(t *testing.T) {
	for set, floor := range map[string][2]float64{"ud2.0/hu": {99.8, 97.5}, "ud2.0/tr": {98, 96.5}, "ud2.0/vi": {91.5, 96.5}} {
		words, sentences := accuracy(t, train(t, shared(t, set, "train")), shared(t, set, "dev"))
		if words < floor[0] || sentences < floor[1] {
			t.Errorf("%s: word F1 %.2f, sentence F1 %.2f; want %v", set, words, sentences, floor)
		}
	}
}

// BenchmarkTestFiles gives the table in docs/text.md. Its time is that of training.
func BenchmarkTestFiles(b *testing.B) {
	for _, set := range []string{"ud2.0/hu", "ud2.0/el", "ud2.0/tr", "ud2.0/vi", "ud/en_ewt", "ud/zh_gsdsimp"} {
		b.Run(set, func(b *testing.B) {
			known := shared(b, set, "dev")
			if set != "ud/zh_gsdsimp" {
				known = append(shared(b, set, "train"), known...)
			}
			var m *tokenize.Model
			for b.Loop() {
				m = train(b, known)
			}
			words, sentences := accuracy(b, m, shared(b, set, "test"))
			b.ReportMetric(words, "word-F1")
			b.ReportMetric(sentences, "sentence-F1")
		})
	}
}

func BenchmarkSegment(b *testing.B) {
	for _, set := range []string{"ud2.0/hu", "ud2.0/tr", "ud2.0/vi", "ud/zh_gsdsimp"} {
		b.Run(set, func(b *testing.B) {
			m, gold := train(b, shared(b, set, "dev")), shared(b, set, "test")
			text := runningText(gold)
			for b.Loop() {
				if _, err := segment(b, m, text, tokenize.Options{}); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.N*conllu.CountWords(gold))/b.Elapsed().Seconds(), "words/s")
		})
	}
}
