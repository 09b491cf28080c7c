package study

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/parsetune/parsetune/analysis"
	"github.com/parsetune/parsetune/analysis/conllu"
	"github.com/parsetune/parsetune/analysis/sample"
	"github.com/parsetune/parsetune/analysis/score"
	"github.com/parsetune/parsetune/study/options"
	"github.com/parsetune/parsetune/study/summary"
	"github.com/parsetune/parsetune/study/worker"
	"github.com/parsetune/parsetune/trainer"
	"github.com/parsetune/parsetune/trainer/settings"
)

// simulation is a Pool whose trainings only take time. Under testing/synctest, days pass in a moment.
type simulation struct {
	speed  func() float64                  // words a second on each of two slots, with the starting settings
	effect func(settings.Settings) float64 // points that some settings are truly worth
	fail   func(worker.Task) string        // why a task fails, if it does
	early  float64                         // the points that a network lacks after 100,000 words, beyond its usual curve
	setUp  time.Duration                   // before the first step of a network
	data   *worker.Data
	slots  chan struct{}

	profile analysis.Profile
	mu      sync.Mutex
	done    []worker.Task
}

func simulate(wordsPerSecond float64) *simulation {
	return &simulation{
		speed: func() float64 { return wordsPerSecond }, effect: func(settings.Settings) float64 { return 0 },
		fail: func(worker.Task) string { return "" }, slots: make(chan struct{}, 2),
	}
}

func treebank(sentences []conllu.Sentence) *analysis.Treebank {
	return &analysis.Treebank{Sentences: sentences, Files: []analysis.Source{{Path: "sample"}}}
}

func (m *simulation) config(t testing.TB, budget time.Duration) Config {
	return Config{
		Dir: filepath.Join(t.TempDir(), "study"), Budget: budget, Data: Data{Train: treebank(sample.Train()), Dev: treebank(sample.Dev())},
		Options: options.File{Fixed: options.Values{{Key: "engine", Value: settings.EngineNeural}}},
		Say:     func(message string) { t.Log(message) }, Watch: func(summary.Status) {},
		Workers: func(data *worker.Data) Pool {
			m.data, m.profile = data, analysis.Describe(data.Sentences[:data.Train])
			return m
		},
	}
}

func mustRun(t *testing.T, cfg Config) summary.Status {
	t.Helper()
	cfg.Started = time.Now()
	status, err := Run(t.Context(), cfg)
	if err != nil {
		t.Fatal(err)
	}
	return status
}

func (m *simulation) Ready(context.Context) error { return nil }

func (m *simulation) Close() {}

func (m *simulation) Capacity(int64) worker.Machine {
	return worker.Machine{Device: "simulated", Slots: cap(m.slots), Widest: 1}
}

func (m *simulation) Run(ctx context.Context, task worker.Task, w worker.Watcher) (worker.Result, error) {
	select {
	case m.slots <- struct{}{}:
		defer func() { <-m.slots }()
	case <-ctx.Done():
		return worker.Result{}, context.Cause(ctx)
	}
	w.Start(&task)
	if reason := m.fail(task); reason != "" {
		return worker.Result{}, &worker.Failure{Reason: reason}
	}
	started, s := time.Now(), settingsOf(task.Settings)
	result, truth := worker.Result{Members: max(1, len(task.Members)), ParseRate: 4 * m.speed()}, 0.0
	for _, member := range task.Members {
		var own float64
		_ = json.Unmarshal(member, &own)
		truth += (own + 0.7) / float64(len(task.Members))
	}
	if s.Engine == settings.EngineTransition {
		worker.Pause(ctx, time.Second)
		truth = 70 + m.effect(s)
	} else if task.Members == nil {
		worker.Pause(ctx, m.setUp)
		if task.Limit == 0 || task.Limit > m.setUp {
			task.Limit = max(0, task.Limit-m.setUp)
			result.Words = m.train(ctx, task, s, w)
			result.Steps, result.TrainRate = result.Words/max(1, s.Neural.BatchWords), float64(result.Words)/(time.Since(started)-m.setUp).Seconds()
		}
		truth = m.truth(s, result.Words)
	}
	if ctx.Err() != nil {
		return result, context.Cause(ctx)
	}
	m.score(task, truth, &result)
	if result.Seconds = time.Since(started).Seconds(); result.Score > task.KeepAbove {
		result.Model, _ = json.Marshal(truth)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.done = append(m.done, task)
	return result, nil
}

func (m *simulation) truth(s settings.Settings, words int) float64 {
	return 80 + m.effect(s) - m.early*1e5/float64(max(1e5, words)) - min(40, 1.5*math.Sqrt(float64(settings.EnoughWords(m.profile.Words))/float64(max(1, words))))
}

func (m *simulation) train(ctx context.Context, task worker.Task, s settings.Settings, w worker.Watcher) (words int) {
	const pieces = 24
	start, _ := settings.Start(m.profile)
	dearer := trainer.Cost(s, m.profile) / trainer.Cost(start, m.profile)
	goal := cmp.Or(task.Steps*s.Neural.BatchWords, settings.EnoughWords(m.profile.Words))
	for piece, checked := 1, 0; piece <= pieces; piece++ {
		took := min(seconds(float64(goal)/pieces*dearer/m.speed()), cmp.Or(task.Limit/pieces, math.MaxInt64))
		if words += int(took.Seconds() * m.speed() / dearer); !worker.Pause(ctx, took) {
			break
		}
		if check := piece * task.Checks / pieces; check > checked {
			checked = check
			w.Progress(worker.Progress{Check: check, Score: m.truth(s, words)})
		}
	}
	return words
}

// score adds a seed's luck, and each word's: a fifth of the words go a different way in every model.
func (m *simulation) score(task worker.Task, truth float64, result *worker.Result) {
	if len(m.data.Folds) == 0 {
		return
	}
	hash := fnv.New64()
	fmt.Fprint(hash, task.Settings, task.Fold)
	random := rand.New(rand.NewPCG(task.Seed, hash.Sum64()))
	truth += 0.3 * random.NormFloat64()
	tallies := func(indices []int) (all []score.Tally) {
		for _, i := range indices {
			tally, shared := score.Tally{Total: int32(len(m.data.Sentences[i].Words))}, rand.New(rand.NewPCG(uint64(i), 0))
			for range tally.Total {
				draw := shared.Float64()
				if random.Float64() < 0.2 {
					draw = random.Float64()
				}
				if 100*draw < truth {
					tally.Correct++
				}
			}
			all = append(all, tally)
		}
		return all
	}
	fold := m.data.Folds[task.Fold]
	if result.Score = score.Percent(tallies(fold.Search)); task.Report {
		result.Held = tallies(fold.Held)
	}
}

func row(t *testing.T, status summary.Status, name string) summary.Phase {
	t.Helper()
	for _, p := range slices.Backward(status.Phases) {
		if p.Name == name {
			return p
		}
	}
	t.Fatalf("no phase %s in %+v", name, status.Phases)
	return summary.Phase{}
}
