package worker

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/parsetune/parsetune/analysis/fault"
)

const (
	launchAttempts = 5 // in a row, before a launcher is given up
	launchBackoff  = 100 * time.Millisecond
	postponement   = 30 * time.Second
	// A task whose worker goes away is run again. Its last attempt has a worker to itself,
	// so that one task that exhausts memory does not take its neighbours with it.
	taskAttempts = 3
)

// Pool hands tasks to workers, which may join late, differ in speed, and vanish.
type Pool struct {
	stop  context.CancelFunc
	seats sync.WaitGroup

	mu        sync.Mutex
	changed   chan struct{} // closed and replaced whenever a waiting task should look again
	workers   []*load
	latest    *load // the last to join
	queue     []*Task
	launchers int   // those not given up
	failure   error // why the last one was
}

// load is a ready worker and what is running on it.
type load struct {
	*link
	slots  int
	memory int64
}

// NewPool keeps one worker going for each launcher, until Close.
func NewPool(launchers []Launcher, data *Data) *Pool {
	ctx, stop := context.WithCancel(context.Background())
	p := &Pool{stop: stop, changed: make(chan struct{}), launchers: len(launchers)}
	for _, launch := range launchers {
		p.seats.Go(func() {
			err := p.keepRunning(ctx, launch, data)
			p.update(func() { p.launchers, p.failure = p.launchers-1, err })
		})
	}
	return p
}

// Close ends every worker, and waits for that.
func (p *Pool) Close() {
	p.stop()
	p.seats.Wait()
}

func (p *Pool) keepRunning(ctx context.Context, launch Launcher, data *Data) error {
	for failures := 0; ; {
		failures++
		process, err := launch()
		if err == nil {
			var joined *load
			err = connect(ctx, process, data, func(l *link) {
				failures, joined = 0, &load{link: l}
				p.update(func() { p.workers, p.latest = append(p.workers, joined), joined })
			})
			p.update(func() { p.workers = slices.DeleteFunc(p.workers, func(w *load) bool { return w == joined }) })
		}
		if refusal, ok := errors.AsType[*Failure](err); ok && refusal.Fault != nil {
			return refusal.Fault
		}
		if fault.Is(err) {
			return err
		}
		if errors.Is(err, errPostponed) && Pause(ctx, postponement) {
			failures = 0
		}
		if failures == launchAttempts || !Pause(ctx, time.Duration(failures)*launchBackoff) {
			return fmt.Errorf("no worker could be started: %w", err)
		}
	}
}

func (p *Pool) update(change func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change()
	close(p.changed)
	p.changed = make(chan struct{})
}

// await blocks until done, which it calls under the lock, returns true.
func (p *Pool) await(ctx context.Context, done func() bool) error {
	for ctx.Err() == nil {
		p.mu.Lock()
		ok, changed, launchers, failure := done(), p.changed, p.launchers, p.failure
		p.mu.Unlock()
		if ok {
			return nil
		}
		if launchers == 0 {
			return failure
		}
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
	return context.Cause(ctx)
}

// Ready waits for the first worker.
func (p *Pool) Ready(ctx context.Context) error {
	return p.await(ctx, func() bool { return len(p.workers) > 0 })
}

// Capacity sums the workers that are ready now, for tasks that need so many bytes each.
// While the only worker is being replaced, it still counts.
func (p *Pool) Capacity(memory int64) (total Machine) {
	p.mu.Lock()
	defer p.mu.Unlock()
	workers := p.workers
	if len(workers) == 0 && p.latest != nil {
		workers = []*load{p.latest}
	}
	for _, w := range workers {
		slots := w.machine.Slots
		if w.machine.Memory > 0 && memory > 0 {
			slots = max(1, min(slots, int(w.machine.Memory/memory)))
		}
		total.Slots += slots
		total.Memory += w.machine.Memory
		total.Widest = max(total.Widest, w.machine.Widest)
		total.Device = w.machine.Device
	}
	return total
}

// Run does a task on the idlest worker with room for it. The error is a *Failure where only this task is affected,
// and ctx's cause where that has ended; any other means that no worker is left.
func (p *Pool) Run(ctx context.Context, task Task, watcher Watcher) (Result, error) {
	for attempt := 1; ; attempt++ {
		result, err := p.attempt(ctx, task, watcher, attempt == taskAttempts)
		_, lost := errors.AsType[lostError](err)
		switch {
		case err != nil && ctx.Err() != nil:
			return result, context.Cause(ctx)
		case !lost:
			return result, err
		case errors.Is(err, errTakenAway):
			attempt--
		case attempt == taskAttempts:
			return result, &Failure{Reason: fmt.Sprintf("%v, %d times over; it may need more memory than there is", err, attempt)}
		}
	}
}

func (p *Pool) attempt(ctx context.Context, task Task, watcher Watcher, alone bool) (Result, error) {
	w, slots, err := p.reserve(ctx, &task, alone)
	if err != nil {
		return Result{}, err
	}
	defer p.update(func() { w.slots, w.memory = w.slots-slots, w.memory-task.Memory })
	if watcher.Start != nil {
		watcher.Start(&task)
	}
	return w.run(ctx, task, watcher)
}

// reserve serves tasks in order of arrival, so that a wide one is not starved by narrow ones.
func (p *Pool) reserve(ctx context.Context, task *Task, alone bool) (chosen *load, slots int, err error) {
	p.update(func() { p.queue = append(p.queue, task) })
	defer p.update(func() { p.queue = slices.DeleteFunc(p.queue, func(t *Task) bool { return t == task }) })
	err = p.await(ctx, func() bool {
		if p.queue[0] != task {
			return false
		}
		slices.SortStableFunc(p.workers, func(a, b *load) int { // the idlest first, as tasks on one GPU slow each other
			return a.slots*b.machine.Slots - b.slots*a.machine.Slots
		})
		for _, w := range p.workers {
			if slots = min(max(1, task.Slots), w.machine.Slots); alone {
				slots = w.machine.Slots
			}
			if w.hasRoom(slots, task.Memory) {
				chosen, w.slots, w.memory = w, w.slots+slots, w.memory+task.Memory
				return true
			}
		}
		return false
	})
	return chosen, slots, err
}

func (w *load) hasRoom(slots int, memory int64) bool {
	select {
	case <-w.gone:
		return false
	default:
		fits := w.slots == 0 || w.machine.Memory == 0 || w.memory+memory <= w.machine.Memory
		return fits && w.slots+slots <= w.machine.Slots
	}
}
