package analysis_test

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/parsetune/parsetune/analysis"
	"github.com/parsetune/parsetune/analysis/conllu"
	"github.com/parsetune/parsetune/analysis/sample"
)

func TestHeapsMatchesItsDefinition(t *testing.T) {
	sentences := sample.Train()
	counts := map[string]int{}
	for _, s := range sentences {
		for _, w := range s.Words {
			counts[w.Form]++
		}
	}
	total := conllu.CountWords(sentences)
	types := make([]float64, total+1)
	for _, f := range counts {
		missed := 1.0
		for n := 1; n <= total; n++ {
			missed *= float64(max(total-f-n+1, 0)) / float64(total-n+1)
			types[n] += 1 - missed
		}
	}
	p := analysis.Describe(sentences)
	for size, got := range map[int]float64{total: p.HeapsW, 5000: p.HeapsW5000} {
		var x, y, xx, xy float64
		for n := 1; n <= size; n++ {
			u, v := math.Log(float64(n)), math.Log(types[n])
			x, y, xx, xy = x+u, y+v, xx+u*u, xy+u*v
		}
		if want := (float64(size)*xy - x*y) / (float64(size)*xx - x*x); math.Abs(got-want) > 1e-6 {
			t.Errorf("w over %d words is %v, want %v", size, got, want)
		}
	}
	if last := p.HeapsCurve[len(p.HeapsCurve)-1]; last.Words != total || last.Types != float64(len(counts)) {
		t.Errorf("the curve ends at %v", last)
	}
	if small := analysis.Describe(sample.Dev()); small.HeapsW5000 != 0 || analysis.Describe(nil).HeapsW != 0 {
		t.Error("w is claimed for more words than there are")
	}
}

func TestRootsAndColumns(t *testing.T) {
	p := analysis.Describe(read(t, "testdata/valid/several-roots.conll", conllu.Options{}).Sentences)
	roots := 0
	for _, label := range p.RootLabels {
		roots += label.Count
	}
	if p.MultiRootTrees != 2 || p.CoveredRoots != 2 || roots != 8 {
		t.Errorf("%+v", p)
	}
	overRoot := conllu.Sentence{Words: []conllu.Word{{Head: 2}, {Head: 0}, {Head: 1}, {Head: 0}}}
	if p = analysis.Describe([]conllu.Sentence{overRoot}); p.CoveredRoots != 0 || p.NonProjectiveArcs != 1 {
		t.Errorf("a root under an arc of its own subtree: %+v", p)
	}
	p = analysis.Describe(read(t, "testdata/valid/no-xpos-feats-lemma.conllu", conllu.Options{}).Sentences)
	if p.UPOS.Filled != 42 || p.XPOS.Filled+p.Feats.Filled+p.Lemma.Filled != 0 || p.EqualTags {
		t.Errorf("%+v", p)
	}
}

func TestRecommendationFollowsSize(t *testing.T) {
	for _, c := range []struct {
		words, devWords int
		strategy        analysis.Strategy
		tooLittle       bool
	}{
		{500, 0, "cv", true}, {500, 5000, "dev", false}, {89_999, 0, "cv", false}, {90_000, 0, "split", false}, {90_000, 7, "dev", true},
	} {
		got := analysis.Recommend(analysis.Profile{TreeWords: c.words, Trees: c.words / 15}, c.devWords)
		if got.Strategy != c.strategy || got.TooLittle != c.tooLittle {
			t.Errorf("%+v: %+v", c, got)
		}
	}
}

func TestWarnings(t *testing.T) {
	warnings := func(train, dev []conllu.Sentence) string {
		return strings.Join(analysis.Warnings(analysis.Describe(train), train, dev), "\n")
	}
	if got := warnings(sample.Train(), sample.Dev()); got != "" {
		t.Errorf("a sound treebank draws %q", got)
	}
	train, dev := sample.Train(), sample.Dev()
	dev[0].Words[0].Deprel = "strange\x1b[2J"
	for i, s := range train {
		for j := range s.Words {
			s.Words[j].Feats += "|id=" + strconv.Itoa(i%40*30+j)
		}
	}
	got := warnings(slices.Concat(train, train), dev)
	for _, want := range []string{`only in dev`, `"strange\x1b[2J" (1)`, "remove id=", "repeat an earlier one"} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in %q", want, got)
		}
	}
}

func TestFoldsAreEvenAndKeepDuplicatesTogether(t *testing.T) {
	distinct := sample.Train()
	sentences := slices.Concat(distinct, sample.Train()[:100])
	for _, s := range sentences[200:260] {
		s.Words[0].Head = conllu.NoHead
	}
	whole := analysis.Describe(sentences)
	for seed := range uint64(5) {
		folds := analysis.Folds(sentences, 5, seed)
		if !slices.Equal(folds, analysis.Folds(sentences, 5, seed)) || slices.Equal(folds, analysis.Folds(sentences, 5, seed+1)) {
			t.Fatal("folds should depend on the seed, and on nothing else")
		}
		for fold := range 5 {
			var rest, held []conllu.Sentence
			for i, s := range sentences {
				if folds[i] == fold {
					held = append(held, s)
				} else {
					rest = append(rest, s)
				}
			}
			p := analysis.Describe(held)
			if analysis.MeasureOverlap(rest, held).Sentences > 0 {
				t.Errorf("seed %d, fold %d leaks", seed, fold)
			}
			if math.Abs(float64(p.TreeWords-whole.TreeWords/5)) > 10 || math.Abs(float64(p.NonProjectiveTrees-whole.NonProjectiveTrees/5)) > 4 {
				t.Errorf("seed %d, fold %d: %d of %d words, %d of %d non-projective trees", seed, fold, p.TreeWords, whole.TreeWords, p.NonProjectiveTrees, whole.NonProjectiveTrees)
			}
		}
	}
}

// BenchmarkDescribe profiles 2 million words.
func BenchmarkDescribe(b *testing.B) {
	sentences := slices.Repeat(sample.Train(), 333)
	for b.Loop() {
		analysis.Describe(sentences)
	}
}
