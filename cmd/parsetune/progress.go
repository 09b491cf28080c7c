package main

import (
	"fmt"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"

	"github.com/parsetune/parsetune/analysis/conllu"
	"github.com/parsetune/parsetune/study/summary"
)

// await shows the progress of work that cannot be cancelled, such as reading a pipe. Ctrl-C abandons it.
func await[T any](cmd *cobra.Command, progress func() string, work func() (T, error)) (none T, _ error) {
	display, done := newDisplay(cmd.ErrOrStderr()), make(chan struct{})
	defer display.close()
	var result T
	var err error
	go func() {
		defer close(done)
		result, err = work()
	}()
	for ticks := time.Tick(redrawEvery); ; {
		select {
		case <-done:
			return result, err
		case <-cmd.Context().Done():
			return none, cmd.Context().Err()
		case <-ticks:
			display.show(progress)
		}
	}
}

// awaitReading is await for work that reads treebanks.
func awaitReading[T any](cmd *cobra.Command, o conllu.Options, read func(conllu.Options) (T, error)) (T, error) {
	o.Words = new(atomic.Int64)
	progress := func() string { return fmt.Sprintf("%s words read", summary.Count(int(o.Words.Load()))) }
	return await(cmd, progress, func() (T, error) { return read(o) })
}
