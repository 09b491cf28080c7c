package score_test

import (
	"encoding/json"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/parsetune/parsetune/analysis/conllu"
	"github.com/parsetune/parsetune/analysis/sample"
	"github.com/parsetune/parsetune/analysis/score"
)

func pair() (gold, system []conllu.Sentence) {
	sentence := func(words ...conllu.Word) conllu.Sentence { return conllu.Sentence{Words: words} }
	word := func(form string, head int, label string) conllu.Word {
		return conllu.Word{Form: form, Head: head, Deprel: label}
	}
	gold = []conllu.Sentence{
		sentence(word("my", 2, "nmod:poss"), word("owl", 0, "root"), word("...", 2, "punct")),
		sentence(word("it", 2, "nsubj"), word("flew", 0, "root")),
		sentence(word("unfinished", conllu.NoHead, "_")),
	}
	system = []conllu.Sentence{
		sentence(word("my", 2, "nmod"), word("owl", 0, "root"), word("...", 1, "punct")),
		sentence(word("it", 2, "obj"), word("flew", 0, "root")),
		sentence(word("unfinished", 0, "root")),
	}
	return gold, system
}

func TestScoringOptions(t *testing.T) {
	gold, system := pair()
	alignment, err := score.Align(&conllu.File{Sentences: gold}, &conllu.File{Sentences: system})
	if err != nil {
		t.Fatal(err)
	}
	for o, want := range map[score.Options]float64{
		score.Standard(false): 60, score.Standard(true): 40, {Metric: score.UAS, Punctuation: true}: 80, {Metric: score.LAS}: 75,
		{Metric: score.LCM, Punctuation: true}: 0, {Metric: score.LCM}: 50, {Metric: score.UCM}: 100,
	} {
		tallies := score.Tallies(gold, system, o)
		if got := score.Percent(tallies); got != want || !slices.Equal(tallies, alignment.Tallies(o)) {
			t.Errorf("%+v: got %v, want %v", o, got, want)
		}
		if las := alignment.Metrics(o)[9]; o.Metric == score.LAS && las.F1() != want {
			t.Errorf("%+v: %+v, want %v", o, las, want)
		}
	}
}

func TestBreakdown(t *testing.T) {
	gold, system := pair()
	b := score.Break(gold, system, gold[:1], score.Standard(false))
	want := score.Breakdown{
		Relations:    []score.Group{{"root", 2, 2, 2}, {"nmod", 1, 1, 1}, {"nsubj", 1, 1, 0}, {"punct", 1, 0, 0}},
		ArcLengths:   []score.Group{{"root", 2, 2, 2}, {"1", 3, 2, 1}, {Name: "2"}, {Name: "3-6"}, {Name: "7+"}},
		Projectivity: []score.Group{{"projective", 5, 4, 3}, {Name: "non-projective"}},
		Familiarity:  []score.Group{{"seen", 3, 2, 2}, {"unseen", 2, 2, 1}},
		Confusions:   []score.Confusion{{"nsubj", "obj", 1, []score.Example{{1, 0}}}, {"punct", "punct", 1, []score.Example{{0, 2}}}},
	}
	if !reflect.DeepEqual(b, want) {
		t.Errorf("got %+v", b)
	}
}

// spoil makes every kind of mistake that a system can: in sentences, tokens, multiword tokens, tags and trees.
func spoil(gold []conllu.Sentence, random *rand.Rand) (system []conllu.Sentence) {
	var s conllu.Sentence
	var origins [][2]int // each word's gold sentence and ID
	finish := func() {
		root := max(0, slices.IndexFunc(s.Words, func(w conllu.Word) bool { return w.Head == 0 })) + 1
		for i := range s.Words {
			head := slices.Index(origins, [2]int{origins[i][0], s.Words[i].Head}) + 1
			if head == 0 || random.IntN(12) == 0 {
				head = root
			}
			s.Words[i].Head = head
		}
		s.Words[root-1].Head = 0
		system, s, origins = append(system, s), conllu.Sentence{}, nil
	}
	for i := range gold {
		id := 0
		for token := range gold[i].Tokens() {
			if len(s.Words) > 0 && (id == 0 && random.IntN(8) > 0 || random.IntN(150) == 0) {
				finish()
			}
			first := len(s.Words) + 1
			for j, word := range spoilToken(&s, token, random) {
				s.Words, origins = append(s.Words, spoilWord(word, random)), append(origins, [2]int{i, id + 1 + min(j, len(token.Words)-1)})
			}
			if n := len(s.Multiwords); first > 1 && (n == 0 || s.Multiwords[n-1].Last < first-1) && len(s.Words) == first && random.IntN(25) == 0 {
				s.Multiwords = append(s.Multiwords, conllu.Multiword{First: first - 1, Last: first, Form: s.Words[first-2].Form + s.Words[first-1].Form})
			}
			id += len(token.Words)
		}
	}
	finish()
	return system
}

func spoilToken(s *conllu.Sentence, token conllu.Token, random *rand.Rand) []conllu.Word {
	whole, runes := token.Words[0], []rune(strings.ReplaceAll(token.Form, " ", ""))
	whole.Form = token.Form
	switch {
	case len(token.Words) > 1 && random.IntN(3) > 0:
		s.Multiwords = append(s.Multiwords, conllu.Multiword{First: len(s.Words) + 1, Last: len(s.Words) + len(token.Words), Form: token.Form})
		words := slices.Clone(token.Words)
		words[0].Form = []string{words[0].Form, strings.ToUpper(words[0].Form), words[1].Form}[random.IntN(3)]
		return words
	case len(runes) > 1 && random.IntN(15) == 0:
		left, right := whole, whole
		left.Form, right.Form = string(runes[:1]), string(runes[1:])
		return []conllu.Word{left, right}
	}
	return []conllu.Word{whole}
}

func spoilWord(word conllu.Word, random *rand.Rand) conllu.Word {
	word.Deps = conllu.Blank
	switch random.IntN(30) {
	case 0:
		word.UPOS = "X"
	case 1:
		word.XPOS = "?"
	case 2:
		word.Feats = "Case=Voc"
	case 3:
		word.Feats = "Own=Yes|" + word.Feats
	case 4:
		word.Lemma = "?"
	case 5:
		word.Deprel += ":sub"
	case 6, 7:
		word.Deprel = []string{"det", "obj", "punct"}[random.IntN(3)]
	}
	return word
}

const officialScorer = `import json, sys
from udtools.udeval import evaluate, load_conllu_file
scores = evaluate(load_conllu_file(sys.argv[1]), load_conllu_file(sys.argv[2]))
print(json.dumps({name: [100 * s.precision, 100 * s.recall, 100 * s.f1] for name, s in scores.items()}))`

func TestMetricsMatchTheOfficialScorer(t *testing.T) {
	python := os.Getenv("PARSETUNE_TEST_PYTHON")
	if python == "" {
		t.Skip("set PARSETUNE_TEST_PYTHON to a Python that has udtools")
	}
	for _, name := range []string{"sample", "ud/cs_pud", "ud/zh_gsdsimp", "ud2.0/tr", "ud2.0/vi"} {
		t.Run(name, func(t *testing.T) {
			gold := &conllu.File{Sentences: sample.Train()}
			if name != "sample" {
				var err error
				if gold, err = conllu.ReadFile("../../../shared/data/"+name+"/test.conllu.gz", conllu.Options{}); err != nil {
					t.Skip("needs ../shared/data")
				}
			}
			system := &conllu.File{Sentences: spoil(gold.Sentences, rand.New(rand.NewPCG(1, 1)))}
			output, err := exec.Command(python, "-c", officialScorer, save(t, gold), save(t, system)).CombinedOutput()
			var official map[string][3]float64
			if err := errors.Join(err, json.Unmarshal(output, &official)); err != nil {
				t.Fatalf("%v\n%s", err, output)
			}
			alignment, err := score.Align(gold, system)
			if err != nil {
				t.Fatal(err)
			}
			for _, m := range alignment.Metrics(score.Standard(false)) {
				for i, got := range []float64{m.Precision(), m.Recall(), m.F1()} {
					if math.Abs(got-official[m.Name][i]) > 1e-9 || got == 100 {
						t.Errorf("%s: got %v, the official scorer %v", m.Name, got, official[m.Name])
					}
				}
			}
		})
	}
}

func save(t *testing.T, file *conllu.File) string {
	out, err := os.Create(filepath.Join(t.TempDir(), "file.conllu"))
	if err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(conllu.WriteAll(out, file.Sentences), out.Close()); err != nil {
		t.Fatal(err)
	}
	return out.Name()
}

func TestAnyFileScoresFullMarksAgainstItself(t *testing.T) {
	paths, _ := filepath.Glob("../testdata/valid/*")
	for _, path := range paths {
		file, err := conllu.ReadFile(path, conllu.Options{})
		if err != nil {
			t.Fatal(err)
		}
		alignment, err := score.Align(file, file)
		if err != nil {
			t.Fatal(err)
		}
		for _, m := range alignment.Metrics(score.Standard(false)) {
			if m.Correct != m.Gold || m.Gold != m.System {
				t.Errorf("%s: %+v", path, m)
			}
		}
	}
}
