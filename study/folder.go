package study

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"syscall"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2/maybe"

	"github.com/parsetune/parsetune/analysis/fault"
	"github.com/parsetune/parsetune/storage"
	"github.com/parsetune/parsetune/study/summary"
)

const (
	databaseFile = "study.db"
	optionsFile  = "options.yaml"
	lockFile     = "study.lock"
	scratchDir   = "unfinished" // checkpoints, and the models that the final phase will choose from

	lockPatience = time.Second // a status command holds the lock for an instant
)

// folder is a study's folder, locked against a second coordinator.
type folder struct {
	dir  string
	lock *flock.Flock
}

// claim takes a new folder, an empty one, or one that holds a study which is not running.
func claim(ctx context.Context, dir string) (*folder, error) {
	refuse := func(cause string) error {
		return &fault.Error{File: dir, Cause: cause, Remedy: "give --out a new folder, an empty one, or that of a study to resume"}
	}
	if err := os.MkdirAll(dir, 0o777); isDiskFull(err) {
		return nil, explainWrite(dir, err)
	} else if err != nil {
		return nil, refuse(fmt.Sprintf("cannot be made a folder: %v", errors.Unwrap(err)))
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, refuse(errors.Unwrap(err).Error())
	}
	isOurs := func(entry fs.DirEntry) bool { return entry.Name() == lockFile || entry.Name() == databaseFile }
	if len(entries) > 0 && !slices.ContainsFunc(entries, isOurs) {
		return nil, refuse("this folder holds other files, and no study")
	}

	f := &folder{dir, flock.New(filepath.Join(dir, lockFile), flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(0o666))}
	waiting, cancel := context.WithTimeout(ctx, lockPatience)
	defer cancel()
	switch _, err := f.lock.TryLockContext(waiting, lockPatience/20); {
	case errors.Is(err, context.DeadlineExceeded):
		return nil, &fault.Error{
			File: dir, Cause: "this study is already running",
			Remedy: "watch it with: parsetune status " + summary.Quote(dir),
		}
	case errors.Is(err, fs.ErrPermission):
		return nil, refuse("this folder cannot be written to")
	case err != nil:
		return nil, explainWrite(dir, err)
	}
	return f, nil
}

func (f *folder) release() { _ = f.lock.Unlock() } // the end of the process releases it too

func (f *folder) path(names ...string) string { return filepath.Join(f.dir, filepath.Join(names...)) }

// write replaces a file whole or not at all.
func (f *folder) write(name string, data []byte) error {
	path := f.path(name)
	err := os.MkdirAll(filepath.Dir(path), 0o777)
	if err == nil {
		err = maybe.WriteFile(path, data, 0o666)
	}
	return explainWrite(path, err)
}

var halfWritten = regexp.MustCompile(`^\.(status\.json|summary\.json|parser\.model|report\.html|[a-z0-9.-]+\.(yaml|xml))\d+$`)

// sweep removes the temporary files of writes that a kill cut short.
func (f *folder) sweep() {
	entries, _ := os.ReadDir(f.dir)
	for _, entry := range entries {
		if halfWritten.MatchString(entry.Name()) {
			_ = os.Remove(f.path(entry.Name())) // it only takes up room
		}
	}
}

func isDiskFull(err error) bool {
	return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT)
}

func explainWrite(path string, err error) error {
	if isDiskFull(err) {
		return fmt.Errorf("%s: %w\n  fix: make room and run the same command again; every finished trial is kept", path, storage.ErrDiskFull)
	}
	return err
}

// Status says where the study in dir stands, without disturbing it.
func Status(dir string) (summary.Status, error) {
	running := isLocked(dir) // first, so that a study that ends meanwhile is not taken for a killed one
	status, err := summary.ReadStatus(dir)
	if err == nil && status.State == summary.Running && !running && !isLocked(dir) && !mayRunElsewhere(status) {
		status.State, status.Reason = summary.Stopped, "it was killed, or its machine went down"
		if status.Current != nil {
			status.Current.Running = nil
		}
	}
	return status, err
}

// isLocked is true where it cannot tell.
func isLocked(dir string) bool {
	lock := flock.New(filepath.Join(dir, lockFile), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	return !free && !errors.Is(err, fs.ErrNotExist)
}
