package worker

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/parsetune/parsetune/analysis/fault"
)

// Executor does one task. It is called from as many goroutines as the machine has slots.
type Executor func(context.Context, Task, Watcher) (Result, error)

// Serve is a worker's whole life. It returns as soon as in is closed, without waiting for its tasks,
// so that no worker outlives its coordinator.
func Serve(ctx context.Context, in io.Reader, out io.Writer, prepare func(*Data) (Machine, Executor, error)) error {
	if _, err := io.WriteString(out, greetingPrefix+version()+"\n"); err != nil {
		return err
	}
	ctx, stop := context.WithCancelCause(ctx)
	s := &server{encoder: gob.NewEncoder(out), stop: stop}
	go s.beat(ctx)
	go func() { stop(s.obey(ctx, gob.NewDecoder(in), prepare)) }()
	<-ctx.Done()
	if err := context.Cause(ctx); !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

type server struct {
	mu      sync.Mutex
	encoder *gob.Encoder
	stop    context.CancelCauseFunc
	cancels sync.Map // of context.CancelFunc, by task ID
}

func (s *server) send(r report) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.encoder.Encode(r); err != nil {
		s.stop(err)
	}
}

func (s *server) beat(ctx context.Context) {
	for Pause(ctx, heartbeat) {
		s.send(report{})
	}
}

func (s *server) obey(ctx context.Context, orders *gob.Decoder, prepare func(*Data) (Machine, Executor, error)) error {
	var data Data
	if err := orders.Decode(&data); err != nil {
		return err
	}
	prepared := make(chan Executor, 1)
	go func() { // opening a GPU takes a while, and the end of input must be noticed meanwhile
		machine, execute, err := prepare(&data)
		if err != nil {
			s.send(report{Failure: failureOf(err)})
			s.stop(err)
			return
		}
		prepared <- execute
		s.send(report{Machine: &machine})
	}()
	executor := sync.OnceValue(func() Executor { return <-prepared })
	for {
		var next order
		if err := orders.Decode(&next); err != nil {
			return err
		}
		if next.Task != nil {
			taskCtx, cancel := context.WithCancel(ctx)
			s.cancels.Store(next.ID, cancel)
			go func() {
				defer s.cancels.Delete(next.ID)
				defer cancel()
				if last := s.run(taskCtx, executor(), next); ctx.Err() == nil { // a worker told to stop has failed at nothing
					s.send(last)
				}
			}()
		} else if cancel, ok := s.cancels.Load(next.ID); ok {
			cancel.(context.CancelFunc)()
		}
	}
}

func (s *server) run(ctx context.Context, execute Executor, o order) report {
	defer func() {
		// A panic may be a GPU fault, which spoils the whole process: blame this task, and make way for a new worker.
		if cause := recover(); cause != nil {
			err := fmt.Errorf("crashed: %v", cause)
			s.send(report{ID: o.ID, Failure: failureOf(err)})
			s.stop(err)
		}
	}()
	var sent time.Time
	result, err := execute(ctx, *o.Task, Watcher{
		Progress: func(p Progress) {
			if p.Check > 0 || time.Since(sent) >= heartbeat {
				sent = time.Now()
				s.send(report{ID: o.ID, Progress: &p})
			}
		},
		Checkpoint: func(state []byte) { s.send(report{ID: o.ID, Checkpoint: state}) },
	})
	if err != nil {
		return report{ID: o.ID, Failure: failureOf(err)}
	}
	return report{ID: o.ID, Result: &result}
}

func failureOf(err error) *Failure {
	usersFault, _ := errors.AsType[*fault.Error](err)
	return &Failure{Reason: err.Error(), Fault: usersFault, Hung: errors.Is(err, errSilent) || errors.Is(err, errStalled)}
}

// Pause waits, and reports whether ctx is still live.
func Pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
