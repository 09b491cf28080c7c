// Package options reads and writes option files, and layers them under variables and flags.
package options

import (
	"slices"

	"github.com/parsetune/parsetune/trainer/settings"
)

// File is the content of an option file.
type File struct {
	Chosen Values  // a study's own choices; they never pin anything
	Fixed  Values  // the user's values, which no phase searches
	Search []Range // what the phases still to come will try

	// Steps and Seed repeat the training of a phase's winner. Steps is 0 where the file does not say.
	Steps int
	Seed  *uint64
}

// Range is what a phase may try for one key: the numbers between two Values, or the choices listed.
type Range struct {
	Key    string
	Values []string
}

// Values holds at most one assignment for each key.
type Values []settings.Assignment

// Get finds a key's value.
func (v Values) Get(key string) (value string, ok bool) {
	for _, a := range v {
		if a.Key == key {
			return a.Value, true
		}
	}
	return "", false
}

// Has reports whether key has a value.
func (v Values) Has(key string) bool {
	_, ok := v.Get(key)
	return ok
}

// With returns v overridden by later, in the order of the settings table.
func (v Values) With(later Values) Values {
	var merged Values
	for _, key := range settings.Keys() {
		value, ok := later.Get(key.Name)
		if !ok {
			value, ok = v.Get(key.Name)
		}
		if ok {
			merged = append(merged, settings.Assignment{Key: key.Name, Value: value})
		}
	}
	return merged
}

// Without returns v less the named keys.
func (v Values) Without(keys ...string) Values {
	return slices.DeleteFunc(slices.Clone(v), func(a settings.Assignment) bool { return slices.Contains(keys, a.Key) })
}

// Over gives start overridden by the chosen values, and those by the fixed ones.
func (f File) Over(start settings.Settings) (settings.Settings, error) {
	err := start.Apply(f.Chosen.With(f.Fixed))
	return start, err
}

// Only returns the named keys of v.
func (v Values) Only(keys ...string) Values {
	return slices.DeleteFunc(slices.Clone(v), func(a settings.Assignment) bool { return !slices.Contains(keys, a.Key) })
}
