package main

import (
	"fmt"
	"time"
)

// show keeps one line of progress current: often in a terminal, seldom in a log.
func (d *studyDisplay) show(line func() string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	switch since := time.Since(d.logged); {
	case d.terminal != nil && since > 200*time.Millisecond:
		d.redraw("", []string{line()})
	case since > 30*time.Second:
		fmt.Fprintln(d.out, line())
	default:
		return
	}
	d.logged = time.Now()
}
