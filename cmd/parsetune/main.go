// Command parsetune turns a treebank into a tuned dependency parser.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/parsetune/parsetune/analysis/fault"
)

const (
	exitFailure     = 1
	exitUsersFault  = 2
	exitInterrupted = 130
)

func main() { os.Exit(run()) }

func run() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	keepToJobsCores()
	root, started := newRootCommand()
	err := root.ExecuteContext(ctx)
	switch {
	case err == nil:
		return 0
	case errors.Is(err, context.Canceled):
		fmt.Fprintln(os.Stderr, "interrupted")
		return exitInterrupted
	case !*started:
		fmt.Fprintf(os.Stderr, "%v\n  fix: see parsetune --help\n", err)
		return exitUsersFault
	}
	fmt.Fprintln(os.Stderr, err)
	if fault.Is(err) {
		return exitUsersFault
	}
	return exitFailure
}
