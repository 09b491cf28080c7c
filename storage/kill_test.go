package storage

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/c-bata/goptuna"
)

const victimVariable = "PARSETUNE_TEST_VICTIM"

func TestMain(m *testing.M) {
	if path := os.Getenv(victimVariable); path != "" {
		finishForever(must(Open(path)))
	}
	os.Exit(m.Run())
}

func reasonOf(id int) string { return strings.Repeat(strconv.Itoa(id), 5000) }

// finishForever prints the id of each trial once it is stored.
func finishForever(s *Store) {
	study := must(s.GetStudyIDFromName("test"))
	for {
		id := must(s.StartTrial(study))
		must(0, s.Finish(id, Outcome{State: goptuna.TrialStateComplete, Value: float64(id), Reason: reasonOf(id)}))
		fmt.Println(id)
	}
}

func TestKillsLoseNoFinishedTrial(t *testing.T) {
	path := newPath(t)
	s := must(Open(path))
	study := must(s.CreateNewStudy("test"))
	check(t, s.Close())
	announced := map[int]bool{}
	random := rand.New(rand.NewPCG(1, 1))
	for range 25 {
		victim := exec.Command(must(os.Executable()))
		victim.Env, victim.Stderr = append(os.Environ(), victimVariable+"="+path), os.Stderr
		lines := bufio.NewScanner(must(victim.StdoutPipe()))
		check(t, victim.Start())
		for first := true; lines.Scan(); first = false {
			announced[must(strconv.Atoi(lines.Text()))] = true
			if first {
				time.Sleep(time.Duration(random.IntN(10_000)) * time.Microsecond)
				check(t, victim.Process.Kill())
			}
		}
		_ = victim.Wait() // it was killed
	}
	s = open(t, path)
	for _, trial := range must(s.GetAllTrials(study)) {
		whole := trial.State == goptuna.TrialStateComplete && trial.Value == float64(trial.ID) &&
			len(trial.UserAttrs) == 1 && trial.UserAttrs[ReasonKey] == reasonOf(trial.ID)
		untouched := trial.State == goptuna.TrialStateRunning && trial.Value == 0 && len(trial.UserAttrs) == 0
		if !whole && (announced[trial.ID] || !untouched) {
			t.Errorf("trial %d is %v, with the value %v", trial.ID, trial.State, trial.Value)
		}
		delete(announced, trial.ID)
	}
	if len(announced) > 0 {
		t.Errorf("lost: %v", announced)
	}
}
