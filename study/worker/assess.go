package worker

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/parsetune/parsetune/analysis/conllu"
	"github.com/parsetune/parsetune/analysis/score"
	"github.com/parsetune/parsetune/trainer"
	"github.com/parsetune/parsetune/trainer/tensor"
)

// sampleWords is how many predictions are sent with a model.
const sampleWords = 20_000

// assess scores a model, and adds it to the result if the task wants it.
func (t *trainers) assess(ctx context.Context, device tensor.Device, model *trainer.Model, task Task, result *Result) error {
	var search, held, test []conllu.Sentence
	if len(t.data.Folds) > 0 {
		search, held = t.data.Pick(t.data.Folds[task.Fold].Search), t.data.Pick(t.data.Folds[task.Fold].Held)
	}
	if test = t.data.Test; !task.Report {
		held, test = nil, nil
	}
	gold := slices.Concat(search, held, test)
	predicted, rate, err := predict(ctx, device, model, gold)
	if err != nil {
		return err
	}
	tallies, validated := score.Tallies(gold, predicted, t.data.Scoring), len(search)+len(held)
	result.Score, result.ParseRate, result.Members = score.Percent(tallies[:len(search)]), rate, model.Info.Members
	result.Held, result.Test = tallies[len(search):validated], tallies[validated:]
	if result.Score <= task.KeepAbove {
		return nil
	}

	note := func(data string, tallies []score.Tally) {
		if len(tallies) > 0 {
			model.Info.Scores = append(model.Info.Scores, trainer.Score{Data: data, Metric: strings.ToUpper(t.data.Scoring.Metric), Value: score.Percent(tallies)})
		}
	}
	if !task.AllData || len(t.data.Sentences) > t.data.Train {
		note("held-back validation", result.Held)
	}
	note("test", result.Test)
	result.Model = model.Encode()
	for i, words := 0, 0; i < validated && words < sampleWords; i++ {
		result.Predicted, words = append(result.Predicted, predicted[i]), words+len(predicted[i].Words)
	}
	return nil
}

// predict parses in pieces, so that it can be cancelled. It also gives the words a second.
func predict(ctx context.Context, device tensor.Device, model *trainer.Model, gold []conllu.Sentence) (all []conllu.Sentence, rate float64, err error) {
	const sentencesAtOnce = 1000
	parser, err := trainer.NewParser(model, device)
	if err != nil {
		return nil, 0, err
	}
	defer parser.Close()
	started := time.Now()
	for piece := range slices.Chunk(gold, sentencesAtOnce) {
		predicted, err := parser.Predict(piece)
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, 0, err
		}
		all = append(all, predicted...)
	}
	return all, float64(conllu.CountWords(gold)) / max(time.Since(started), time.Microsecond).Seconds(), nil
}
