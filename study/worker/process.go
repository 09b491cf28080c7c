package worker

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"
)

// Launcher starts one worker. It must not wait for the worker to be ready, which may take as long as a queue.
// A pool calls it again whenever that worker has gone.
type Launcher func() (Process, error)

// Process is a worker's standard output and input.
type Process interface {
	io.ReadWriter
	// Stop ends the worker, if it has not ended, and says how it ended. It is called once, and unblocks Read and Write.
	Stop() string
}

// scheduled is a Process that a cluster's scheduler starts when it sees fit, and may take away.
type scheduled interface {
	joined(Machine)
	// explain is called after Stop. It may turn the cause into a fault, errPostponed or errTakenAway.
	explain(cause error) error
}

var (
	errPostponed = errors.New("no worker can be had for now")
	errTakenAway = errors.New("the scheduler took the worker away")
)

// Start runs cmd as a worker, out of reach of the terminal's signals: the coordinator decides when it ends.
func Start(cmd *exec.Cmd) (Process, error) {
	p, err := newProcess(cmd)
	if err != nil {
		return nil, err
	}
	return p, cmd.Start()
}

func newProcess(cmd *exec.Cmd) (*process, error) {
	p := &process{cmd: cmd, lastWord: os.Kill}
	var err error
	if p.WriteCloser, err = cmd.StdinPipe(); err != nil {
		return nil, err
	}
	if p.Reader, err = cmd.StdoutPipe(); err != nil {
		return nil, err
	}
	cmd.Stderr = &p.complaints
	cmd.WaitDelay = exitGrace
	detach(cmd)
	return p, nil
}

const exitGrace = 500 * time.Millisecond

type process struct {
	io.Reader
	io.WriteCloser
	cmd        *exec.Cmd
	lastWord   os.Signal // for one that does not end by itself
	complaints opening
}

func (p *process) Stop() string {
	_ = p.Close() // a worker exits at the end of its input
	kill := time.AfterFunc(exitGrace, func() { _ = p.cmd.Process.Signal(p.lastWord) })
	defer kill.Stop()
	_ = p.cmd.Wait() // ProcessState says the same
	// A Go program that crashes gives its reason first, and its stacks after a blank line.
	said, _, _ := strings.Cut(strings.TrimSpace(p.complaints.text.String()), "\n\n")
	if said == "" {
		return p.cmd.ProcessState.String()
	}
	return fmt.Sprintf("%s: %s", p.cmd.ProcessState, strings.Join(strings.Fields(said), " "))
}

// opening keeps the start of what is written to it.
type opening struct{ text bytes.Buffer }

func (o *opening) Write(data []byte) (int, error) {
	const limit = 1000
	o.text.Write(data[:min(len(data), limit-o.text.Len())])
	return len(data), nil
}
