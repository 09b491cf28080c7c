package storage

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"testing"

	"github.com/c-bata/goptuna"
)

func TestOptunaOpensAStudy(t *testing.T) {
	python := os.Getenv("PARSETUNE_TEST_PYTHON")
	if python == "" {
		t.Skip("PARSETUNE_TEST_PYTHON does not name a Python with optuna")
	}
	path := newPath(t)
	study := newStudy(open(t, path), goptuna.StudyDirectionMaximize) // it stays open, as in a running study
	check(t, study.EnqueueTrial(map[string]float64{"x": 1, "hidden": 64, "name": 1}))
	check(t, study.Optimize(everyKind, 5))
	must(study.Storage.CreateNewTrial(study.ID))
	must(study.Storage.CloneTrial(study.ID, goptuna.FrozenTrial{State: goptuna.TrialStateWaiting}))
	for reader, want := range map[string]string{
		"optuna":           "MAXIMIZE COMPLETE COMPLETE FAIL PRUNED FAIL RUNNING WAITING\n1.0 64 True {1: 1.0} '); DROP TABLE trials; --\n",
		"optuna_dashboard": "Complete Complete Fail Pruned Fail Running Waiting\n",
	} {
		t.Run(reader, func(t *testing.T) {
			if exec.Command(python, "-c", fmt.Sprintf("import importlib.util as u; exit(not u.find_spec(%q))", reader)).Run() != nil {
				t.Skipf("%s has no %s", python, reader)
			}
			got, err := exec.Command(python, "testdata/read_study.py", reader, path).Output()
			if exit, ok := errors.AsType[*exec.ExitError](err); ok {
				t.Fatalf("%v: %s", err, exit.Stderr)
			}
			if string(got) != want {
				t.Errorf("read %q, want %q (%v)", got, want, err)
			}
		})
	}
}
