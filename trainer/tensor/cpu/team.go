package cpu

import (
	"runtime"
	"sync/atomic"
	"time"
)

// Operations follow each other within microseconds, which is less than waking a thread takes.
const spinBeforeSleeping = 300 * time.Microsecond

// A team shares numbered tasks among threads. The caller is its first member.
type team struct {
	members []*member
	current atomic.Pointer[job]
	wake    chan struct{}
	stopped bool
}

// member is one thread's private buffers.
type member struct {
	operand, panel, edge       buffer // of products
	gates, rows, step, carried buffer // of an LSTM
}

type job struct {
	do         func(task int, m *member)
	tasks      int32
	next, done atomic.Int32
}

func newTeam(threads int) *team {
	t := &team{wake: make(chan struct{}, threads)}
	for i := range threads {
		t.members = append(t.members, &member{})
		if i > 0 {
			go t.serve(t.members[i])
		}
	}
	return t
}

func (t *team) stop() {
	if !t.stopped {
		t.stopped = true
		close(t.wake)
	}
}

func (t *team) serve(m *member) {
	for range t.wake {
		for idle := time.Now(); time.Since(idle) < spinBeforeSleeping; {
			if t.current.Load().work(m) {
				idle = time.Now()
			}
		}
	}
}

func (j *job) work(m *member) (worked bool) {
	for j.next.Load() < j.tasks {
		if task := j.next.Add(1) - 1; task < j.tasks {
			j.do(int(task), m)
			j.done.Add(1)
			worked = true
		}
	}
	return worked
}

// run returns when all tasks are done. Their results must not depend on which member does them.
func (t *team) run(tasks int, do func(task int, m *member)) {
	if tasks == 1 || len(t.members) == 1 {
		for task := range tasks {
			do(task, t.members[0])
		}
		return
	}
	j := &job{do: do, tasks: int32(tasks)}
	t.current.Store(j)
	for len(t.wake) < min(tasks, len(t.members))-1 {
		t.wake <- struct{}{}
	}
	j.work(t.members[0])
	for start := time.Now(); j.done.Load() < j.tasks; {
		if time.Since(start) > spinBeforeSleeping {
			runtime.Gosched()
		}
	}
}

// spans divides 0..n into runs of size.
func (t *team) spans(n, size int, do func(from, to int, m *member)) {
	t.run(ceilDiv(n, size), func(task int, m *member) { do(task*size, min(n, (task+1)*size), m) })
}

// share is a size of at most limit that divides n among the members evenly, in multiples of unit.
func (t *team) share(n, limit, unit int) int {
	tasks := roundUp(ceilDiv(n, limit), len(t.members))
	return roundUp(ceilDiv(n, tasks), unit)
}

// valuesPerTask is enough elementwise work to be worth handing over.
const valuesPerTask = 16 << 10

// rows runs do on each of n rows that cost about cols values.
func (t *team) rows(n, cols int, do func(i int)) {
	t.spans(n, ceilDiv(valuesPerTask, cols), func(from, to int, _ *member) {
		for i := from; i < to; i++ {
			do(i)
		}
	})
}

func ceilDiv(n, d int) int { return (n + d - 1) / d }
func roundUp(n, d int) int { return ceilDiv(n, d) * d }
