package trainer

import (
	"context"
	"time"

	"github.com/parsetune/parsetune/analysis"
	"github.com/parsetune/parsetune/analysis/conllu"
	"github.com/parsetune/parsetune/trainer/settings"
	"github.com/parsetune/parsetune/trainer/transition"
)

// trainTransition needs no device, and has no steps, checks or checkpoints: it takes seconds.
func trainTransition(ctx context.Context, job *Job, started time.Time) (*Model, error) {
	task := transition.Job{
		Settings: job.Settings.Transition, PredictTags: job.Settings.Tags == settings.TagsPredict,
		Sentences: job.Train, Seed: job.Seed, WarmFrom: job.WarmFrom, Cache: job.Cache,
	}
	if job.Limit > 0 {
		task.Deadline = started.Add(job.Limit * 9 / 10) // the rest is for the pass in hand, and for packing the weights
	}
	model, err := transition.Train(ctx, task)
	if err != nil {
		return nil, err
	}
	return &Model{transition: model}, nil
}

type transitionEngine struct{ parser *transition.Parser }

func (e transitionEngine) Annotate(sentences []conllu.Sentence) error {
	for i := range sentences {
		e.parser.Parse(sentences[i].Words)
	}
	return nil
}

func (transitionEngine) Close() {}

// transitionMemory allows for a rich feature model, with its instances, weights and share of the cache.
func transitionMemory(p analysis.Profile) int64 {
	const fixed, perWord, perWordAndLabel = 64 << 20, 3000, 40
	return fixed + int64(p.Words)*int64(perWord+perWordAndLabel*len(p.Labels))
}
