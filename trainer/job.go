// Package trainer turns settings and a treebank into a model, and parses with models. It knows nothing of studies.
// A program that only parses needs no cgo: see the example of Load.
package trainer

import (
	"context"
	"time"

	"github.com/parsetune/parsetune/analysis"
	"github.com/parsetune/parsetune/analysis/conllu"
	"github.com/parsetune/parsetune/analysis/score"
	"github.com/parsetune/parsetune/trainer/settings"
	"github.com/parsetune/parsetune/trainer/tensor"
	"github.com/parsetune/parsetune/trainer/transition"
	"github.com/parsetune/parsetune/trainer/vectors"
)

// Job is one training.
type Job struct {
	Settings settings.Settings
	Train    []conllu.Sentence
	Dev      []conllu.Sentence   // optional; only the paper's schedule lets it choose anything
	Related  [][]conllu.Sentence // treebanks of related languages
	Vectors  *vectors.Table      // optional
	Seed     uint64

	// Steps is the parser's allowance; a separate tagger takes half as many more. With the same seed, settings and
	// device, the same steps give the same model. With 0, training lasts until Limit, or until little is left to gain.
	Steps int
	// Limit bounds the running time. A machine too slow for Steps gets a shortened schedule. 0 is no limit.
	Limit time.Duration

	// Tokenizer also teaches the model to divide running text.
	Tokenizer bool

	Checks  int           // evenly spaced scorings of Dev, the last at the end
	Scoring score.Options // of those
	// Observe is called after each step and check. An error stops the training, and Train returns it.
	Observe func(Progress) error

	// Checkpoint receives, every CheckpointEvery (by default a minute), a state that Resume continues from.
	Checkpoint      func(state []byte) error
	CheckpointEvery time.Duration
	Resume          []byte

	// For the transition engine, and optional: work shared between jobs, and similar settings to start the solver from.
	Cache    *transition.Cache
	WarmFrom *settings.Transition
}

// Progress is how far a training has come.
type Progress struct {
	Step, Words int     // of the network now in training
	Done        float64 // from 0 to 1, over the whole job
	Loss        float64 // a recent mean
	Check       int     // counted from 1, when this report is of a check
	Score       float64 // of that check
}

// Train runs a job.
func Train(ctx context.Context, device tensor.Device, job Job) (*Model, error) {
	started := time.Now()
	job.Dev = analysis.WithTrees(job.Dev)
	if job.Observe == nil {
		job.Observe = func(Progress) error { return nil }
	}
	tokenizer, guessedSpacing, err := trainTokenizer(ctx, &job)
	if err != nil {
		return nil, err
	}
	var model *Model
	if job.Settings.Engine == settings.EngineTransition {
		model, err = trainTransition(ctx, &job, started)
	} else {
		model, err = trainNeural(ctx, device, &job, started)
	}
	if err != nil {
		return nil, err
	}
	model.Info.Settings, model.Info.Seed, model.Info.Members = job.Settings.Assignments(), job.Seed, 1
	model.Info.TrainSentences, model.Info.TrainWords = len(job.Train), conllu.CountWords(job.Train)
	model.settings, model.tokenizer, model.Info.GuessedSpacing = job.Settings, tokenizer, guessedSpacing
	return model, nil
}
