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

const (
	mostActivities = 8
	barWidth       = 20
)

// studyDisplay shows a study at work: in a terminal as a live view below its messages, elsewhere as plain lines.
type studyDisplay struct {
	mu       sync.Mutex
	out      io.Writer
	terminal *os.File // nil where escape codes would be litter
	bold     bool
	view     []string  // what is on the screen
	logged   time.Time // when a log last got a line
}

func newStudyDisplay(out io.Writer) *studyDisplay {
	d := &studyDisplay{out: out, logged: time.Now(), bold: os.Getenv("NO_COLOR") == ""}
	if file, ok := out.(*os.File); ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb" {
		d.terminal = file
	}
	return d
}

func (d *studyDisplay) say(message string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.logged = time.Now()
	d.redraw(printable(message)+"\n", d.view)
}

func (d *studyDisplay) watch(status summary.Status) {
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

func (d *studyDisplay) close() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.redraw("", nil)
}

// redraw replaces the live view, after a message that stays. It writes once, so that nothing flickers.
func (d *studyDisplay) redraw(message string, view []string) {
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

// activityLines is a headline, and a line for each running training.
func activityLines(status summary.Status) []string {
	current := status.Current
	parts := []string{"getting ready"}
	if current != nil {
		parts[0] = current.Engine + " " + current.Name
		if current.Trials > 0 {
			parts = append(parts, fmt.Sprintf("%d done", current.Trials))
		}
		parts = append(parts, fmt.Sprintf("%d running", len(current.Running)))
	}
	if status.Best != nil {
		parts = append(parts, fmt.Sprintf("best %s so far %.2f", strings.ToUpper(status.Metric), *status.Best))
	}
	lines := []string{strings.Join(append(parts, "at most "+summary.Seconds(status.BudgetSeconds-status.SpentSeconds)+" left"), " | ")}
	if current == nil {
		return lines
	}
	for _, a := range current.Running[:min(mostActivities, len(current.Running))] {
		bar := strings.Repeat("#", int(min(1, a.Done)*barWidth))
		lines = append(lines, strings.TrimRight(fmt.Sprintf("  %-13s [%-*s] %3.0f%%  %s", a.Name, barWidth, bar, 100*a.Done, figure("%.2f", a.Score)), " -"))
	}
	return lines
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
