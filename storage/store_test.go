package storage

import (
	"bytes"
	"database/sql"
	"errors"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"github.com/c-bata/goptuna"
	"golang.org/x/sync/errgroup"

	"github.com/parsetune/parsetune/analysis/fault"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newPath(t *testing.T) string { return filepath.Join(t.TempDir(), "study.db") }

func open(t *testing.T, path string) *Store {
	s := must(Open(path))
	t.Cleanup(func() { s.Close() })
	return s
}

// everyKind suggests a value from each of goptuna's distributions, and prunes or fails some trials.
func everyKind(trial goptuna.Trial) (float64, error) {
	x := must(trial.SuggestFloat("x", -1, 1))
	must(trial.SuggestLogFloat("rate", 1e-4, 1))
	must(trial.SuggestDiscreteFloat("share", 0, 1, 0.25))
	must(trial.SuggestInt("layers", 0, 4))
	must(trial.SuggestStepInt("hidden", 32, 128, 32))
	must(trial.SuggestCategorical("name", []string{`it's "so"`, "句法"}))
	err := errors.Join(trial.SetUserAttr("note", "'); DROP TABLE trials; --"), trial.Study.Storage.SetTrialIntermediateValue(trial.ID, 1, x))
	switch must(trial.Number()) % 5 {
	case 2:
		return math.NaN(), trial.Study.Storage.SetTrialIntermediateValue(trial.ID, 2, math.NaN())
	case 3:
		return 0, goptuna.ErrTrialPruned
	case 4:
		return 0, errors.New("diverged")
	}
	return x, err
}

func newStudy(s *Store, direction goptuna.StudyDirection) *goptuna.Study {
	return must(goptuna.CreateStudy("test", goptuna.StudyOptionStorage(s), goptuna.StudyOptionLogger(nil),
		goptuna.StudyOptionDirection(direction), goptuna.StudyOptionIgnoreError(true)))
}

func TestOptimizeRunsOnTheStore(t *testing.T) {
	for direction, sign := range map[goptuna.StudyDirection]float64{goptuna.StudyDirectionMaximize: 1, goptuna.StudyDirectionMinimize: -1} {
		path := newPath(t)
		study := newStudy(open(t, path), direction)
		check(t, study.SetUserAttr("treebank", "mine"))
		check(t, study.EnqueueTrial(map[string]float64{"x": sign}))
		var workers errgroup.Group
		for range 4 {
			workers.Go(func() error { return study.Optimize(everyKind, 5) })
		}
		check(t, workers.Wait())

		again := open(t, path)
		trials := must(again.GetAllTrials(study.ID))
		states := []goptuna.TrialState{goptuna.TrialStateComplete, goptuna.TrialStateComplete, goptuna.TrialStateFail, goptuna.TrialStatePruned, goptuna.TrialStateFail}
		for i, trial := range trials {
			if trial.Number != i || trial.State != states[i%5] || len(trial.Params) != 6 || trial.DatetimeComplete.Before(trial.DatetimeStart) {
				t.Errorf("trial %d is %+v", i, trial)
			}
		}
		summary := must(again.GetAllStudySummaries())[0]
		if len(trials) != 20 || summary.BestTrial.Value != sign || summary.Direction != direction || summary.UserAttrs["treebank"] != "mine" {
			t.Errorf("%d trials, summed up as %+v", len(trials), summary)
		}
		check(t, again.DeleteStudy(study.ID))
		if _, err := again.GetTrial(trials[0].ID); !errors.Is(err, goptuna.ErrInvalidTrialID) {
			t.Errorf("a deleted study's trial: %v", err)
		}
	}
}

func TestAClonedTrialIsTheSame(t *testing.T) {
	s := open(t, newPath(t))
	study := newStudy(s, goptuna.StudyDirectionMaximize)
	check(t, study.Optimize(everyKind, 1))
	want := must(study.GetTrials())[0]
	got := must(s.GetTrial(must(s.CloneTrial(study.ID, want))))
	if want.ID, want.Number = got.ID, 1; !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v\nwant %+v", got, want)
	}
	if d := got.Distributions["hidden"]; d != (goptuna.StepIntUniformDistribution{Low: 32, High: 128, Step: 32}) {
		t.Errorf("the range of hidden is %+v", d)
	}
}

func TestATrialIsRequeuedAndFinishesOnce(t *testing.T) {
	s := open(t, newPath(t))
	study := must(s.CreateNewStudy("test"))
	id := must(s.StartTrial(study))
	check(t, s.SetTrialIntermediateValue(id, 1, 50))
	check(t, s.Requeue(id))
	if again := must(s.StartTrial(study)); again != id || len(must(s.GetTrial(id)).IntermediateValues) != 0 {
		t.Fatalf("after requeueing trial %d, started %+v", id, must(s.GetTrial(again)))
	}
	outcome := Outcome{State: goptuna.TrialStatePruned, Value: 60, Reason: "weak", Attrs: map[string]string{"seed": "1"}}
	check(t, s.Finish(id, outcome))
	got := must(s.GetTrial(id))
	if got.Value != 60 || got.UserAttrs[ReasonKey] != "weak" || got.UserAttrs["seed"] != "1" {
		t.Errorf("finished as %+v", got)
	}
	for _, err := range []error{s.Finish(id, outcome), s.Requeue(id), s.SetTrialValue(id, 99)} {
		if !errors.Is(err, goptuna.ErrTrialCannotBeUpdated) {
			t.Errorf("changing a finished trial: %v", err)
		}
	}
}

func TestRecordsAtAnOddPath(t *testing.T) {
	name := "a b#c%41é"
	if runtime.GOOS != "windows" {
		name = "file:" + name + "?mode=memory"
	}
	t.Chdir(t.TempDir())
	s := open(t, name)
	check(t, errors.Join(s.Put("plan", []byte("old")), s.Put("plan", []byte("new")), s.Put("empty", nil), s.Close()))
	if files := must(os.ReadDir(".")); len(files) != 1 || files[0].Name() != name {
		t.Fatalf("the folder holds %v", files)
	}
	s = open(t, name)
	if _, err := s.Get("other"); !errors.Is(err, ErrNotFound) || string(must(s.Get("plan"))) != "new" || len(must(s.Get("empty"))) != 0 {
		t.Errorf("plan is %q, and a missing record gives %v", must(s.Get("plan")), err)
	}
}

func TestOtherFilesAreRefusedUntouched(t *testing.T) {
	execute := func(path, statement string) {
		db := must(sql.Open("sqlite3", path))
		must(db.Exec(statement))
		check(t, db.Close())
	}
	for name, c := range map[string]struct {
		make func(path string)
		want string
	}{
		"text":           {func(path string) { check(t, os.WriteFile(path, []byte(strings.Repeat("my notes\n", 99)), 0o600)) }, "not a parsetune study"},
		"one byte":       {func(path string) { check(t, os.WriteFile(path, []byte("x"), 0o600)) }, "not a parsetune study"},
		"other database": {func(path string) { execute(path, "CREATE TABLE words (form)") }, "not a parsetune study"},
		"newer":          {func(path string) { check(t, open(t, path).Close()); execute(path, "PRAGMA user_version = 2") }, "newer parsetune"},
		"cut short":      {func(path string) { check(t, errors.Join(open(t, path).Close(), os.Truncate(path, 5000))) }, "damaged"},
	} {
		path := newPath(t)
		c.make(path)
		before := must(os.ReadFile(path))
		if _, err := Open(path); !fault.Is(err) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: the error is %v", name, err)
		}
		if !bytes.Equal(before, must(os.ReadFile(path))) || len(must(os.ReadDir(filepath.Dir(path)))) != 1 {
			t.Errorf("%s: the folder was changed", name)
		}
	}
}

func TestAFullDiskLosesNothing(t *testing.T) {
	s := open(t, newPath(t))
	id := must(s.StartTrial(must(s.CreateNewStudy("test"))))
	outcome := Outcome{State: goptuna.TrialStateComplete, Value: 1, Reason: string(bytes.Repeat([]byte("long "), 1<<18))}
	must(s.db.Exec("PRAGMA max_page_count = 100")) // SQLite then fails as it does on a full disk
	if err := s.Finish(id, outcome); !errors.Is(err, ErrDiskFull) {
		t.Fatalf("the error is %v", err)
	}
	if trial := must(s.GetTrial(id)); trial.State != goptuna.TrialStateRunning || trial.Value != 0 || len(trial.UserAttrs) != 0 {
		t.Errorf("half finished: %+v", trial)
	}
	must(s.db.Exec("PRAGMA max_page_count = 10000"))
	check(t, s.Finish(id, outcome))
}
