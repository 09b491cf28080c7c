package main

import (
	"bytes"
	"database/sql"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/parsetune/parsetune/analysis/conllu"
	"github.com/parsetune/parsetune/analysis/sample"
	"github.com/parsetune/parsetune/study"
	"github.com/parsetune/parsetune/study/summary"
	"github.com/parsetune/parsetune/trainer"
)

const tinySettings = "engine: neural\nlayers: 1\nword_dim: 8\nchar_model: none\narc_dim: 8\nlabel_dim: 8\nbatch_words: 50\n"

// tinyStudy is a real study, run by the real binary, whose trials take a fraction of a second.
type tinyStudy struct {
	*testing.T
	dir, log string
	args     []string
	process  *exec.Cmd
}

func newTinyStudy(t *testing.T, options string, args ...string) *tinyStudy {
	t.Helper()
	path := func(name string, content []byte) string {
		name = filepath.Join(t.TempDir(), name)
		if err := os.WriteFile(name, content, 0o666); err != nil {
			t.Fatal(err)
		}
		return name
	}
	treebank := func(name string, sentences []conllu.Sentence) string {
		var text bytes.Buffer
		_ = conllu.WriteAll(&text, sentences)
		return path(name, text.Bytes())
	}
	return &tinyStudy{T: t, dir: filepath.Join(t.TempDir(), "study"), log: path("log", nil), args: slices.Concat([]string{
		"tune", treebank("a.conllu", sample.Train()[:20]), "--dev", treebank("b.conllu", sample.Dev()[:40]),
		"--options", path("tiny.yaml", []byte(tinySettings+options)), "--device=cpu", "--threads=1",
	}, args)}
}

const narrow = "hidden: 8\n"

func (s *tinyStudy) command() *exec.Cmd {
	return exec.Command("parsetune", append(s.args, "--out", s.dir)...)
}

func (s *tinyStudy) start(cmd *exec.Cmd) {
	s.Helper()
	if cmd.Stderr == nil {
		log, err := os.Create(s.log)
		s.must(err)
		defer log.Close()
		cmd.Stdout, cmd.Stderr = log, log
	}
	s.process = cmd
	s.must(cmd.Start())
	s.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
}

func (s *tinyStudy) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatalf("%v\n%s", err, s.said())
	}
}

func (s *tinyStudy) said() string {
	text, _ := os.ReadFile(s.log)
	return string(text)
}

func (s *tinyStudy) wait() (exitStatus int) {
	_ = s.process.Wait()
	return s.process.ProcessState.ExitCode()
}

func (s *tinyStudy) signal(signal syscall.Signal, pids ...int) {
	for _, pid := range pids {
		_ = syscall.Kill(pid, signal) // it may have just ended
	}
}

func (s *tinyStudy) pid() int { return s.process.Process.Pid }

func (s *tinyStudy) workers() (pids []int) {
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", s.pid()))
	for _, list := range lists {
		text, _ := os.ReadFile(list)
		for field := range strings.FieldsSeq(string(text)) {
			pid, _ := strconv.Atoi(field)
			pids = append(pids, pid)
		}
	}
	return pids
}

func isAlive(pid int) bool {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return err == nil && !strings.Contains(string(stat), ") Z ")
}

func (s *tinyStudy) await(what string, happened func() bool) {
	s.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !happened(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.Fatalf("waited in vain for %s\n%s", what, s.said())
		}
	}
}

func (s *tinyStudy) status() summary.Status {
	status, _ := study.Status(s.dir)
	return status
}

func (s *tinyStudy) mustHaveModel() {
	s.Helper()
	_, err := trainer.Load(filepath.Join(s.dir, summary.ModelFile))
	s.must(err)
}

// trials reads the database from outside, and gives a line for each trial whose state is like the pattern.
func (s *tinyStudy) trials(states string) (lines []string) {
	db, err := sql.Open("sqlite3", "file:"+filepath.Join(s.dir, "study.db")+"?mode=ro&_busy_timeout=5000")
	s.must(err)
	defer db.Close()
	rows, err := db.Query(`SELECT format('%d %d %s %s %s %s', study_id, number, state, datetime_complete,
		(SELECT value FROM trial_values v WHERE v.trial_id = t.trial_id),
		(SELECT value_json FROM trial_user_attributes a WHERE a.trial_id = t.trial_id AND key = 'reason'))
		FROM trials t WHERE instr(?, state) ORDER BY trial_id`, states)
	if err != nil {
		return nil // not made yet
	}
	defer rows.Close()
	for rows.Next() {
		var line string
		s.must(rows.Scan(&line))
		lines = append(lines, line)
	}
	return lines
}

const (
	finished   = "COMPLETE PRUNED FAIL"
	unfinished = "RUNNING WAITING"
)

func (s *tinyStudy) hasFailed(reason string) bool {
	return slices.ContainsFunc(s.trials("FAIL"), func(line string) bool { return strings.Contains(line, reason) })
}
