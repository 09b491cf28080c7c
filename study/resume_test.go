package study

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/parsetune/parsetune/analysis/fault"
	"github.com/parsetune/parsetune/study/options"
	"github.com/parsetune/parsetune/study/summary"
	"github.com/parsetune/parsetune/study/worker"
	"github.com/parsetune/parsetune/trainer/settings"
)

func TestInterruptionsRepeatNothingAndTheTimeBetweenIsFree(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := simulate(10_000)
		cfg := m.config(t, 10*time.Minute)
		var ran time.Duration
		for status := (summary.Status{}); status.State != summary.Done; {
			patience := 47 * time.Second
			if status.Current != nil && status.Current.Name == phaseFinal {
				patience = time.Hour // the simulation has no checkpoints
			}
			ctx, cancel := context.WithTimeout(t.Context(), patience)
			var err error
			cfg.Started = time.Now()
			if status, err = Run(ctx, cfg); err != nil && !errors.Is(err, context.DeadlineExceeded) {
				t.Fatal(err)
			}
			cancel()
			if ran += time.Since(cfg.Started); (seconds(status.SpentSeconds)-ran).Abs() > time.Millisecond || ran > 10*time.Minute {
				t.Fatalf("it ran for %v, and counts %vs", ran, status.SpentSeconds)
			}
			cfg.Budget = 0
			time.Sleep(time.Hour)
		}
		seen := map[string]bool{}
		for _, task := range m.done {
			key := run{task: task}.key()
			if seen[key] {
				t.Errorf("run twice: %+v", task)
			}
			seen[key] = true
		}
	})
}

func TestALargerBudgetContinuesAFinishedStudy(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := simulate(10_000)
		cfg := m.config(t, 2*time.Minute)
		first := mustRun(t, cfg)
		runs := len(m.done)
		if again := mustRun(t, cfg); len(m.done) != runs || again.State != summary.Done {
			t.Errorf("the same budget did more work")
		}
		cfg.Budget, cfg.Started = 2*time.Minute+time.Second, time.Now()
		if status, err := Run(t.Context(), cfg); !fault.Is(err) || status.State != summary.Done || status.BudgetSeconds != 120 {
			t.Errorf("one more second gave %+v, %v", status, err)
		}
		cfg.Budget = 12 * time.Minute
		second := mustRun(t, cfg)
		if len(second.Phases) != 8 || row(t, second, "dropout").Round != 2 || row(t, second, "final").Words <= row(t, first, "final").Words ||
			second.SpentSeconds > 720 || *second.Best <= *first.Best {
			t.Errorf("got %+v", second)
		}
	})
}

func TestWithoutADevFileALongerRoundReplacesTheModelAndAShorterOneDoesNot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cfg := simulate(10_000).config(t, time.Minute)
		cfg.Data.Dev = nil
		mustRun(t, cfg)
		for _, budget := range []time.Duration{10 * time.Minute, 11 * time.Minute} {
			cfg.Budget = budget
			final := row(t, mustRun(t, cfg), "final")
			if strings.Contains(final.Note, "an earlier model is better") != (final.Round == 3) {
				t.Errorf("got %+v", final)
			}
		}
	})
}

func TestEditsAreTakenUpAndTheStudysOwnChoicesPinNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := simulate(10_000)
		cfg := m.config(t, 10*time.Minute)
		cfg.StopAfter = "architecture"
		if status := mustRun(t, cfg); status.State != summary.Stopped || len(status.Phases) != 3 {
			t.Fatalf("got %+v", status)
		}
		path := filepath.Join(cfg.Dir, optionsFile)
		file, _ := options.Read(path)
		file.Fixed = file.Fixed.With(options.Values{{Key: "word_dropout", Value: "0.11"}})
		file.Chosen = file.Chosen.With(options.Values{{Key: "dropout", Value: "0.22"}})
		file.Search = append(file.Search, options.Range{Key: "tag_weight", Values: []string{"2", "3"}})
		if err := os.WriteFile(path, file.Format(), 0o666); err != nil {
			t.Fatal(err)
		}

		m.done = nil
		mustRun(t, cfg)
		rates, weights := map[float64]bool{}, map[bool]bool{}
		for _, task := range m.done {
			n := settingsOf(task.Settings).Neural
			if n.WordDropout != 0.11 || n.Dropout != 0.22 {
				t.Errorf("the user's values were not kept: %+v", n)
			}
			rates[n.LearningRate], weights[n.TagWeight >= 2] = true, true
		}
		if file, _ = options.Read(path); len(rates) < 3 || !weights[true] || len(file.Fixed) != 3 {
			t.Errorf("tried the rates %v and the weights %v, and left fixed %v", rates, weights, file.Fixed)
		}
	})
}

func TestFailuresCostTrialsUntilAllFail(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := simulate(10_000)
		cfg := m.config(t, 10*time.Minute)
		cfg.Single = true
		m.fail = func(task worker.Task) string {
			if settingsOf(task.Settings).Neural.BatchWords%3 == 1 || task.Deliverable {
				return "the loss is NaN"
			}
			return ""
		}
		status := mustRun(t, cfg)
		results, _ := summary.Read(cfg.Dir)
		if !slices.ContainsFunc(results.Trials, func(t summary.Trial) bool { return t.State == summary.Failed && t.Reason == "the loss is NaN" }) {
			t.Errorf("no failure is stored: %+v", results.Trials)
		}
		if status.Model == "" || status.Delivered != nil || !strings.Contains(row(t, status, "final").Note, "best validated model stays") {
			t.Errorf("got %+v", status)
		}

		cfg = m.config(t, 10*time.Minute)
		cfg.Started, m.fail = time.Now(), func(worker.Task) string { return "out of memory" }
		if status, err := Run(t.Context(), cfg); err == nil || !strings.Contains(status.Reason, "in a row have failed, the last because: out of memory") {
			t.Errorf("got %+v, %v", status, err)
		}
	})
}

func TestAFinalModelDoesNotReplaceAFarBetterTrial(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := simulate(10_000)
		isStart := func(s settings.Settings) bool { return s.Neural.LearningRate == settings.Default().Neural.LearningRate }
		m.effect = func(s settings.Settings) float64 {
			if isStart(s) {
				return -25
			}
			return 0
		}
		m.fail = func(task worker.Task) string {
			if task.Report && !isStart(settingsOf(task.Settings)) {
				return "the winner cannot be confirmed"
			}
			return ""
		}
		status := mustRun(t, m.config(t, 2*time.Minute))
		if final := row(t, status, "final"); *status.Best < *final.LAS+5 || !strings.Contains(final.Note, "an earlier model is better") {
			t.Errorf("the model scores %.2f, after %+v", *status.Best, final)
		}
	})
}

func TestAPhaseThatChoosesItsOwnTrialsRetracesThem(t *testing.T) {
	deepen := func(ctx context.Context, l *lab) (options.Values, error) {
		winner, top := l.incumbent, noScore
		for _, layers := range []string{"1", "2", "3", "4"} {
			next := attempt{label: "layers " + layers, values: l.incumbent.With(options.Values{{Key: "layers", Value: layers}})}
			scores, err := l.try(ctx, next)
			if err != nil || scores[0] <= top {
				return winner, err
			}
			winner, top = next.values, scores[0]
		}
		return winner, nil
	}
	defer func(original []phase) { neuralEngine.phases = original }(neuralEngine.phases)
	neuralEngine.phases = []phase{searching("deepen", 1, deepen), {name: phaseFinal, run: trainFinal}}
	synctest.Test(t, func(t *testing.T) {
		m := simulate(50_000)
		m.effect = func(s settings.Settings) float64 { return []float64{-15, -8, 0, -15}[s.Neural.Layers-1] }
		cfg := m.config(t, 10*time.Minute)
		ctx, cancel := context.WithCancel(t.Context())
		cfg.Started, cfg.Watch = time.Now(), func(s summary.Status) {
			if s.Current != nil && s.Current.Trials == 2 {
				cancel()
			}
		}
		if _, err := Run(ctx, cfg); !errors.Is(err, context.Canceled) {
			t.Fatal(err)
		}
		if got := row(t, mustRun(t, cfg), "deepen"); got.Trials != 4 || !got.Reliable() || got.Changes[0].To != "3" {
			t.Errorf("got %+v", got)
		}
	})
}

func TestSleepIsNotCharged(t *testing.T) {
	c := &clock{spent: time.Minute, read: time.Now().Add(-9 * time.Hour)}
	if got := c.now(); got != time.Minute+longestGap {
		t.Errorf("got %v", got)
	}
}

func TestFinalModelsThatWereRemovedAreTrainedAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cfg := simulate(100_000).config(t, 10*time.Minute)
		ctx, cancel := context.WithCancel(t.Context())
		cfg.Trials, cfg.Started, cfg.Watch = 2, time.Now(), func(s summary.Status) {
			if s.Current != nil && slices.ContainsFunc(s.Current.Running, func(a summary.Activity) bool { return strings.HasPrefix(a.Name, "model 4") }) {
				cancel()
			}
		}
		if _, err := Run(ctx, cfg); !errors.Is(err, context.Canceled) {
			t.Fatal(err)
		}
		if err := os.RemoveAll(filepath.Join(cfg.Dir, scratchDir)); err != nil {
			t.Fatal(err)
		}
		if status := mustRun(t, cfg); status.Delivered.Members < maxMembers {
			t.Errorf("got %+v", status.Delivered)
		}
	})
}
