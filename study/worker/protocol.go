// Package worker runs trainings in other processes, so that a crash costs trials and never the study.
//
// A worker is this same binary, spoken to over its standard input and output. It writes one line of greeting,
// reads the study's Data, describes its Machine, and then answers orders with reports, all in gob.
// The protocol carries data and models, never paths.
package worker

import (
	"bufio"
	"fmt"
	"runtime/debug"
	"strings"
	"time"

	"github.com/parsetune/parsetune/analysis/fault"
)

const (
	greetingPrefix  = "parsetune worker "
	protocolVersion = 1
	heartbeat       = 500 * time.Millisecond
)

// Machine is what one worker offers.
type Machine struct {
	Host   string
	Notice string // why a GPU of its host goes unused
	Device string
	Slots  int   // tasks at once
	Widest int   // the most slots that one task can put to use
	Memory int64 // bytes for all its tasks; 0 if unknown
}

// order goes to a worker: a task to start, or with no Task, the one to cancel.
type order struct {
	ID   int
	Task *Task
}

// report comes from a worker. One with nothing set shows that the worker is alive.
type report struct {
	ID         int
	Machine    *Machine
	Progress   *Progress
	Checkpoint []byte
	Result     *Result
	Failure    *Failure
}

// Failure is the reason why a task gave no result. Other tasks may well succeed.
type Failure struct {
	Reason string
	Hung   bool         // which may well not happen again
	Fault  *fault.Error // set where the user's input is the cause
}

func (f *Failure) Error() string { return f.Reason }

func version() string {
	build := "unknown"
	if info, ok := debug.ReadBuildInfo(); ok {
		build = info.Main.Version
	}
	return fmt.Sprintf("protocol %d, build %s", protocolVersion, build)
}

// awaitGreeting skips whatever a cluster's prolog prints before the worker starts.
func awaitGreeting(from *bufio.Reader) error {
	for {
		line, err := from.ReadString('\n')
		if err != nil {
			return err
		}
		_, theirs, greeted := strings.Cut(strings.TrimSuffix(line, "\n"), greetingPrefix)
		if !greeted {
			continue
		}
		if theirs != version() {
			return &fault.Error{
				Cause:  fmt.Sprintf("a worker is of another version: %q, where this is %q", theirs, version()),
				Remedy: "use one parsetune binary on every host, and run the command again",
			}
		}
		return nil
	}
}
