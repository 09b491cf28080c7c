package worker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/parsetune/parsetune/analysis/conllu"
	"github.com/parsetune/parsetune/analysis/fault"
	"github.com/parsetune/parsetune/analysis/score"
	"github.com/parsetune/parsetune/trainer"
	"github.com/parsetune/parsetune/trainer/settings"
	"github.com/parsetune/parsetune/trainer/tensor"
	"github.com/parsetune/parsetune/trainer/tensor/cuda"
	"github.com/parsetune/parsetune/trainer/tensor/devices"
	"github.com/parsetune/parsetune/trainer/transition"
)

const (
	gpuSlots       = 8         // streams; more add little
	streamsPerCore = 2         // each needs a core to launch its kernels and decode its trees
	gpuMemoryShare = 0.7       // the rest is room for the tasks' arenas to grow
	warmUpSteps    = 3         // pay for starting up, and say nothing of the speed
	sampleWords    = 20_000    // of predictions, sent with a model
	cacheBytes     = 288 << 20 // of work that the transition engine's trials share
)

// trainers does tasks on this machine.
type trainers struct {
	data    *Data
	train   [][]conllu.Sentence // each fold's, the same slice for every task
	request devices.Request     // of one slot
	cache   *transition.Cache
}

// Prepare readies this machine for Serve. The request's threads are shared among parallel tasks; 0 fits the device.
func Prepare(data *Data, request devices.Request, parallel int) (Machine, Executor, error) {
	threads := request.Threads
	if threads == 0 {
		threads = runtime.GOMAXPROCS(0)
	}
	host, _ := os.Hostname() // only for messages
	machine := Machine{Host: cmp.Or(os.Getenv("SLURMD_NODENAME"), host), Slots: parallel, Widest: 1, Memory: freeMemory()}
	request.Threads, request.Notify = 1, func(message string) { machine.Notice = machine.Host + ": " + message }
	device, err := devices.Open(request)
	if err != nil {
		return Machine{}, nil, err
	}
	machine.Device = device.Name()
	if gpu, ok := device.(*cuda.Device); ok {
		// This device stays open, so that the GPU's context is not made anew for each task.
		machine.Memory, threads = int64(gpuMemoryShare*float64(gpu.FreeMemory())), min(gpuSlots, streamsPerCore*threads)
	} else {
		defer device.Close()
	}
	if parallel == 0 {
		machine.Slots = threads
	}
	if request.Kind = device.Name(); request.Kind == devices.CPU {
		machine.Widest, request.Threads = machine.Slots, max(1, threads/machine.Slots)
	}
	t := &trainers{data: data, request: request, cache: transition.NewCache(cacheBytes)}
	for _, fold := range data.Folds {
		t.train = append(t.train, data.Pick(fold.Train))
	}
	return machine, t.execute, nil
}

func (t *trainers) execute(ctx context.Context, task Task, watcher Watcher) (result Result, err error) {
	started, request := time.Now(), t.request
	request.Threads *= max(1, task.Slots)
	device, err := devices.Open(request)
	if err != nil {
		return result, err
	}
	defer closeDevice(device)

	var model *trainer.Model
	if task.Members != nil {
		model, err = join(task.Members)
	} else {
		model, err = t.learn(ctx, device, task, watcher, &result)
	}
	if err != nil {
		return result, err
	}
	if task.Slots > 1 { // parsing speeds compare only on one slot
		if device, err = devices.Open(t.request); err != nil {
			return result, err
		}
		defer device.Close()
	}
	if err := t.assess(ctx, device, model, task, &result); err != nil {
		return result, err
	}
	result.Seconds = time.Since(started).Seconds()
	return result, nil
}

// closeDevice panics after a GPU fault, which spoils the whole process: the worker then makes way for a new one.
func closeDevice(device tensor.Device) {
	err := device.Err()
	_ = device.Close() // the task has its result, or a reason of its own
	if err != nil && device.Name() == devices.CUDA && !errors.Is(err, cuda.ErrOutOfMemory) {
		panic(err)
	}
}

func join(encoded [][]byte) (*trainer.Model, error) {
	members := make([]*trainer.Model, len(encoded))
	for i, data := range encoded {
		var err error
		if members[i], err = trainer.Decode(data, fmt.Sprintf("member %d", i+1)); err != nil {
			return nil, err
		}
	}
	return trainer.Ensemble(members...)
}

func (t *trainers) learn(ctx context.Context, device tensor.Device, task Task, watcher Watcher, result *Result) (*trainer.Model, error) {
	job := trainer.Job{
		Settings: settings.Default(), Train: t.data.Sentences[:t.data.Train], Related: t.data.Related, Vectors: t.data.Vectors,
		Seed: task.Seed, Steps: task.Steps, Limit: task.Limit, Checks: task.Checks, Scoring: t.data.Scoring,
		Cache: t.cache, WarmFrom: task.WarmFrom,
		Tokenizer: task.Deliverable, Resume: task.Resume, CheckpointEvery: task.CheckpointEvery,
	}
	if err := job.Settings.Apply(task.Settings); err != nil {
		return nil, err
	}
	t.suitMemory(job.Settings.Engine)
	if !task.AllData {
		job.Train = t.train[task.Fold]
	}
	if task.Checks > 0 {
		job.Dev = t.data.Pick(t.data.Folds[task.Fold].Search)
	}
	if task.CheckpointEvery > 0 {
		job.Checkpoint = func(state []byte) error {
			watcher.Checkpoint(state)
			return nil
		}
	}
	started := time.Now()
	var warm, last time.Time
	job.Observe = func(p trainer.Progress) error {
		if last = time.Now(); warm.IsZero() && p.Step >= warmUpSteps {
			warm = last
		}
		watcher.Progress(Progress{Done: p.Done, Check: p.Check, Score: p.Score})
		return nil
	}
	model, err := trainer.Train(ctx, device, job)
	if fault.Is(err) && job.Resume != nil { // the checkpoint is damaged, or another release's
		job.Resume = nil
		model, err = trainer.Train(ctx, device, job)
	}
	if err != nil {
		return nil, err
	}
	result.Steps, result.Words = model.Info.Steps, model.Info.Words
	result.TrainRate = float64(result.Words) / time.Since(started).Seconds()
	if !warm.IsZero() && last.After(warm) && result.Steps > warmUpSteps {
		result.TrainRate = float64(result.Words) * (1 - warmUpSteps/float64(result.Steps)) / last.Sub(warm).Seconds()
	}
	return model, nil
}

// suitMemory has garbage freed promptly where the heap is mostly huge arrays, which it would otherwise grow to match.
// A neural task means that the transition engine's phases are over.
func (t *trainers) suitMemory(engine string) {
	const promptly, manyWords = 15, 50_000
	if engine != settings.EngineTransition {
		t.cache.Clear()
	}
	if engine != settings.EngineTransition || conllu.CountWords(t.data.Sentences) > manyWords {
		debug.SetGCPercent(promptly)
	}
}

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
