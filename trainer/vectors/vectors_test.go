package vectors_test

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/parsetune/parsetune/analysis/conllu"
	"github.com/parsetune/parsetune/analysis/fault"
	"github.com/parsetune/parsetune/trainer/vectors"
)

func sentence(forms ...string) []conllu.Sentence {
	var s conllu.Sentence
	for _, form := range forms {
		s.Words = append(s.Words, conllu.Word{Form: form})
	}
	return []conllu.Sentence{s}
}

func TestEveryFormatGivesTheSameVectors(t *testing.T) {
	values := []float32{0.5, -0.25, 0.125, 1, -1.5, 0.15625, 0, 0.75, 0.5390625, 2, -0.5, -0.125, 0.25, -1, 1.25, 0.0625, -0.75, 0.375, -2, 1.5}
	for file, last := range map[string]string{
		"word2vec.txt": "harbour", "glove.txt": "harbour", "fasttext.vec": "harbour", "gzip.vec.gz": "harbour", "word2vec.bin": "harbour",
		"nbsp-word.vec": "10\u00a0000", "space-word.vec": "tea pot",
	} {
		data, err := os.ReadFile("testdata/" + file)
		if err != nil {
			t.Fatal(err)
		}
		table, err := vectors.Read(t.Context(), bytes.NewReader(data), file, 100)
		if err != nil {
			t.Fatal(err)
		}
		if table.Dim != 4 || !slices.Equal(table.Words, []string{"the", "café", "goat", "rain", last}) || !slices.Equal(table.Values, values) {
			t.Errorf("%s: %+v", file, table)
		}
	}
}

func TestLooseLayoutsAreRead(t *testing.T) {
	for _, text := range []string{
		"\uFEFF2 2\r\n7 1 2\r\nb 3 4\r\n", "7\t1\t2\nb\t3 4", "7  1  2\n\nb 3e0 +4\n", "9 2\n7 1 2\n7 5 5\n\xc3 6 6\nb 3 4\n",
		"2 2\n7 \x00\x00\x80\x3f\x00\x00\x00\x40b \x00\x00\x40\x40\x00\x00\x80\x40",
	} {
		table, err := vectors.Read(t.Context(), strings.NewReader(text), "v", 10)
		if err != nil || !slices.Equal(table.Words, []string{"7", "b"}) || !slices.Equal(table.Values, []float32{1, 2, 3, 4}) {
			t.Errorf("%q: %+v, %v", text, table, err)
		}
	}
}

func TestFaultsAreRefusedEvenInRowsNotKept(t *testing.T) {
	read := func(name string) string {
		data, err := os.ReadFile("testdata/" + name)
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
	for text, want := range map[string]string{
		read("refused-short-row.vec"):   `v:4: "goat" has 3 values, not 4`,
		read("refused-nan.vec"):         `v:5: "rain" has the value "nan"`,
		read("word2vec.bin")[:60]:       "cut short",
		read("gzip.vec.gz")[:60]:        "gzip file is damaged",
		"":                              "no vectors",
		"5 4\n":                         "no vectors",
		"Once upon a time\n":            "v:1: this is not a file of word vectors",
		"1 2\na 1 2 3\n":                "header says 2",
		"1 99999999999\n":               "over the limit",
		"a 1 1e99\n":                    `v:1: "a" has the value "1e99"`,
		"1 1\na \x00\x00\xc0\x7f\n":     "NaN",
		"\xba\x16\x4f\x2f\x0c\x00\x00 ": "fastText model",
	} {
		if _, err := vectors.Read(t.Context(), strings.NewReader(text), "v", 1); !fault.Is(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestKeepsFrequentRowsAndTheTreebanksWords(t *testing.T) {
	treebank := sentence("Cafe\u0301", "xe đạp", "xe đạp", "owl")
	table, err := vectors.Read(t.Context(), strings.NewReader("the 1\nof 2\ncafe\u0301 3\nxe_đạp 4\n"), "v", 1, treebank)
	if err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(table.Words, []string{"the", "café", "xe_đạp"}) || !slices.Equal(table.Values, []float32{1, 3, 4}) || table.FileRows != 4 {
		t.Errorf("kept %+v", table)
	}
	if got, want := table.Coverage(treebank), (vectors.Coverage{Words: 4, CoveredWords: 3, Forms: 3, CoveredForms: 2}); got != want {
		t.Errorf("coverage is %#v", got)
	}
}

func TestReadingCanBeInterrupted(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := vectors.Read(ctx, strings.NewReader(strings.Repeat("a 1.5\n", 5000)), "v", 1); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func FuzzRead(f *testing.F) {
	files, _ := filepath.Glob("testdata/*.*")
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		table, err := vectors.Read(t.Context(), bytes.NewReader(data), "v", 3, sentence("rain"))
		if err != nil {
			if !fault.Is(err) {
				t.Fatalf("not the user's fault: %v", err)
			}
			return
		}
		if len(table.Values) != table.Dim*len(table.Words) || slices.ContainsFunc(table.Values, func(v float32) bool { return math.IsNaN(float64(v - v)) }) {
			t.Fatalf("unsound table %+v", table)
		}
	})
}

// BenchmarkRead reads 2 million rows of 100 values, and keeps 100,000.
func BenchmarkRead(b *testing.B) {
	const rows, dim = 2_000_000, 100
	random := rand.New(rand.NewPCG(1, 1))
	for _, format := range []string{"text", "binary"} {
		b.Run(format, func(b *testing.B) {
			var values []byte
			for range dim {
				if v := float32(random.NormFloat64()); format == "text" {
					values = fmt.Appendf(values, "%.4f ", v)
				} else {
					values = binary.LittleEndian.AppendUint32(values, math.Float32bits(v))
				}
			}
			file := fmt.Appendf(make([]byte, 0, rows*(len(values)+16)), "%d %d\n", rows, dim)
			for row := range rows {
				file = fmt.Appendf(file, "wörd%d %s\n", row, values)
			}
			b.SetBytes(int64(len(file)))
			for b.Loop() {
				if _, err := vectors.Read(b.Context(), bytes.NewReader(file), "v", 100_000, sentence("wörd1999999")); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
