package storage

import "database/sql"

// Put stores data under a name, in place of whatever was there.
func (s *Store) Put(name string, data []byte) error {
	return s.writeDurably(func(tx *sql.Tx) error {
		_, err := tx.Exec("REPLACE INTO parsetune_records VALUES (?, coalesce(?, x''))", name, data)
		return err
	})
}

// Get returns what Put stored under a name, or ErrNotFound.
func (s *Store) Get(name string) (data []byte, err error) {
	err = s.scanOne(&data, ErrNotFound, "SELECT data FROM parsetune_records WHERE name = ?", name)
	return data, err
}
