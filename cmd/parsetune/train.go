package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/parsetune/parsetune/analysis"
	"github.com/parsetune/parsetune/analysis/conllu"
	"github.com/parsetune/parsetune/analysis/fault"
	"github.com/parsetune/parsetune/analysis/score"
	"github.com/parsetune/parsetune/study"
	"github.com/parsetune/parsetune/study/summary"
	"github.com/parsetune/parsetune/trainer"
	"github.com/parsetune/parsetune/trainer/settings"
	"github.com/parsetune/parsetune/trainer/tensor"
	"github.com/parsetune/parsetune/trainer/tensor/devices"
)

const (
	defaultTrainBudget = 15 * time.Minute
	trainChecks        = 5
)

type trainCommand struct {
	corpus        corpusFlags
	settings      settingsFlags
	device        *devices.Request
	out           string
	budget        time.Duration
	steps         int
	seed          uint64
	quiet, asJSON bool
}

func newTrainCommand() *cobra.Command {
	var t trainCommand
	cmd := &cobra.Command{
		Use:   "train TRAIN... --out FILE",
		Short: "Train one model, with no search",
		Long: `Train one model with the settings that the treebank's profile suggests, a preset, or an option file.
It stops at the budget, or sooner when little is left to gain.`,
		Example: `  parsetune train train.conllu --dev dev.conllu --out my.model
  parsetune train train.conllu --preset paper --budget 8h --out paper.model
  parsetune train train.conllu --options my-study/neural-dropout.yaml --out again.model
  parsetune train --related czech.conllu --related slovak.conllu --out slavic.model`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 && len(t.corpus.related) == 0 {
				return errors.New("train needs a treebank")
			}
			return nil
		},
		RunE: t.run,
	}
	flags := cmd.Flags()
	flags.StringVar(&t.out, "out", "", "the model `file` to write")
	flags.DurationVar(&t.budget, "budget", 0, "the most `time` that the command may take (default 15m, or none with a number of steps)")
	flags.IntVar(&t.steps, "steps", 0, "train for `N` steps, which repeats exactly")
	flags.Uint64Var(&t.seed, "seed", 1, "the seed of every random choice")
	flags.BoolVar(&t.quiet, "quiet", false, "show no progress")
	t.corpus.register(cmd)
	t.settings.register(cmd)
	t.device = addDeviceFlags(cmd)
	addJSONFlag(cmd, &t.asJSON)
	cobra.CheckErr(cmd.MarkFlagRequired("out"))
	return cmd
}

func (t *trainCommand) run(cmd *cobra.Command, args []string) error {
	started := time.Now()
	if t.quiet {
		cmd.SetErr(io.Discard)
	}
	if err := cmp.Or(requirePositive(cmd, "budget", t.budget), requirePositive(cmd, "steps", t.steps), checkModelPath(t.out)); err != nil {
		return err
	}
	job, data, err := t.prepare(cmd, args)
	if err != nil {
		return err
	}
	keepHeapTight()
	device, err := devices.Open(*t.device)
	if err != nil {
		return err
	}
	defer device.Close()
	if job.Steps == 0 {
		t.budget = cmp.Or(t.budget, defaultTrainBudget)
	}
	if t.budget > 0 {
		job.Limit = trainingTime(t.budget-time.Since(started), data)
	}

	display := newDisplay(cmd.ErrOrStderr())
	display.say(fmt.Sprintf("Training the %s engine on %s (%s).", job.Settings.Engine, device.Name(), device.Describe()))
	job.Observe = showTraining(display, strings.ToUpper(job.Scoring.Metric))
	model, err := trainer.Train(cmd.Context(), device, job)
	display.close()
	if err != nil {
		return err
	}
	if err := cmp.Or(addScores(model, device, data, job.Scoring), model.Save(t.out)); err != nil {
		return err
	}
	return printModel(cmd.OutOrStdout(), t.out, model, t.asJSON)
}

func (t *trainCommand) prepare(cmd *cobra.Command, args []string) (job trainer.Job, data study.Data, err error) {
	file, err := t.settings.read()
	if err != nil {
		return job, data, err
	}
	if data, err = t.corpus.read(cmd, args); err != nil {
		return job, data, err
	}
	job = trainer.Job{Vectors: data.Vectors, Seed: t.seed, Steps: cmp.Or(t.steps, file.Steps), Checks: trainChecks, Tokenizer: true}
	if file.Seed != nil && !cmd.Flags().Changed("seed") {
		job.Seed = *file.Seed
	}
	for _, related := range data.Related {
		job.Related = append(job.Related, related.Sentences)
	}
	first := data.Train
	if first == nil {
		first = data.Related[0]
	} else {
		job.Train = first.Sentences
	}
	if data.Dev != nil {
		job.Dev = data.Dev.Sentences
	}
	job.Settings, err = t.settings.resolve(file, analysis.Describe(slices.Concat(append(job.Related, job.Train)...)))
	if err == nil && (job.Settings.Tags == settings.TagsGiven || data.Train == nil) {
		err = requireTags(first, data.Dev, data.Test)
	}
	if err == nil && job.Settings.Engine == settings.EngineTransition && (job.Related != nil || job.Vectors != nil) {
		err = &fault.Error{Cause: "the transition engine uses neither --related nor --vectors", Remedy: "leave them out, or use --engine neural"}
	}
	job.Scoring = score.Options{Metric: job.Settings.Metric, Punctuation: job.Settings.Punctuation, FullLabels: first.CoNLLX}
	return job, data, err
}

// trainingTime keeps back what scoring and saving take on a slow machine, but never more than half.
func trainingTime(left time.Duration, data study.Data) time.Duration {
	const saving, perWord = 300 * time.Millisecond, 150 * time.Microsecond
	reserve := saving
	for _, scored := range []*analysis.Treebank{data.Dev, data.Test} {
		if scored != nil {
			reserve += perWord * time.Duration(conllu.CountWords(scored.Sentences))
		}
	}
	return max(time.Millisecond, left/2, left-reserve)
}

func showTraining(display *display, metric string) func(trainer.Progress) error {
	started := time.Now()
	return func(p trainer.Progress) error {
		if p.Check > 0 {
			display.say(fmt.Sprintf("%3.0f%%  dev %s %.2f", 100*p.Done, metric, p.Score))
			return nil
		}
		display.show(func() string {
			left := time.Since(started).Seconds() * (1 - p.Done) / max(p.Done, 1e-6)
			return fmt.Sprintf("%3.0f%%  step %d, loss %.2f, about %s left", 100*p.Done, p.Step, p.Loss, summary.Seconds(left))
		})
		return nil
	}
}

func addScores(model *trainer.Model, device tensor.Device, data study.Data, scoring score.Options) error {
	parser, err := trainer.NewParser(model, device)
	if err != nil {
		return err
	}
	defer parser.Close()
	for i, treebank := range []*analysis.Treebank{data.Dev, data.Test} {
		if treebank == nil {
			continue
		}
		gold := analysis.WithTrees(treebank.Sentences)
		predicted, err := parser.Predict(gold)
		if err != nil {
			return err
		}
		model.Info.Scores = append(model.Info.Scores, trainer.Score{
			Data: []string{"dev", "test"}[i], Metric: strings.ToUpper(scoring.Metric), Value: score.Percent(score.Tallies(gold, predicted, scoring)),
		})
	}
	return nil
}

func requirePositive[T int | time.Duration](cmd *cobra.Command, flag string, value T) error {
	if cmd.Flags().Changed(flag) && value <= 0 {
		return &fault.Error{Cause: fmt.Sprintf("--%s cannot be %v", flag, value), Remedy: "give more than zero"}
	}
	return nil
}
