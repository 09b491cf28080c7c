package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/parsetune/parsetune/study/summary"
)

// clusterStudy is a tiny study on the cluster of `make test-slurm`, which has nodes a and b with one CPU each.
func clusterStudy(t *testing.T, args ...string) *tinyStudy {
	if os.Getenv("PARSETUNE_TEST_SLURM") == "" {
		t.Skip("needs the cluster that `make test-slurm` starts")
	}
	s := newTinyStudy(t, narrow, append([]string{"--budget=5m", "--trials=4", "--seeds=1", "--single"}, args...)...)
	t.Cleanup(func() { s.slurm("scancel", "--partition=test") })
	return s
}

func (s *tinyStudy) slurm(command ...string) string {
	s.Helper()
	output, err := exec.Command(command[0], command[1:]...).Output()
	s.must(err)
	return strings.TrimSpace(string(output))
}

func (s *tinyStudy) awaitQueue(want ...string) {
	s.Helper()
	s.await("the queue to be "+strings.Join(want, " "), func() bool {
		return slices.Equal(strings.Fields(s.slurm("squeue", "--noheader", "--format=%t", "--sort=t")), want)
	})
}

func (s *tinyStudy) mustSay(words ...string) {
	s.Helper()
	for _, want := range words {
		if !strings.Contains(s.said(), want) {
			s.Errorf("%q is missing from:\n%s", want, s.said())
		}
	}
}

func (s *tinyStudy) mustHaveFinishedEveryTrial() {
	s.Helper()
	results, err := summary.Read(s.dir)
	s.must(err)
	if lost := s.trials("FAIL " + unfinished); results.State != summary.Done || len(lost) > 0 || len(results.Trials) < 8 || len(results.Trials) != len(s.trials(finished)) {
		s.Errorf("the study is %s with %d trials, of:\n%s\n%s", results.State, len(results.Trials), strings.Join(s.trials(finished+unfinished), "\n"), s.said())
	}
	s.mustHaveModel()
}

// The third worker stays in the queue until the cancelled one makes room, and then the replacement does.
func TestSlurmStudyOutlivesACancelledWorker(t *testing.T) {
	s := clusterStudy(t, "--slurm=3")
	s.start(exec.Command("parsetune", append(s.command().Args[1:], "--", "-p", "test", "--comment=$(touch x); y")...))
	s.await("a trial on each node", func() bool { return len(s.trials("RUNNING")) == 2 })
	if comments := s.slurm("squeue", "--noheader", "--format=%k"); strings.Count(comments, "$(touch x); y") != 3 {
		t.Errorf("the jobs' comments are %q", comments)
	}
	// Frozen, the worker is sure to be in mid-trial: the other does the rest of the phase.
	s.slurm("scancel", "--signal=STOP", "--nodelist=a")
	s.await("the other worker to go on", func() bool { return len(s.trials(finished)) >= 3 })
	s.slurm("scancel", "--nodelist=a")
	if status := s.wait(); status != 0 {
		t.Fatalf("exit status %d\n%s", status, s.said())
	}
	s.mustSay("started on a", "started on b", "queued and waiting", "is being replaced", "CANCELLED")
	s.mustHaveFinishedEveryTrial()
	s.awaitQueue()
}

func TestSlurmKeepsNoJobOfAStoppedStudy(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGKILL} {
		s := clusterStudy(t, "--slurm=4")
		s.start(s.command())
		s.awaitQueue("PD", "PD", "R", "R")
		s.slurm("scontrol", "update", "PartitionName=test", "State=DOWN") // so that no job leaves the queue by running
		s.await("a worker", func() bool { return strings.Contains(s.said(), "started on") })
		s.signal(signal, s.pid())
		s.wait()
		s.awaitQueue()
		s.slurm("scontrol", "update", "PartitionName=test", "State=UP")
	}
}

func TestSlurmRequeuedCoordinatorResumes(t *testing.T) {
	s := clusterStudy(t, "--slurm=2")
	script := filepath.Join(t.TempDir(), "job")
	s.must(os.WriteFile(script, []byte("#!/bin/sh\nexec \"$@\"\n"), 0o755))
	job := s.slurm(append([]string{"sbatch", "--parsable", "--ntasks=2", "--requeue", "--open-mode=append", "--output=" + s.log, script}, s.command().Args...)...)
	s.await("some trials", func() bool { return len(s.trials(finished)) >= 2 })
	before := s.trials(finished)
	s.slurm("scontrol", "requeue", job)
	s.await("a clean stop", func() bool { return s.status().Reason == "it was interrupted" })
	s.await("the end", func() bool { return s.status().State == summary.Done })
	s.awaitQueue()
	s.mustSay("started on a", "started on b")
	s.mustHaveFinishedEveryTrial()
	for _, trial := range before {
		if !slices.Contains(s.trials(finished), trial) {
			t.Errorf("lost the trial %s", trial)
		}
	}
}

func TestSlurmRefusalGivesItsReason(t *testing.T) {
	for option, want := range map[string]string{"--partition=nowhere": "invalid partition specified: nowhere", "--no-such": "unrecognized option"} {
		s := clusterStudy(t, "--slurm=2")
		s.start(exec.Command("parsetune", append(s.command().Args[1:], "--", option)...))
		if status := s.wait(); status != exitUsersFault {
			t.Errorf("exit status %d", status)
		}
		s.mustSay(want, "fix: correct the srun options")
	}
}
