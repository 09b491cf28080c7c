package worker

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/parsetune/parsetune/analysis/fault"
)

const (
	srunAttempts = 3                // in a row that bring no worker
	srunPatience = 10 * time.Second // for it to withdraw its job
)

// srun is the Process of one Slurm task.
type srun struct {
	*process
	slurm    *Slurm
	name     string
	failures *int // of this seat, in a row

	hasJoined atomic.Bool
	line      []byte // the unfinished line of its standard error
	takenAway bool   // cancelled, pre-empted, or out of time
	ending    string
}

func startSrun(slurm *Slurm, name string, failures *int, cmd *exec.Cmd) (Process, error) {
	p, err := newProcess(cmd)
	if err != nil {
		return nil, err
	}
	r := &srun{process: p, slurm: slurm, name: name, failures: failures}
	// On SIGTERM srun withdraws its job, queued or running. On SIGKILL it cannot.
	p.lastWord = syscall.SIGTERM
	terminateWithParent(cmd)
	cmd.Stderr = io.MultiWriter(cmd.Stderr, srunMessages{r})
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "SLURM_LABELIO=") })
	return r, cmd.Start()
}

func (r *srun) Stop() string {
	kill := time.AfterFunc(srunPatience, func() { _ = r.cmd.Process.Kill() })
	defer kill.Stop()
	if r.ending = r.process.Stop(); !r.cmd.ProcessState.Exited() {
		cancel(r.name)
	}
	return r.ending
}

func (r *srun) joined(m Machine) {
	r.hasJoined.Store(true)
	r.slurm.welcome(r.name, m)
}

func (r *srun) explain(cause error) error {
	_, said := errors.AsType[*Failure](cause)
	switch {
	case errors.Is(cause, context.Canceled), fault.Is(cause), said:
		return cause
	case r.hasJoined.Load():
		*r.failures = 0
		r.slurm.say(fmt.Sprintf("Worker %s is being replaced, and its trials run again: %v.", r.name, cause))
		if r.takenAway {
			return fmt.Errorf("%w: %w", errTakenAway, cause)
		}
		return errors.New(cause.Error()) // silence may be the network's or a suspension's, so the task is run again
	}
	if *r.failures++; *r.failures < srunAttempts {
		return cause
	}
	return r.slurm.refused(r.ending)
}

// srunMessages reads srun's standard error.
type srunMessages struct{ *srun }

func (m srunMessages) Write(data []byte) (int, error) {
	const longestLine = 1000
	for piece := range bytes.Lines(data) {
		m.line = append(m.line, piece[:min(len(piece), longestLine-len(m.line))]...)
		if piece[len(piece)-1] == '\n' {
			m.hear(strings.TrimSpace(string(m.line)))
			m.line = m.line[:0]
		}
	}
	return len(data), nil
}

// hear passes on why a job waits, which may be for something that the cluster will never have.
func (r *srun) hear(line string) {
	has := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(line, word) })
	}
	switch {
	case has(" CANCELLED AT ", "has been revoked"):
		r.takenAway = true
	case has("queued and waiting", "not available", "retrying") && !r.hasJoined.Load():
		r.slurm.sayOnce(line)
	}
}
