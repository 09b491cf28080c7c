package main

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"strconv"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/parsetune/parsetune/analysis"
	"github.com/parsetune/parsetune/analysis/conllu"
	"github.com/parsetune/parsetune/analysis/fault"
	"github.com/parsetune/parsetune/trainer"
	"github.com/parsetune/parsetune/trainer/settings"
	"github.com/parsetune/parsetune/trainer/tensor/devices"
)

const benchTime = 5 * time.Second

type benchCommand struct {
	reading                conllu.Options
	settings               settingsFlags
	device                 *devices.Request
	batch, steps, parallel int
	asJSON                 bool
}

type benchResult struct {
	Device    string  `json:"device"`
	Hardware  string  `json:"hardware"` // of each trial
	Parallel  int     `json:"parallel"`
	Batch     int     `json:"batch"`
	WordsPerS float64 `json:"words_per_s"` // all trials together
	MsPerStep float64 `json:"ms_per_step"`
}

func newBenchCommand() *cobra.Command {
	var b benchCommand
	cmd := &cobra.Command{
		Use:   "bench TRAIN...",
		Short: "Measure how many words a second this machine trains on",
		Long: `Time whole training steps of the neural parser, optimiser included. Where the settings have a separate tagger,
the parser is timed alone, on the file's tags.`,
		Example: "  parsetune bench train.conllu\n  parsetune bench train.conllu --preset paper --batch 1000 --parallel 2 --json",
		Args:    cobra.MinimumNArgs(1),
		RunE:    b.run,
	}
	flags := cmd.Flags()
	flags.IntVar(&b.batch, "batch", 0, "`N` words in a batch (default: the setting batch_words)")
	flags.IntVar(&b.steps, "steps", 0, "time `N` steps (default: as many as take 5 seconds)")
	flags.IntVar(&b.parallel, "parallel", 1, "run `N` trials at once, which share the threads")
	addReadingFlags(cmd, &b.reading)
	b.settings.register(cmd)
	b.device = addDeviceFlags(cmd)
	addJSONFlag(cmd, &b.asJSON)
	return cmd
}

func (b *benchCommand) run(cmd *cobra.Command, args []string) error {
	if cmd.Flags().Changed("batch") {
		b.settings.sets = append(b.settings.sets, "batch_words="+strconv.Itoa(b.batch))
	}
	file, err := b.settings.read()
	if err := cmp.Or(err, requirePositive(cmd, "steps", b.steps), requirePositive(cmd, "parallel", b.parallel)); err != nil {
		return err
	}
	treebank, err := loadTreebank(cmd, args, b.reading)
	if err != nil {
		return err
	}
	job := trainer.Job{Train: treebank.Sentences, Steps: b.steps}
	if job.Settings, err = b.settings.resolve(file, analysis.Describe(job.Train)); err != nil {
		return err
	}
	if job.Settings.Engine != settings.EngineNeural {
		return &fault.Error{Cause: "bench times the neural engine only", Remedy: "time parsetune train --engine transition instead"}
	}
	result, err := b.measure(cmd.Context(), job)
	if err != nil {
		return err
	}
	if b.asJSON {
		return printJSON(cmd.OutOrStdout(), result)
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "%.0f words/s, %.1f ms a step: %d at once on %s (%s), %d words a batch\n",
		result.WordsPerS, result.MsPerStep, result.Parallel, result.Device, result.Hardware, result.Batch)
	return err
}

func (b *benchCommand) measure(ctx context.Context, job trainer.Job) (benchResult, error) {
	result := benchResult{Parallel: b.parallel, Batch: job.Settings.Neural.BatchWords}
	b.device.Threads = max(1, cmp.Or(b.device.Threads, runtime.GOMAXPROCS(0))/b.parallel)
	requests, err := devices.Plan(*b.device)
	if err != nil {
		return result, err
	}
	var atMost time.Duration
	if job.Steps == 0 {
		atMost = benchTime
	}
	rates := make([]trainer.Rate, b.parallel)
	group, ctx := errgroup.WithContext(ctx)
	for i := range rates {
		group.Go(func() error {
			device, err := devices.Open(requests[0])
			if err != nil {
				return err
			}
			defer device.Close()
			if i == 0 {
				result.Device, result.Hardware = device.Name(), device.Describe()
			}
			rates[i], err = trainer.Speed(ctx, device, job, atMost)
			return err
		})
	}
	err = group.Wait()
	result.WordsPerS, result.MsPerStep = combinedRate(rates)
	return result, err
}

// combinedRate is taken from the first start to the last end, so that trials which did not overlap gain nothing.
func combinedRate(rates []trainer.Rate) (wordsPerSecond, msPerStep float64) {
	first, last, words := rates[0].Started, rates[0].Started, 0
	for _, r := range rates {
		if r.Started.Before(first) {
			first = r.Started
		}
		if end := r.Started.Add(r.Time); end.After(last) {
			last = end
		}
		words += r.Words
		msPerStep += 1e3 * r.Time.Seconds() / float64(r.Steps*len(rates))
	}
	return float64(words) / last.Sub(first).Seconds(), msPerStep
}
