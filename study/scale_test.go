package study

import (
	"context"
	"math"
	"math/rand/v2"
	"net"
	"sync"
	"testing"
	"time"

	"github.com/parsetune/parsetune/study/worker"
	"github.com/parsetune/parsetune/trainer/settings"
)

// BenchmarkManyWorkers runs one searching phase in real time, with the real coordinator, sampler, database and
// protocol, on 128 workers whose trials only sleep for about 30 seconds. It reports how busy they were while there
// were trials to hand out, and over the whole search, which ends by waiting for its last trials.
func BenchmarkManyWorkers(b *testing.B) {
	const workers = 128
	for b.Loop() {
		c := &sleepingCluster{simulation: simulate(0)}
		c.effect = func(s settings.Settings) float64 {
			return -math.Abs(math.Log(float64(s.Neural.Hidden)/250)) - math.Abs(float64(s.Neural.Layers-3))
		}
		cfg := c.config(b, 8*time.Hour)
		cfg.Started, cfg.StopAfter, cfg.Trials, cfg.Say = time.Now(), "architecture", 8*workers, func(string) {}
		describe := cfg.Workers
		cfg.Workers = func(data *worker.Data) Pool {
			describe(data)
			launchers := make([]worker.Launcher, workers)
			for i := range launchers {
				launchers[i] = c.launch
			}
			return worker.NewPool(launchers, data)
		}
		if _, err := Run(b.Context(), cfg); err != nil {
			b.Fatal(err)
		}
		first, lastStart, lastEnd := c.trials[0].start, time.Time{}, c.trials[len(c.trials)-1].end
		for _, trial := range c.trials {
			first, lastStart = earlier(first, trial.start), later(lastStart, trial.start)
		}
		b.ReportMetric(float64(len(c.trials)), "trials")
		b.ReportMetric(100*c.busy(first, lastStart)/workers, "%busy")
		b.ReportMetric(100*c.busy(first, lastEnd)/workers, "%busy-with-tail")
	}
}

type sleepingCluster struct {
	*simulation
	mu     sync.Mutex
	trials []period // in order of ending
}

type period struct{ start, end time.Time }

type pipeEnd struct{ net.Conn }

func (p pipeEnd) Stop() string {
	_ = p.Close()
	return "closed"
}

func (c *sleepingCluster) launch() (worker.Process, error) {
	near, far := net.Pipe()
	go func() {
		_ = worker.Serve(context.Background(), far, far, func(*worker.Data) (worker.Machine, worker.Executor, error) {
			return worker.Machine{Device: "simulated", Slots: 1, Widest: 1}, c.execute, nil
		})
	}()
	return pipeEnd{near}, nil
}

// execute takes time only over trials. A pruned one is shorter, and so harder on the coordinator.
func (c *sleepingCluster) execute(ctx context.Context, task worker.Task, w worker.Watcher) (worker.Result, error) {
	const length, pieces = 30 * time.Second, 60
	start, s, words := time.Now(), settingsOf(task.Settings), settings.EnoughWords(c.profile.Words)/2
	if isTrial := task.Limit == 0 && !task.Report; isTrial {
		defer c.record(start)
		total := scaled(length, 0.8+0.4*rand.Float64())
		for piece := 1; piece <= pieces; piece++ {
			if !worker.Pause(ctx, time.Until(start.Add(total*time.Duration(piece)/pieces))) {
				return worker.Result{}, ctx.Err()
			}
			progress := worker.Progress{Done: float64(piece) / pieces}
			if check := piece * task.Checks / pieces; check > (piece-1)*task.Checks/pieces {
				progress.Check, progress.Score = check, c.truth(s, words*piece/pieces)
			}
			w.Progress(progress)
		}
	}
	result := worker.Result{Steps: task.Steps, Words: words, Members: 1, Seconds: time.Since(start).Seconds(), TrainRate: float64(words) / length.Seconds(), ParseRate: 1}
	c.score(task, c.truth(s, words), &result)
	return result, nil
}

func (c *sleepingCluster) record(start time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.trials = append(c.trials, period{start, time.Now()})
}

// busy is the mean number of trials running between two times.
func (c *sleepingCluster) busy(from, to time.Time) float64 {
	var sum time.Duration
	for _, trial := range c.trials {
		sum += max(0, earlier(trial.end, to).Sub(later(trial.start, from)))
	}
	return sum.Seconds() / to.Sub(from).Seconds()
}

func earlier(a, b time.Time) time.Time { return a.Add(min(0, b.Sub(a))) }

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
