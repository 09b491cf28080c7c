package study

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/parsetune/parsetune/analysis/fault"
	"github.com/parsetune/parsetune/study/summary"
)

// The other host holds no lock that this one can see, as on a disk whose locks are local.
func TestAStudyOnAnotherHostIsLeftAloneUntilItFallsSilent(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cfg := simulate(50_000).config(t, 10*time.Minute)
		cfg.StopAfter = "analysis"
		status := mustRun(t, cfg)
		beat := func() {
			status.State, status.Host, status.Updated = summary.Running, "node17", time.Now()
			if err := writeJSON(&folder{dir: cfg.Dir}, summary.StatusFile, status); err != nil {
				t.Error(err)
			}
		}
		expect := func(want summary.State) {
			t.Helper()
			if seen, err := Status(cfg.Dir); err != nil || seen.State != want {
				t.Errorf("the state is %s, want %s: %v", seen.State, want, err)
			}
		}

		beat()
		expect(summary.Running)
		time.AfterFunc(30*time.Second, beat)
		if _, err := Run(t.Context(), cfg); !fault.Is(err) || !strings.Contains(err.Error(), "already running, on node17") {
			t.Errorf("got %v", err)
		}

		killed := time.Now()
		if mustRun(t, cfg); time.Since(killed) < statusLife-2*tick {
			t.Errorf("took the study over after only %v", time.Since(killed))
		}
		beat()
		time.Sleep(statusLife)
		expect(summary.Stopped)
	})
}
