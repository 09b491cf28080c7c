package main

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/parsetune/parsetune/study/summary"
)

// killAtRandom kills the coordinator or its worker up to so many times, and then lets the study finish.
func killAtRandom(t *testing.T, random *rand.Rand, most int) (kills int) {
	s := newTinyStudy(t, narrow, "--budget=12s", "--trials=4", "--single")
	var ran time.Duration
	var seen []string
	for s.status().State != summary.Done {
		started := time.Now()
		s.start(s.command())
		for kills < most && isAlive(s.pid()) {
			time.Sleep(time.Duration(random.IntN(1200)) * time.Millisecond)
			workers := s.workers()
			if kills++; random.IntN(3) == 0 {
				s.signal(syscall.SIGKILL, workers...)
				continue
			}
			s.signal(syscall.SIGKILL, s.pid())
			s.await("the end of every process", func() bool { return !slices.ContainsFunc(append(workers, s.pid()), isAlive) })
		}
		if exit := s.wait(); exit > 0 {
			t.Fatalf("exit status %d\n%s", exit, s.said())
		}
		ran += time.Since(started)
		status, now := s.status(), s.trials(finished)
		if status.State == summary.Running || status.SpentSeconds > ran.Seconds() {
			t.Fatalf("after running for %v: %+v", ran, status)
		}
		if slices.ContainsFunc(seen, func(trial string) bool { return !slices.Contains(now, trial) }) {
			t.Fatalf("finished trials were lost or repeated: %q became %q", seen, now)
		}
		if seen = now; status.Model != "" {
			s.mustHaveModel()
		}
	}
	litter, _ := filepath.Glob(filepath.Join(s.dir, ".*"))
	if left := s.trials(unfinished); len(left) > 0 || len(litter) > 0 {
		t.Errorf("left behind: %q %q", left, litter)
	}
	t.Logf("%d kills, %d trials", kills, len(seen))
	return kills
}

func TestKillsLoseNothing(t *testing.T) {
	t.Parallel()
	random, wanted := rand.New(rand.NewPCG(1, 2)), 4
	if os.Getenv("PARSETUNE_TEST_LONG") != "" {
		wanted = 100
	}
	for wanted > 0 {
		wanted -= killAtRandom(t, random, wanted)
	}
}

func TestTheFinalTrainingResumesFromACheckpoint(t *testing.T) {
	t.Parallel()
	s := newTinyStudy(t, "hidden: 128\n", "--budget=40s", "--single")
	s.args = slices.Delete(s.args, 2, 4) // with nothing to validate on, the final phase comes first
	checkpoint := func() string {
		state, _ := os.ReadFile(filepath.Join(s.dir, "unfinished", "neural-0.checkpoint"))
		return string(state)
	}
	s.start(s.command())
	s.await("a checkpoint", func() bool { return checkpoint() != "" })
	s.signal(syscall.SIGKILL, s.pid())
	s.wait()
	first := checkpoint()
	s.start(s.command())
	s.await("a later checkpoint", func() bool { return checkpoint() != first })
	if said := s.said(); !strings.Contains(said, "model 1 of 1 goes on from its checkpoint") || strings.Contains(said, "failed") {
		t.Error(said)
	}
}

func TestARunningStudyOutlastsItsTerminalAndStopsOnCtrlC(t *testing.T) {
	t.Parallel()
	s := newTinyStudy(t, narrow, "--budget=1h")
	terminal, cmdEnd, err := os.Pipe()
	s.must(err)
	cmd := s.command()
	cmd.Stderr = cmdEnd
	s.start(cmd)
	s.await("a model", func() bool { return s.status().Model != "" })

	second, _ := s.command().CombinedOutput()
	if !strings.Contains(string(second), "this study is already running") {
		t.Errorf("a second tune said: %s", second)
	}

	_, _ = terminal.Close(), cmdEnd.Close()
	s.signal(syscall.SIGHUP, s.pid())
	phases := len(s.status().Phases)
	s.await("another phase", func() bool { return len(s.status().Phases) > phases || !isAlive(s.pid()) })

	const sleep = 8 * time.Second
	all, before := append(s.workers(), s.pid()), s.status()
	s.signal(syscall.SIGSTOP, all...)
	time.Sleep(sleep)
	s.signal(syscall.SIGCONT, all...)
	interrupted := time.Now()
	s.signal(syscall.SIGINT, s.pid())
	exit, took, after := s.wait(), time.Since(interrupted), s.status()
	if exit != exitInterrupted || took > 2*time.Second || after.State != summary.Stopped || slices.ContainsFunc(all, isAlive) {
		t.Errorf("exit status %d after %v: %+v", exit, took, after)
	}
	if charged := after.SpentSeconds - before.SpentSeconds; charged > sleep.Seconds()-2 || s.hasFailed("") {
		t.Errorf("a sleep cost %v seconds and the trials %q", charged, s.trials("FAIL"))
	}
	s.mustHaveModel()
}

func TestAHungWorkerFailsOneTrial(t *testing.T) {
	t.Parallel()
	s := newTinyStudy(t, narrow, "--budget=1h", "--seeds=1")
	s.args = append(s.args, "--set=batch_words=300")
	s.start(s.command())
	s.await("a trial", func() bool { return len(s.trials("RUNNING")) > 0 })
	hung := s.workers()
	s.signal(syscall.SIGSTOP, hung...)
	s.await("a later trial", func() bool { return s.hasFailed("hung") && len(s.trials("RUNNING")) > 0 && len(s.workers()) > 0 })
	if failed := s.trials("FAIL"); len(failed) != 1 || slices.ContainsFunc(hung, isAlive) {
		t.Errorf("failed: %q", failed)
	}
}

func TestLackOfMemoryFailsOneTrial(t *testing.T) {
	t.Parallel()
	const options = "chosen:\n  hidden: 8\nsearch:\n  hidden: [2047, 2048]\n"
	s := newTinyStudy(t, options, "--budget=1h", "--seeds=1", "--trials=2", "--stop-after=architecture")
	s.start(exec.Command("sh", slices.Concat([]string{"-c", `ulimit -d 400000 && exec "$@"`, "sh"}, s.command().Args)...))
	if exit := s.wait(); exit != 0 || !s.hasFailed("memory") || len(s.trials("COMPLETE")) != 1 {
		t.Errorf("exit status %d with %q\n%s", exit, s.trials(finished), s.said())
	}
}

func TestAFullDiskIsNamedAndSurvived(t *testing.T) {
	t.Parallel()
	s := newTinyStudy(t, narrow, "--budget=1h", "--seeds=1", "--trials=2", "--stop-after=architecture")
	disk := t.TempDir()
	if err := syscall.Mount("tmpfs", disk, "tmpfs", 0, "size=8m"); err != nil {
		t.Skip("needs the right to mount a small disk:", err)
	}
	t.Cleanup(func() { _ = syscall.Unmount(disk, syscall.MNT_DETACH) })
	s.dir = filepath.Join(disk, "study")
	s.start(s.command())
	s.await("a finished trial", func() bool { return len(s.trials(finished)) > 0 })
	kept := s.trials(finished)
	filler, err := os.Create(filepath.Join(disk, "filler"))
	s.must(err)
	s.await("the study to stop", func() bool {
		_, _ = filler.Write(make([]byte, 8<<20)) // it takes whatever room there is
		return !isAlive(s.pid())
	})
	if exit := s.wait(); exit != exitFailure || !strings.Contains(s.said(), "the disk is full") {
		t.Fatalf("exit status %d\n%s", exit, s.said())
	}
	s.mustHaveModel()

	s.must(filler.Truncate(0))
	s.must(filler.Close())
	s.start(s.command())
	if exit := s.wait(); exit != 0 || len(s.trials(finished)) != 2 || s.trials(finished)[0] != kept[0] {
		t.Errorf("exit status %d with %q\n%s", exit, s.trials(finished), s.said())
	}
}
