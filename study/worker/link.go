package worker

import (
	"bufio"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"
)

// Patience is counted in ticks, not read off a clock: none pass while the machine sleeps.
const (
	tick         = time.Second
	silenceTicks = 20  // without even a heartbeat
	stallTicks   = 900 // of a task without progress, in a worker that is otherwise alive
	lingerTicks  = 30  // of a task after it was cancelled
)

var (
	errSilent  = fmt.Errorf("its worker hung: it was silent for %d seconds", silenceTicks)
	errStalled = fmt.Errorf("it hung: it made no progress for %d minutes", stallTicks/60)
)

// link is the coordinator's end of one worker.
type link struct {
	machine Machine
	orders  chan order
	heard   atomic.Int64  // bytes, ever
	drop    func(error)   // gives the worker up
	gone    chan struct{} // closed once the worker has ended
	cause   error         // why, once gone is closed

	mu     sync.Mutex
	lastID int
	inbox  map[int]chan report
}

// connect speaks to a process until it ends or ctx does, and returns why. It calls joined when the worker is ready.
func connect(ctx context.Context, process Process, data *Data, joined func(*link)) error {
	ctx, drop := context.WithCancelCause(ctx)
	l := &link{orders: make(chan order), drop: drop, gone: make(chan struct{}), inbox: map[int]chan report{}}
	var listener sync.WaitGroup
	listener.Go(func() { drop(l.listen(ctx, process, data, joined)) })
	<-ctx.Done()
	ending := process.Stop()
	listener.Wait()
	if l.cause = context.Cause(ctx); errors.Is(l.cause, errBroken) {
		l.cause = fmt.Errorf("its worker ended (%s)", ending)
	}
	if s, ok := process.(scheduled); ok {
		l.cause = s.explain(l.cause)
	}
	close(l.gone)
	return l.cause
}

var errBroken = errors.New("the connection broke")

func (l *link) listen(ctx context.Context, process Process, data *Data, joined func(*link)) error {
	from := bufio.NewReader(counted{process, &l.heard})
	if err := awaitGreeting(from); err != nil {
		return err
	}
	go l.speak(ctx, gob.NewEncoder(process), data)
	go l.watch(ctx)
	for reports := gob.NewDecoder(from); ; {
		var r report
		if reports.Decode(&r) != nil {
			return errBroken
		}
		switch {
		case r.Machine != nil:
			l.machine = *r.Machine
			if s, ok := process.(scheduled); ok {
				s.joined(l.machine)
			}
			joined(l)
		case r.ID > 0:
			l.deliver(ctx, r)
		case r.Failure != nil:
			return r.Failure
		}
	}
}

// speak leaves it to listen to notice a broken connection, after the worker's last words.
func (l *link) speak(ctx context.Context, to *gob.Encoder, data *Data) {
	for err := to.Encode(data); err == nil; {
		select {
		case next := <-l.orders:
			err = to.Encode(next)
		case <-ctx.Done():
			return
		}
	}
}

func (l *link) watch(ctx context.Context) {
	var before int64
	for silent := 0; Pause(ctx, tick); {
		if now := l.heard.Load(); now != before {
			before, silent = now, 0
		} else if silent++; silent >= silenceTicks {
			l.drop(errSilent)
		}
	}
}

func (l *link) deliver(ctx context.Context, r report) {
	l.mu.Lock()
	inbox := l.inbox[r.ID]
	l.mu.Unlock()
	if inbox == nil {
		return
	}
	select {
	case inbox <- r:
	case <-ctx.Done():
	}
}

func (l *link) order(o order) {
	select {
	case l.orders <- o:
	case <-l.gone:
	}
}

// lostError says that a task's worker went away, perhaps through no fault of the task's.
type lostError struct{ error }

func (e lostError) Unwrap() error { return e.error }

// run sees one task through, and returns once the worker has done with it.
func (l *link) run(ctx context.Context, task Task, watcher Watcher) (Result, error) {
	id, inbox := l.openInbox()
	defer l.closeInbox(id)
	l.order(order{id, &task})
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	for cancelled, idle := ctx.Done(), 0; ; {
		select {
		case r := <-inbox:
			switch {
			case r.Result != nil:
				return *r.Result, nil
			case r.Failure != nil:
				return Result{}, r.Failure
			case ctx.Err() == nil:
				idle = 0
				watcher.tell(r)
			}
		case <-cancelled:
			cancelled, idle = nil, stallTicks-lingerTicks
			go l.order(order{ID: id})
		case <-ticker.C:
			if idle++; idle >= stallTicks {
				l.drop(errors.New("another task of its worker hung"))
				<-l.gone
				return Result{}, failureOf(errStalled)
			}
		case <-l.gone:
			if errors.Is(l.cause, errSilent) {
				return Result{}, failureOf(errSilent)
			}
			return Result{}, lostError{l.cause}
		}
	}
}

func (l *link) openInbox() (int, chan report) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.lastID++
	l.inbox[l.lastID] = make(chan report)
	return l.lastID, l.inbox[l.lastID]
}

func (l *link) closeInbox(id int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.inbox, id)
}

// counted lets a long message count as a sign of life while it arrives.
type counted struct {
	from  io.Reader
	total *atomic.Int64
}

func (c counted) Read(buffer []byte) (int, error) {
	n, err := c.from.Read(buffer)
	c.total.Add(int64(n))
	if err != nil {
		err = errBroken
	}
	return n, err
}
