package sample_test

import (
	"bytes"
	"testing"

	"github.com/parsetune/parsetune/analysis"
	"github.com/parsetune/parsetune/analysis/conllu"
	"github.com/parsetune/parsetune/analysis/sample"
)

func TestPartsAreSoundTreebanks(t *testing.T) {
	for words, part := range map[int][]conllu.Sentence{6000: sample.Train(), 5000: append(sample.Dev(), sample.Test()...)} {
		var file bytes.Buffer
		if err := conllu.WriteAll(&file, part); err != nil {
			t.Fatal(err)
		}
		read, err := conllu.Read(&file, "sample", conllu.Options{})
		if err != nil {
			t.Fatal(err)
		}
		p := analysis.Describe(read.Sentences)
		if p.Words < words || p.Words > words+70 || p.Trees != p.Sentences || p.MultiRootTrees > 0 {
			t.Errorf("want about %d words in single trees, got %+v", words, p)
		}
		if share := p.NonProjectiveTreePercent(); share < 5 || share > 25 || p.MultiwordTokens < 20 || p.HeapsW < 0.7 {
			t.Errorf("%.1f%% non-projective trees, %d multiword tokens, w = %.2f", share, p.MultiwordTokens, p.HeapsW)
		}
	}
}

func TestPartsAreRepeatableAndApart(t *testing.T) {
	first := analysis.Fingerprint(sample.Train())
	sample.Train()[0].Words[0].Form = "changed"
	if analysis.Fingerprint(sample.Train()) != first {
		t.Error("two calls differ")
	}
	if overlap := analysis.MeasureOverlap(append(sample.Train(), sample.Dev()...), sample.Test()); overlap.Sentences > 0 {
		t.Errorf("test overlaps the rest: %+v", overlap)
	}
}
