package main

import (
	"archive/zip"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"parsetune": main})
}

// TestScripts runs each transcript in testdata/scripts against the real command. $REPO is the checkout.
func TestScripts(t *testing.T) { testscript.Run(t, scriptParams(t, "testdata/scripts")) }

// scriptParams gives the transcripts in dir the shared commands and conditions, and more variables as NAME=value.
func scriptParams(t *testing.T, dir string, variables ...string) testscript.Params {
	repo, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	return testscript.Params{
		Dir: dir,
		Setup: func(env *testscript.Env) error {
			env.Setenv("REPO", repo)
			env.Setenv("XDG_CACHE_HOME", filepath.Join(env.WorkDir, ".cache"))
			env.Vars = append(env.Vars, variables...)
			return nil
		},
		Condition: func(name string) (bool, error) {
			if name != "shared" {
				return false, errors.New("unknown condition " + name)
			}
			_, err := os.Stat(filepath.Join(repo, "../shared/data"))
			return err == nil, nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "unzip": unzip},
	}
}

// exits is the script command "exits STATUS PROGRAM ARGUMENTS...".
func exits(ts *testscript.TestScript, _ bool, args []string) {
	status := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

// unzip is the script command "unzip ARCHIVE".
func unzip(ts *testscript.TestScript, _ bool, args []string) {
	archive, err := zip.OpenReader(args[0])
	ts.Check(err)
	defer archive.Close()
	ts.Check(os.CopyFS(ts.MkAbs("."), archive))
}
