package tokenize_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/parsetune/parsetune/analysis/conllu"
	"github.com/parsetune/parsetune/analysis/fault"
	"github.com/parsetune/parsetune/analysis/sample"
	"github.com/parsetune/parsetune/trainer/tokenize"
)

// divided shows words apart by spaces, and sentences by bars.
func divided(t *testing.T, m *tokenize.Model, text string, o tokenize.Options) string {
	t.Helper()
	sentences, err := segment(t, m, text, o)
	if err != nil {
		t.Fatal(err)
	}
	var parts []string
	for _, s := range sentences {
		var forms []string
		for _, word := range s.Words {
			forms = append(forms, word.Form)
		}
		parts = append(parts, strings.Join(forms, " "))
	}
	return strings.Join(parts, " | ")
}

func TestLearnsTheSample(t *testing.T) {
	m := train(t, sample.Train())
	if words, sentences := accuracy(t, m, sample.Dev()); words < 99 || sentences < 98 || m.GuessedSpacing {
		t.Errorf("word F1 %.2f, sentence F1 %.2f, guessed spacing %v", words, sentences, m.GuessedSpacing)
	}
	for _, c := range []struct {
		text, want string
		aLine      bool
	}{
		{text: "Mulom bar\r\nzet, kolen. Tor bar", want: "Mu ulom bar zet , ko ulen . | Tor bar"},
		{text: "\uFEFFbar zet\n \t\nbar zet\n\n\n", want: "bar zet | bar zet"},
		{text: "Bar zet. Tor bar.\n\nzet\nbar", aLine: true, want: "Bar zet . Tor bar . | zet | bar"},
		{text: "bar (https://a.example/b-c?d=1), ze\u0301t 👩‍🚀", aLine: true, want: "bar ( https://a.example/b-c?d=1 ) , ze\u0301t 👩‍🚀"},
		{text: " \n", want: ""},
	} {
		if got := divided(t, m, c.text, tokenize.Options{SentenceALine: c.aLine}); got != c.want {
			t.Errorf("%q: got %q, want %q", c.text, got, c.want)
		}
	}
	text := runningText(sample.Dev())
	if norm.NFC.String(divided(t, m, norm.NFD.String(text), tokenize.Options{})) != divided(t, m, text, tokenize.Options{}) {
		t.Error("decomposed text is divided differently")
	}
}

func TestMakesDoWithoutTextOrPunctuation(t *testing.T) {
	bare, unpunctuated := sample.Train(), sample.Train()
	for i := range bare {
		bare[i].Comments, unpunctuated[i].Comments, unpunctuated[i].Multiwords = nil, nil, nil
		unpunctuated[i].Words = slices.DeleteFunc(unpunctuated[i].Words, func(w conllu.Word) bool { return w.UPOS == "PUNCT" })
		for j := range bare[i].Words {
			bare[i].Words[j].Misc = conllu.Blank
		}
		for j := range unpunctuated[i].Words {
			unpunctuated[i].Words[j].Misc = conllu.Blank
		}
	}
	m := train(t, bare)
	if words, sentences := accuracy(t, m, sample.Dev()); words < 99 || sentences < 98 || !m.GuessedSpacing {
		t.Errorf("with no spacing: word F1 %.2f, sentence F1 %.2f, guessed %v", words, sentences, m.GuessedSpacing)
	}
	if words, sentences := accuracy(t, train(t, unpunctuated), sample.Dev()); words < 95 || sentences < 90 {
		t.Errorf("with no punctuation: word F1 %.2f, sentence F1 %.2f", words, sentences)
	}
}

func TestExpandsUnseenTokensByTheirAffixes(t *testing.T) {
	withClitics := func(sentences []conllu.Sentence) []conllu.Sentence {
		for i := range sentences {
			var s conllu.Sentence
			for _, word := range sentences[i].Words {
				n := len(s.Words)
				word.Head = conllu.NoHead
				clitic := conllu.Word{Form: "chi", Head: conllu.NoHead}
				switch word.UPOS {
				case "VERB":
					s.Words, s.Multiwords = append(s.Words, word, clitic), append(s.Multiwords, conllu.Multiword{First: n + 1, Last: n + 2, Form: word.Form + "'c", Misc: word.Misc})
				case "ADJ":
					s.Words, s.Multiwords = append(s.Words, clitic, word), append(s.Multiwords, conllu.Multiword{First: n + 1, Last: n + 2, Form: "chi" + word.Form, Misc: word.Misc})
				default:
					s.Words = append(s.Words, word)
				}
			}
			sentences[i] = s
		}
		return sentences
	}
	m := train(t, withClitics(sample.Train()))
	if got, want := divided(t, m, "Chiwaxo bar woxet'c.", tokenize.Options{}), "Chi waxo bar woxet chi ."; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAnswersWithoutWaitingForMoreText(t *testing.T) {
	m, waited := train(t, sample.Dev()), errors.New("waited")
	for text, aLine := range map[string]bool{"Bar zet.\n": true, "Bar zet.\n\n": false} {
		reader, err := m.NewReader(io.MultiReader(strings.NewReader(text), iotest.ErrReader(waited)), "pipe", tokenize.Options{SentenceALine: aLine})
		if err != nil {
			t.Fatal(err)
		}
		if s, err := reader.Next(); err != nil || s.Text() != "Bar zet." || s.ID() != "1" {
			t.Errorf("%q: %+v, %v", text, s, err)
		}
		if _, err := reader.Next(); !errors.Is(err, waited) {
			t.Errorf("%q: then %v", text, err)
		}
	}
}

func TestLineLengthChangesNothing(t *testing.T) {
	m, text := train(t, sample.Dev()), runningText(sample.Train())
	if divided(t, m, text, tokenize.Options{}) != divided(t, m, strings.ReplaceAll(text, " ", "\n"), tokenize.Options{}) {
		t.Error("one long line and many short ones are divided differently")
	}
}

func TestFaultsNameTheirLine(t *testing.T) {
	m := train(t, sample.Dev())
	for text, want := range map[string]string{
		"bar\ncaf\xe9\n": "text:2: the text is not UTF-8", "b\x00a\x00": "text:1: this is not plain text",
		"bar\n" + strings.Repeat("zet ", conllu.MaxSentenceWords+1) + "\n": "text:2: the line has more than the limit",
	} {
		if _, err := segment(t, m, text, tokenize.Options{SentenceALine: true}); !fault.Is(err) || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if got := divided(t, m, "caf\xe9", tokenize.Options{Encoding: "latin1"}); got != "café" {
		t.Errorf("got %q", got)
	}
}

func marshal(t testing.TB, m *tokenize.Model) []byte {
	data, err := m.MarshalBinary()
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestModelsAreRepeatableAndSurviveSaving(t *testing.T) {
	m := train(t, sample.Dev())
	data := marshal(t, m)
	if !bytes.Equal(data, marshal(t, train(t, sample.Dev()))) {
		t.Error("the same seed gave another model")
	}
	var loaded tokenize.Model
	if err := loaded.UnmarshalBinary(data); err != nil || !reflect.DeepEqual(&loaded, m) {
		t.Errorf("the loaded model differs: %v", err)
	}
	for _, size := range []int{0, 1, 200, len(data) / 2, len(data) - 1} {
		if err := loaded.UnmarshalBinary(data[:size]); !fault.Is(err) {
			t.Errorf("cut to %d bytes: %v", size, err)
		}
	}
}

func TestTrainingCanBeShortOrInterrupted(t *testing.T) {
	m, err := tokenize.Train(t.Context(), sample.Train(), time.Nanosecond, 1)
	if err != nil {
		t.Fatal(err)
	}
	if words, sentences := accuracy(t, m, sample.Dev()); words < 95 || sentences < 90 {
		t.Errorf("word F1 %.2f, sentence F1 %.2f", words, sentences)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := tokenize.Train(ctx, sample.Train(), 0, 1); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// checkSegmenting holds for any model and any text: no character is lost, and the sentences can be written and read back.
func checkSegmenting(t *testing.T, m *tokenize.Model, text string, aLine bool) {
	sentences, err := segment(t, m, text, tokenize.Options{SentenceALine: aLine})
	if err != nil || strings.HasPrefix(text, "\x1f\x8b") || strings.HasPrefix(text, "\xff\xfe") || strings.HasPrefix(text, "\xfe\xff") {
		return
	}
	ink := func(text string) string {
		return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) || r == '\uFEFF' }), "")
	}
	if ink(runningText(sentences)) != ink(text) {
		t.Fatalf("%q became %q", text, runningText(sentences))
	}
	var file bytes.Buffer
	if err := conllu.WriteAll(&file, append(sentences, conllu.Sentence{Words: []conllu.Word{{Form: "end"}}})); err != nil {
		t.Fatal(err)
	}
	if read, err := conllu.Read(&file, "output", conllu.Options{}); err != nil || len(read.Sentences) != len(sentences)+1 {
		t.Fatalf("%q gave a broken file: %v", text, err)
	}
}

func TestOddTreebanksAndOddTexts(t *testing.T) {
	pieces := []string{" ", "\n", "\n\n", "a", "B", "mul", "7", ".", "\"", "#", "_", "\u0301", "\u200d", "\u00a0", "字", "。", "ก", "\t", "www.", "İ"}
	random := rand.New(rand.NewPCG(1, 1))
	jumble := func(n int) string {
		var text strings.Builder
		for range n {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		return text.String()
	}
	for size := range 12 {
		treebank := make([]conllu.Sentence, size*size)
		for i := range treebank {
			for range 1 + random.IntN(6) {
				treebank[i].Words = append(treebank[i].Words, conllu.Word{Form: jumble(1 + random.IntN(3)), Misc: []string{"_", conllu.NoSpaceAfter}[random.IntN(2)]})
			}
			if words := treebank[i].Words; len(words) > 2 {
				treebank[i].Multiwords = []conllu.Multiword{{First: 1, Last: 2, Form: jumble(1) + words[1].Form}}
			}
		}
		var m tokenize.Model
		if err := m.UnmarshalBinary(marshal(t, train(t, treebank))); err != nil {
			t.Fatal(err)
		}
		for i := range 30 {
			checkSegmenting(t, &m, jumble(10*i), i%2 == 0)
		}
		checkSegmenting(t, &m, strings.Repeat(pieces[size], 11_000), false)
	}
}

func FuzzSegment(f *testing.F) {
	m := train(f, sample.Dev())
	f.Add(runningText(sample.Test()[:3])+"\n\nhttp://a.example 字。e\u0301", false)
	f.Fuzz(func(t *testing.T, text string, aLine bool) { checkSegmenting(t, m, text, aLine) })
}

func FuzzUnmarshal(f *testing.F) {
	f.Add(marshal(f, train(f, sample.Dev()[:4])))
	text := runningText(sample.Dev()[:4])
	f.Fuzz(func(t *testing.T, data []byte) {
		var m tokenize.Model
		if m.UnmarshalBinary(data) == nil {
			checkSegmenting(t, &m, text, false)
		}
	})
}
