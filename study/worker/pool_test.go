package worker

import (
	"context"
	"errors"
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/parsetune/parsetune/analysis/fault"
)

// inProcess is a real Serve at the far end of two pipes.
type inProcess struct {
	io.Reader
	io.Writer
	die    func()
	frozen atomic.Bool
}

func (p *inProcess) Stop() string {
	p.die()
	return "killed"
}

func (p *inProcess) Read(buffer []byte) (int, error) {
	for {
		if n, err := p.Reader.Read(buffer); err != nil || !p.frozen.Load() {
			return n, err
		}
	}
}

// launcher serves after queueing for a while. Its tasks do what act says.
func launcher(slots int, queue time.Duration, act func(context.Context, *inProcess, Task, Watcher) error) Launcher {
	return func() (Process, error) {
		orders, toWorker := io.Pipe()
		fromWorker, reports := io.Pipe()
		ctx, cancel := context.WithCancel(context.Background())
		p := &inProcess{Reader: fromWorker, Writer: toWorker, die: func() {
			_, _ = orders.Close(), reports.Close()
			cancel()
		}}
		execute := func(ctx context.Context, task Task, w Watcher) (Result, error) {
			return Result{Steps: task.Steps}, act(ctx, p, task, w)
		}
		go func() {
			defer p.die()
			if Pause(ctx, queue) {
				_ = Serve(ctx, orders, reports, func(*Data) (Machine, Executor, error) { return Machine{Slots: slots, Memory: 100}, execute, nil })
			}
		}()
		return p, nil
	}
}

func work(ctx context.Context, _ *inProcess, task Task, w Watcher) error {
	for range task.Steps {
		if w.Progress(Progress{}); !Pause(ctx, time.Second) {
			return ctx.Err()
		}
	}
	return nil
}

func runAll(ctx context.Context, pool *Pool, tasks ...Task) []error {
	errs := make([]error, len(tasks))
	var all sync.WaitGroup
	for i, task := range tasks {
		all.Go(func() { _, errs[i] = pool.Run(ctx, task, Watcher{}) })
	}
	all.Wait()
	return errs
}

func TestLateWorkersJoinAndQueuedOnesAreNotAwaited(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pool := NewPool([]Launcher{launcher(1, 0, work), launcher(2, 5*time.Second, work), launcher(9, time.Hour, work)}, &Data{})
		started := time.Now()
		err := errors.Join(runAll(t.Context(), pool, Task{Steps: 10}, Task{Steps: 10}, Task{Steps: 10})...)
		slots := pool.Capacity(0).Slots
		pool.Close()
		if err != nil || slots != 3 || time.Since(started) != 15*time.Second {
			t.Errorf("took %v on %d slots: %v", time.Since(started), slots, err)
		}
	})
}

func TestMemoryLimitsTheTasksAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pool := NewPool([]Launcher{launcher(4, 0, work)}, &Data{})
		defer pool.Close()
		started := time.Now()
		err := errors.Join(runAll(t.Context(), pool, Task{Steps: 1, Memory: 60}, Task{Steps: 1, Memory: 60}, Task{Steps: 1, Memory: 500})...)
		if err != nil || time.Since(started) != 3*time.Second || pool.Capacity(40).Slots != 2 {
			t.Errorf("took %v: %v", time.Since(started), err)
		}
	})
}

func TestOnlyTheTaskAtFaultFails(t *testing.T) {
	for reason, misbehave := range map[string]func(context.Context, *inProcess) error{
		"the loss is NaN":       func(context.Context, *inProcess) error { return errors.New("the loss is NaN") },
		"crashed: GPU fault":    func(context.Context, *inProcess) error { panic("GPU fault") },
		"may need more memory":  func(_ context.Context, p *inProcess) error { p.die(); return io.EOF },
		"no progress for 15 mi": func(ctx context.Context, _ *inProcess) error { <-ctx.Done(); return ctx.Err() },
	} {
		synctest.Test(t, func(t *testing.T) {
			pool := NewPool([]Launcher{launcher(2, 0, func(ctx context.Context, p *inProcess, task Task, w Watcher) error {
				if task.Seed == 13 && Pause(ctx, time.Second) {
					return misbehave(ctx, p)
				}
				return work(ctx, p, task, w)
			})}, &Data{})
			defer pool.Close()
			errs := runAll(t.Context(), pool, Task{Seed: 13}, Task{Steps: 1000})
			if failure, ok := errors.AsType[*Failure](errs[0]); !ok || !strings.Contains(failure.Reason, reason) || errs[1] != nil {
				t.Errorf("%s: got %v", reason, errs)
			}
		})
	}
}

func TestASilentWorkerIsReplaced(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pool := NewPool([]Launcher{launcher(1, 0, func(_ context.Context, p *inProcess, task Task, _ Watcher) error {
			p.frozen.Store(task.Seed == 13)
			return nil
		})}, &Data{})
		defer pool.Close()
		if _, err := pool.Run(t.Context(), Task{Seed: 13}, Watcher{}); err == nil || !strings.Contains(err.Error(), "hung") {
			t.Errorf("got %v", err)
		}
		if result, err := pool.Run(t.Context(), Task{Steps: 7}, Watcher{}); err != nil || result.Steps != 7 {
			t.Errorf("got %v, %v", result, err)
		}
	})
}

func TestALostTaskGoesOnFromItsCheckpoint(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pool := NewPool([]Launcher{launcher(1, 0, func(_ context.Context, p *inProcess, task Task, w Watcher) error {
			if task.Resume == nil {
				w.Checkpoint([]byte("half"))
				p.die()
			}
			return nil
		})}, &Data{})
		defer pool.Close()
		var saved []byte
		_, err := pool.Run(t.Context(), Task{}, Watcher{Start: func(task *Task) { task.Resume = saved }, Checkpoint: func(state []byte) { saved = state }})
		if err != nil || string(saved) != "half" {
			t.Errorf("got %q, %v", saved, err)
		}
	})
}

func TestCancellingGivesTheCauseAndFreesTheSlot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pool := NewPool([]Launcher{launcher(1, 0, work)}, &Data{})
		defer pool.Close()
		pruned, started := errors.New("pruned"), time.Now()
		ctx, cancel := context.WithTimeoutCause(t.Context(), 2500*time.Millisecond, pruned)
		defer cancel()
		_, first := pool.Run(ctx, Task{Steps: 100}, Watcher{})
		_, second := pool.Run(t.Context(), Task{Steps: 1}, Watcher{})
		if !errors.Is(first, pruned) || second != nil || time.Since(started) != 3500*time.Millisecond {
			t.Errorf("got %v and %v after %v", first, second, time.Since(started))
		}
	})
}

func TestWorkersThatCannotServeSayWhy(t *testing.T) {
	for said, want := range map[string]string{
		"motd\n" + greetingPrefix + "protocol 99, build v9\n": "another version",
		"": "no worker could be started: its worker ended (killed)",
	} {
		synctest.Test(t, func(t *testing.T) {
			pool := NewPool([]Launcher{func() (Process, error) {
				return &inProcess{Reader: strings.NewReader(said), Writer: io.Discard, die: func() {}}, nil
			}}, &Data{})
			defer pool.Close()
			if err := pool.Ready(t.Context()); err == nil || !strings.Contains(err.Error(), want) || fault.Is(err) != (said != "") {
				t.Errorf("got %v, want %q", err, want)
			}
		})
	}
}
