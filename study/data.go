package study

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/parsetune/parsetune/analysis"
	"github.com/parsetune/parsetune/analysis/conllu"
	"github.com/parsetune/parsetune/analysis/score"
	"github.com/parsetune/parsetune/study/summary"
	"github.com/parsetune/parsetune/study/worker"
	"github.com/parsetune/parsetune/trainer/settings"
	"github.com/parsetune/parsetune/trainer/vectors"
)

// Data is what a study learns from and is scored on. All but Train may be nil.
type Data struct {
	Train, Dev, Test *analysis.Treebank
	Related          []*analysis.Treebank
	Vectors          *vectors.Table
	VectorsPath      string
}

const (
	roleVectors    = "vectors"
	validationAuto = "auto"
	validationNone = "none"
)

var roles = []string{"train", "dev", "test", "related", roleVectors}

func (d Data) treebanks(role string) []*analysis.Treebank {
	all := map[string][]*analysis.Treebank{"train": {d.Train}, "dev": {d.Dev}, "test": {d.Test}, "related": d.Related}
	return slices.DeleteFunc(slices.Clone(all[role]), func(t *analysis.Treebank) bool { return t == nil })
}

func (d Data) fingerprints() map[string]string {
	prints := map[string]string{}
	for _, role := range roles {
		for _, treebank := range d.treebanks(role) {
			prints[role] += analysis.Fingerprint(treebank.Sentences)
		}
	}
	if d.Vectors != nil {
		hash := sha256.New()
		fmt.Fprintf(hash, "%q", d.Vectors.Words)
		_ = binary.Write(hash, binary.LittleEndian, d.Vectors.Values) // a hash takes everything
		prints[roleVectors] = fmt.Sprintf("%x", hash.Sum(nil))
	}
	return prints
}

func (d Data) inputs() (all []summary.Input) {
	for _, role := range roles {
		for _, treebank := range d.treebanks(role) {
			for _, file := range treebank.Files {
				all = append(all, summary.Input{Role: role, Path: file.Path, Sentences: file.Sentences, Words: file.Words})
			}
		}
	}
	if d.Vectors != nil {
		all = append(all, summary.Input{Role: roleVectors, Path: d.VectorsPath})
	}
	return all
}

func (d Data) withRelated() (all []conllu.Sentence) {
	for _, related := range d.Related {
		all = append(all, related.Sentences...)
	}
	return append(all, d.Train.Sentences...)
}

func trees(t *analysis.Treebank) []conllu.Sentence {
	if t == nil {
		return nil
	}
	return analysis.WithTrees(t.Sentences)
}

// checkValidation refuses a --validation that cannot be had.
func checkValidation(name string, d Data) error {
	names := []string{validationAuto, string(analysis.Dev), string(analysis.HoldOut), string(analysis.CrossValidation)}
	switch {
	case name != "" && !slices.Contains(names, name):
		return usageFault(fmt.Sprintf("there is no validation %q", name), "the nearest one is "+settings.Nearest(name, names))
	case name == string(analysis.Dev) && d.Dev == nil:
		return usageFault("--validation dev needs a dev file", "name one with --dev")
	}
	return nil
}

// divide chooses the validation, and gives the workers' data.
func (s *study) divide() {
	d, id := s.cfg.Data, s.state.Identity
	dev := trees(d.Dev)
	s.validation = analysis.Recommend(s.profile, conllu.CountWords(dev))
	if fromTrain := analysis.Recommend(s.profile, 0); s.validation.TooLittle && !fromTrain.TooLittle {
		s.validation = fromTrain
		s.validation.Reason = "the dev file is too small to validate on; " + fromTrain.Reason
	}
	if id.Validation != validationAuto {
		s.validation = analysis.Validation{Strategy: analysis.Strategy(id.Validation), Reason: "you asked for it with --validation"}
	}
	scoring := settingsOf(id.Scoring)
	s.data = &worker.Data{
		Sentences: d.Train.Sentences, Train: len(d.Train.Sentences), Test: trees(d.Test), Vectors: d.Vectors,
		Scoring: score.Options{Metric: scoring.Metric, Punctuation: scoring.Punctuation, FullLabels: d.Train.CoNLLX},
	}
	for _, related := range d.Related {
		s.data.Related = append(s.data.Related, related.Sentences)
	}

	var heldOut []int // for each sentence, the fold that validates on it
	count := 1
	switch {
	case s.validation.TooLittle:
		return
	case s.validation.Strategy == analysis.Dev:
		s.data.Sentences = slices.Concat(d.Train.Sentences, dev)
		heldOut = slices.Concat(slices.Repeat([]int{-1}, s.data.Train), make([]int, len(dev)))
	case s.validation.Strategy == analysis.CrossValidation:
		count = analysis.FoldCount
		fallthrough
	default:
		heldOut = analysis.Folds(d.Train.Sentences, analysis.FoldCount, id.Seed)
	}
	for k := range count {
		fold := foldOf(s.data, heldOut, k, id.Seed)
		if len(fold.Search) == 0 || len(fold.Held) == 0 {
			s.data.Folds, s.validation.Reason = nil, "there are too few different sentences to hold any out"
			return
		}
		s.data.Folds = append(s.data.Folds, fold)
	}
}

// foldOf halves a fold's validation sentences: the search sees one half, and its gains are measured on the other.
func foldOf(d *worker.Data, heldOut []int, k int, seed uint64) (fold worker.Fold) {
	var validation []int
	for i, f := range heldOut {
		if f != k {
			fold.Train = append(fold.Train, i)
		} else if d.Sentences[i].HasTree() {
			validation = append(validation, i)
		}
	}
	for i, half := range analysis.Folds(d.Pick(validation), 2, seed) {
		if half == 0 {
			fold.Search = append(fold.Search, validation[i])
		} else {
			fold.Held = append(fold.Held, validation[i])
		}
	}
	return fold
}

// validatesFinal reports whether a model trained on all of TRAIN can still be scored.
func (s *study) validatesFinal() bool {
	return len(s.data.Folds) > 0 && s.validation.Strategy == analysis.Dev
}

func (s *study) describeValidation() summary.Validation {
	v := summary.Validation{Kind: string(s.validation.Strategy), Reason: s.validation.Reason}
	used := len(s.data.Folds)
	if plan := s.state.Plan; plan != nil && plan.Folds < used {
		used = plan.Folds
		v.Kind, v.Reason = string(analysis.HoldOut), "cross-validation would be steadier, but this budget cannot pay for five folds"
	}
	if used == 0 {
		v.Kind = validationNone
	}
	for _, fold := range s.data.Folds[:used] {
		v.SearchWords += s.words(fold.Search)
		v.HeldWords += s.words(fold.Held)
	}
	return v
}

func (s *study) words(indices []int) (total int) {
	for _, i := range indices {
		total += len(s.data.Sentences[i].Words)
	}
	return total
}

// scoredWords is how many words a reported model parses.
func (s *study) scoredWords() int {
	words := conllu.CountWords(s.data.Test)
	if len(s.data.Folds) > 0 {
		words += s.words(s.data.Folds[0].Search) + s.words(s.data.Folds[0].Held)
	}
	return words
}
