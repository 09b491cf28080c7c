// Package storage keeps studies in one SQLite file, in Optuna's schema, and holds parsetune's only SQL.
package storage

import (
	"database/sql"
	_ "embed"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/c-bata/goptuna"
	_ "github.com/mattn/go-sqlite3" // the driver

	"github.com/parsetune/parsetune/analysis/fault"
)

const (
	applicationID = 0x7074756e // "ptun": marks the file as ours
	schemaVersion = 1
)

//go:embed schema.sql
var schema string

// Store is a goptuna.Storage that any number of goroutines may use. Every call is one transaction, and
// survives the killing of the process; Finish and Put also survive a power cut.
type Store struct {
	path string
	db   *sql.DB

	mu       sync.Mutex                  // held through each transaction
	finished map[int]goptuna.FrozenTrial // by id; a finished trial never changes
}

var _ goptuna.Storage = (*Store)(nil)

// Open opens the database at path, or creates it. A file that is not ours, or is from a newer release, is refused untouched.
func Open(path string) (*Store, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	s := &Store{path: path, finished: map[int]goptuna.FrozenTrial{}}
	if info, err := os.Stat(path); err == nil && info.Size() == 1 { // SQLite would take it for an empty file
		return nil, s.foreign()
	}
	source := url.URL{
		Scheme:   "file",
		Path:     "/" + strings.TrimPrefix(filepath.ToSlash(absolute), "/"),
		RawQuery: "_busy_timeout=30000&_txlock=immediate&_foreign_keys=on&_synchronous=NORMAL&_stmt_cache_size=64",
	}
	if s.db, err = sql.Open("sqlite3", source.String()); err != nil {
		return nil, err
	}
	s.db.SetMaxOpenConns(1) // pragmas belong to a connection
	if err := s.prepare(); err != nil {
		return nil, errors.Join(err, s.db.Close())
	}
	return s, nil
}

// Close folds the write-ahead log into the file, and closes it.
func (s *Store) Close() error { return s.explain(s.db.Close()) }

// prepare writes nothing until it knows that the file is ours or empty.
func (s *Store) prepare() error {
	var application, version, tables int
	err := s.db.QueryRow(`SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
		FROM pragma_application_id, pragma_user_version`).Scan(&application, &version, &tables)
	switch {
	case err != nil:
		return s.explain(err)
	case application == 0 && version == 0 && tables == 0:
		return s.create()
	case application != applicationID:
		return s.foreign()
	case version > schemaVersion:
		return &fault.Error{
			File:   s.path,
			Cause:  fmt.Sprintf("this study has format %d, from a newer parsetune; this one reads up to format %d", version, schemaVersion),
			Remedy: "upgrade parsetune, or start a new study in another folder",
		}
	}
	return nil
}

func (s *Store) create() error {
	if _, err := s.db.Exec("PRAGMA journal_mode = WAL"); err != nil {
		return s.explain(err)
	}
	return s.write(func(tx *sql.Tx) error {
		_, err := tx.Exec(fmt.Sprintf("%s PRAGMA application_id = %d; PRAGMA user_version = %d;", schema, applicationID, schemaVersion))
		return err
	})
}

// write runs change in one transaction.
func (s *Store) write(change func(*sql.Tx) error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.explain(s.transact(change))
}

// writeDurably is write, and then waits for the disk.
func (s *Store) writeDurably(change func(*sql.Tx) error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, err := s.db.Exec("PRAGMA synchronous = FULL"); err != nil {
		return s.explain(err)
	}
	err := s.transact(change)
	if _, reset := s.db.Exec("PRAGMA synchronous = NORMAL"); err == nil {
		err = reset
	}
	return s.explain(err)
}

func (s *Store) transact(change func(*sql.Tx) error) error {
	tx, err := s.db.Begin()
	if err != nil {
		return err
	}
	if err := change(tx); err != nil {
		_ = tx.Rollback() // SQLite has already rolled back after some errors
		return err
	}
	return tx.Commit()
}

// scanOne reads the only row of a query into value, or returns missing.
func (s *Store) scanOne(value any, missing error, query string, args ...any) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	err := s.db.QueryRow(query, args...).Scan(value)
	if errors.Is(err, sql.ErrNoRows) {
		return missing
	}
	return s.explain(err)
}

// eachRow scans each row of a query into columns, and calls use. The caller holds s.mu.
func (s *Store) eachRow(query string, arg any, columns []any, use func() error) error {
	rows, err := s.db.Query(query, arg)
	if err != nil {
		return s.explain(err)
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(columns...); err != nil {
			return s.explain(err)
		}
		if err := use(); err != nil {
			return err
		}
	}
	return s.explain(rows.Err())
}
