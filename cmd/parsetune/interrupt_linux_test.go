package main

import (
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestCtrlCEndsACommandThatWaitsForInput(t *testing.T) {
	t.Parallel()
	const gold = "../../analysis/testdata/clean.conllu"
	for _, args := range [][]string{
		{"analyze", "/dev/stdin"},
		{"eval", gold, "-"},
		{"train", "/dev/stdin", "--out", t.TempDir() + "/model"},
		{"train", gold, "--vectors", "/dev/stdin", "--out", t.TempDir() + "/model"},
		{"tune", "/dev/stdin", "--out", t.TempDir()},
	} {
		cmd := exec.Command("parsetune", args...)
		input, _ := cmd.StdinPipe()
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		// More than a pipe holds, so the command is reading by the time that this returns.
		_, _ = input.Write([]byte(strings.Repeat("\n", 100_000)))
		_ = cmd.Process.Signal(syscall.SIGINT)
		kill := time.AfterFunc(time.Minute, func() { _ = cmd.Process.Kill() })
		if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != exitInterrupted {
			t.Errorf("%q: %v", args, cmd.ProcessState)
		}
		kill.Stop()
	}
}
