package main

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"
	"unicode"

	"golang.org/x/term"

	"github.com/parsetune/parsetune/study/summary"
)

const redrawEvery = 200 * time.Millisecond

// display shows work in progress: in a terminal as a live view below its messages, elsewhere as plain lines.
type display struct {
	mu       sync.Mutex
	out      io.Writer
	terminal *os.File // nil where escape codes would be litter
	bold     bool
	view     []string  // what is on the screen
	logged   time.Time // when a log last got a line
}

func newDisplay(out io.Writer) *display {
	d := &display{out: out, logged: time.Now(), bold: os.Getenv("NO_COLOR") == ""}
	if file, ok := out.(*os.File); ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb" {
		d.terminal = file
	}
	return d
}

func (d *display) say(message string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.logged = time.Now()
	d.redraw(printable(message)+"\n", d.view)
}

func (d *display) watch(status summary.Status) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.terminal != nil {
		d.redraw("", activityLines(status))
		return
	}
	// A log gets about a hundred of these, however long the study.
	if time.Since(d.logged).Seconds() >= max(10, status.BudgetSeconds/100) {
		d.logged = time.Now()
		fmt.Fprintln(d.out, activityLines(status)[0])
	}
}

// show keeps one line of progress current: often in a terminal, seldom in a log.
func (d *display) show(line func() string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	switch since := time.Since(d.logged); {
	case d.terminal != nil && since > redrawEvery:
		d.redraw("", []string{line()})
	case since > 30*time.Second:
		fmt.Fprintln(d.out, line())
	default:
		return
	}
	d.logged = time.Now()
}

func (d *display) close() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.redraw("", nil)
}

// redraw replaces the live view, after a message that stays. It writes once, so that nothing flickers.
func (d *display) redraw(message string, view []string) {
	var text strings.Builder
	if len(d.view) > 0 {
		fmt.Fprintf(&text, "\r\x1b[%dA\x1b[J", len(d.view))
	}
	text.WriteString(message)
	for i, line := range view {
		if width, _, err := term.GetSize(int(d.terminal.Fd())); err == nil && width > 0 && len(line) >= width {
			line = line[:width-1] // a wrapped line could not be erased
		}
		if i == 0 && d.bold {
			line = "\x1b[1m" + line + "\x1b[0m"
		}
		text.WriteString(line + "\n")
	}
	d.view = view
	fmt.Fprint(d.out, text.String())
}

// printable keeps a file's name or a treebank's label from acting on the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && unicode.IsControl(r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
