package worker

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/parsetune/parsetune/analysis/conllu"
	"github.com/parsetune/parsetune/analysis/fault"
	"github.com/parsetune/parsetune/trainer"
	"github.com/parsetune/parsetune/trainer/settings"
	"github.com/parsetune/parsetune/trainer/tensor"
	"github.com/parsetune/parsetune/trainer/tensor/cuda"
	"github.com/parsetune/parsetune/trainer/tensor/devices"
	"github.com/parsetune/parsetune/trainer/transition"
)

// warmUpSteps pay for starting up, and say nothing of the speed.
const warmUpSteps = 3

// trainers does tasks on this machine.
type trainers struct {
	data    *Data
	train   [][]conllu.Sentence // each fold's, the same slice for every task
	request devices.Request     // of one slot
	cache   *transition.Cache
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
