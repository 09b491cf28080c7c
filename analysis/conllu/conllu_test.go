package conllu_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/parsetune/parsetune/analysis/conllu"
	"github.com/parsetune/parsetune/analysis/fault"
	"github.com/parsetune/parsetune/analysis/sample"
)

func randomSentence(random *rand.Rand) conllu.Sentence {
	pick := func() string {
		return []string{"_", "#", "a b", "\u00a0", "e\u0301", "\"", "1-2", "\u2028", "字", "x=y|z", "\ufffd"}[random.IntN(11)]
	}
	s := conllu.Sentence{Words: make([]conllu.Word, 1+random.IntN(12))}
	for range random.IntN(3) {
		s.Comments = append(s.Comments, "# "+pick())
	}
	attached := []int{0}
	for _, i := range random.Perm(len(s.Words)) {
		s.Words[i] = conllu.Word{
			Form: pick(), Lemma: pick(), UPOS: pick(), XPOS: pick(), Feats: pick(),
			Head: attached[random.IntN(len(attached))], Deprel: pick(), Deps: pick(), Misc: pick(),
		}
		attached = append(attached, i+1)
	}
	for first := 1 + random.IntN(8); first < len(s.Words); first += 2 + random.IntN(8) {
		s.Multiwords = append(s.Multiwords, conllu.Multiword{First: first, Last: first + 1, Form: pick(), Feats: pick(), Misc: pick()})
	}
	return s
}

func written(t testing.TB, sentences []conllu.Sentence) []byte {
	var out bytes.Buffer
	if err := conllu.WriteAll(&out, sentences); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestReadingWhatWasWrittenGivesItBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	sentences := make([]conllu.Sentence, 500)
	for i := range sentences {
		if sentences[i] = randomSentence(random); i%7 == 0 {
			sentences[i].Words[0].Head = conllu.NoHead
		}
	}
	sentences[3].Comments = []string{"#" + strings.Repeat("long", 100_000)}
	file, err := conllu.Read(iotest.HalfReader(bytes.NewReader(written(t, sentences))), "f", conllu.Options{})
	if err != nil || len(file.Sentences) != len(sentences) {
		t.Fatal(err)
	}
	for i, got := range file.Sentences {
		if got.Line = 0; !reflect.DeepEqual(got, sentences[i]) {
			t.Fatalf("wrote %+v, read %+v", sentences[i], got)
		}
	}
}

func TestNonProjectiveMatchesItsDefinition(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 2000 {
		s := randomSentence(random)
		for i, got := range s.NonProjective() {
			head, want := s.Words[i].Head, false
			for between := min(head, i+1) + 1; between < max(head, i+1); between++ {
				above := between
				for above != head && above != 0 {
					above = s.Words[above-1].Head
				}
				want = want || above != head
			}
			if got != want {
				t.Fatalf("word %d of %+v: %v", i+1, s.Words, got)
			}
		}
	}
}

// block makes lines from "ID/HEAD" pairs, and leaves anything else as it is.
func block(lines ...string) string {
	var text strings.Builder
	for _, line := range lines {
		if id, head, ok := strings.Cut(line, "/"); ok {
			line = fmt.Sprintf("%s\tw\t_\t_\t_\t_\t%s\tdep\t_\t_", id, head)
		}
		text.WriteString(line + "\n")
	}
	return text.String() + "\n"
}

type exhausted struct{ t *testing.T }

func (e exhausted) Read([]byte) (int, error) {
	e.t.Error("waited for input that the sentence does not need")
	return 0, io.EOF
}

func TestNextDoesNotReadAhead(t *testing.T) {
	reader, err := conllu.NewReader(io.MultiReader(strings.NewReader(block("1/0")), exhausted{t}), "pipe", conllu.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if s, err := reader.Next(); err != nil || len(s.Words) != 1 {
		t.Fatal(s, err)
	}
}

func TestFaults(t *testing.T) {
	var tooLong []string
	for id := range conllu.MaxSentenceWords + 1 {
		tooLong = append(tooLong, fmt.Sprintf("%d/0", id+1))
	}
	for _, c := range []struct{ text, encoding, want string }{
		{text: block("1/2", "2/1", "3\tshort", "4/9", "5/5"), want: "^f:1: a cycle.*\n.*\nf:3: 2 columns.*\n.*\nf:4: HEAD is 9.*\n.*\nf:5: a cycle: word 5.*\n.*$"},
		{text: block("1/-1"), want: `f:1: HEAD is "-1"`},
		{text: block("1/99999999999999999999"), want: "not a number"},
		{text: block("1/0", "2-3/_", "2/1"), want: "f:2: the range ends at 3"},
		{text: block("1-2/_"), want: "f:1: the range ends at 2"},
		{text: block("0.1/_"), want: "no words"},
		{text: block("# sent_id = \x1b[2J", "1/4"), want: `\(sentence "\\x1b\[2J"\)`},
		{text: strings.Repeat(block("1/4"), 50), want: "f:39: .*\n.*\nf: and 30 more, 50 faults in all$"},
		{text: strings.ReplaceAll(block("1/0", "2/1"), "\n", "\r"), want: "CR alone"},
		{text: strings.ReplaceAll(block("# a comment", "1/0"), "\n", "\r"), want: "CR alone"},
		{text: "1\x00\t\x00a\x00\n\x00", want: "utf-16le"},
		{text: "# only a comment\n", want: "no sentences"},
		{text: block("1/7") + strings.Repeat("x", conllu.MaxLineBytes+1), want: "(?s)f:1: HEAD.*f:3: the line is longer"},
		{text: block(tooLong...), want: "f:1: the sentence has 5001 words"},
		{text: strings.Repeat("#\n", 30_000), want: "f:1: no blank line"},
		{text: strings.Replace(block("1/0"), "w", strings.Repeat("w", conllu.MaxFormBytes+1), 1), want: "FORM has 10001 bytes"},
		{text: "\x1f\x8b\x08", want: "gzip"},
		{text: block("#\x81", "1/0"), encoding: "shift_jis", want: "f:1: the text is not in the encoding given"},
		{text: block("#\x81", "1/0"), encoding: "utf8", want: "f:1: the text is not UTF-8"},
		{text: block("1/0"), encoding: "klingon", want: "unknown encoding"},
	} {
		_, err := conllu.Read(strings.NewReader(c.text), "f", conllu.Options{Encoding: c.encoding})
		if !fault.Is(err) || !regexp.MustCompile(c.want).MatchString(err.Error()) {
			t.Errorf("%.40q: want %q, got:\n%v", c.text, c.want, err)
		}
	}
}

func TestSkipping(t *testing.T) {
	text := block("1/0") + block("1/2", "2/1") + block("1/x", "2/7")
	file, err := conllu.Read(strings.NewReader(text), "f", conllu.Options{SkipInvalid: true})
	if err != nil || len(file.Sentences) != 1 || file.Skipped != 2 || !strings.Contains(file.SkipNote, "2 of 3") {
		t.Errorf("skipping: %+v, %v", file, err)
	}
	if _, err := conllu.Read(strings.NewReader(block("1/1")), "f", conllu.Options{SkipInvalid: true}); !fault.Is(err) {
		t.Errorf("with nothing left: %v", err)
	}
}

func TestAFailedReadIsNotTheEndOfTheFile(t *testing.T) {
	broken := errors.New("disk failure")
	if _, err := conllu.Read(io.MultiReader(strings.NewReader(block("1/0")+"1\tw"), iotest.ErrReader(broken)), "f", conllu.Options{}); !errors.Is(err, broken) {
		t.Errorf("got %v", err)
	}
}

func TestTextFollowsTokensAndSpaceAfter(t *testing.T) {
	s := conllu.Sentence{
		Comments:   []string{"# text_en = no"},
		Words:      []conllu.Word{{Form: "I"}, {Form: "do"}, {Form: "n't"}, {Form: "."}},
		Multiwords: []conllu.Multiword{{First: 2, Last: 3, Form: "don't", Misc: conllu.NoSpaceAfter}},
	}
	if got := s.Text(); got != "I don't." {
		t.Errorf("got %q", got)
	}
	if s.Comments = append(s.Comments, "#text=a = b"); s.Text() != "a = b" {
		t.Errorf("got %q", s.Text())
	}
}

func FuzzRead(f *testing.F) {
	paths, _ := filepath.Glob("../testdata/*/*")
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(data[:min(len(data), 1000)], len(data)%2 == 0)
	}
	f.Fuzz(func(t *testing.T, data []byte, skip bool) {
		file, err := conllu.Read(bytes.NewReader(data), "f", conllu.Options{SkipInvalid: skip})
		if err != nil {
			if !fault.Is(err) || strings.ContainsAny(err.Error(), "\x1b\r") {
				t.Fatalf("%q", err)
			}
			return
		}
		for _, s := range file.Sentences {
			if s.Text(); s.HasTree() && (s.Roots() == 0 || len(s.NonProjective()) != len(s.Words)) {
				t.Fatalf("not a tree: %+v", s)
			}
		}
		again, err := conllu.Read(bytes.NewReader(written(t, file.Sentences)), "again", conllu.Options{})
		if err != nil || !slices.EqualFunc(file.Sentences, again.Sentences, func(a, b conllu.Sentence) bool { return slices.Equal(a.Words, b.Words) }) {
			t.Fatalf("what was written reads differently: %v", err)
		}
	})
}

func BenchmarkNext(b *testing.B) {
	data := bytes.Repeat(written(b, sample.Train()), 30)
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		reader, err := conllu.NewReader(bytes.NewReader(data), "f", conllu.Options{})
		if err = errors.Join(err, reader.AllFaults()); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkWrite(b *testing.B) {
	sentences := slices.Repeat(sample.Train(), 30)
	b.SetBytes(int64(len(written(b, sentences))))
	for b.Loop() {
		if err := conllu.WriteAll(io.Discard, sentences); err != nil {
			b.Fatal(err)
		}
	}
}
