package storage

import (
	"errors"
	"fmt"
	"syscall"

	"github.com/mattn/go-sqlite3"

	"github.com/parsetune/parsetune/analysis/fault"
)

var (
	// ErrDiskFull is wrapped by the error of a write that found no room. The write left nothing behind.
	ErrDiskFull = errors.New("the disk is full")
	// ErrNotFound is returned for a name that nothing is stored under.
	ErrNotFound = errors.New("nothing is stored under that name")
)

// explain words SQLite's errors for the user. It returns others as they are: goptuna compares its own with ==.
func (s *Store) explain(err error) error {
	cause, ok := errors.AsType[sqlite3.Error](err)
	switch {
	case !ok:
		return err
	case cause.Code == sqlite3.ErrFull || cause.SystemErrno == syscall.ENOSPC || cause.SystemErrno == syscall.EDQUOT:
		return fmt.Errorf("%s: %w\n  fix: make room and run the same command again; every finished trial is kept", s.path, ErrDiskFull)
	case cause.Code == sqlite3.ErrNotADB:
		return s.foreign()
	case cause.Code == sqlite3.ErrCorrupt:
		return &fault.Error{File: s.path, Cause: "the study's database is damaged", Remedy: "restore it from a copy, or start a new study in another folder"}
	default:
		return fmt.Errorf("%s: %w", s.path, err)
	}
}

func (s *Store) foreign() error {
	return &fault.Error{File: s.path, Cause: "this is not a parsetune study's database", Remedy: "move the file away, or choose another folder"}
}
