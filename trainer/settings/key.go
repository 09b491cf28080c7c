package settings

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/parsetune/parsetune/analysis/fault"
)

// Kind is the type of a key's value.
type Kind int

// The kinds of key.
const (
	Choice Kind = iota // one of Choices; switches are the choices "true" and "false"
	Whole
	Real
	Text
)

// Range is an interval, ends included.
type Range struct{ Low, High float64 }

// Key is one row of the table. Values travel as text, as they are written in option files.
type Key struct {
	Name, Help string
	Engine     string // empty for keys that both engines read
	Kind       Kind
	Default    string
	Choices    []string // the valid values of a Choice
	Valid      Range    // the valid values of a number

	Phase   string               // the phase that searches it; empty if none does
	Search  Range                // the numbers that the phase tries
	Tried   []string             // the choices that the phase tries
	Step    int                  // whole numbers are tried in multiples of it
	Log     bool                 // numbers are tried on a logarithmic scale
	Matters func(*Settings) bool // nil, or whether the key has any effect under the other settings

	read   func(*Settings) string
	assign func(s *Settings, valid string)
	check  func(value string) error // for Text
}

var table = slices.Concat(generalKeys, ofEngine(EngineNeural, neuralKeys), ofEngine(EngineTransition, transitionKeys))

// Keys lists every setting, in the order of option files and the manual.
func Keys() []Key { return table }

// Lookup finds a key, or names the nearest one.
func Lookup(name string) (Key, error) {
	names := make([]string, len(table))
	for i, key := range table {
		if key.Name == name {
			return key, nil
		}
		names[i] = key.Name
	}
	return Key{}, &fault.Error{
		Cause:  fmt.Sprintf("there is no setting %q", name),
		Remedy: fmt.Sprintf("the nearest one is %q", Nearest(name, names)),
	}
}

// Get gives the key's value in s.
func (k Key) Get(s *Settings) string { return k.read(s) }

// Set checks value and stores it in s.
func (k Key) Set(s *Settings, value string) error {
	if err := k.Check(value); err != nil {
		return err
	}
	k.assign(s, value)
	return nil
}

// Check refuses an impossible value, and names the nearest valid one.
func (k Key) Check(value string) error {
	refuse := func(remedy string) error {
		return &fault.Error{Cause: fmt.Sprintf("%s cannot be %q", k.Name, value), Remedy: remedy}
	}
	switch k.Kind {
	case Text:
		return k.check(value)
	case Choice:
		if !slices.Contains(k.Choices, value) {
			return refuse(fmt.Sprintf("the nearest valid value is %s; use one of %s",
				Nearest(value, k.Choices), strings.Join(k.Choices, ", ")))
		}
		return nil
	default:
		return k.checkNumber(value, refuse)
	}
}

// Set stores the value of the named key.
func (s *Settings) Set(name, value string) error {
	key, err := Lookup(name)
	if err != nil {
		return err
	}
	return key.Set(s, value)
}

// Assignment is one key with its value.
type Assignment struct {
	Key   string `json:"key"`
	Value string `json:"value"`
}

// Apply stores each assignment in turn.
func (s *Settings) Apply(assignments []Assignment) error {
	for _, a := range assignments {
		if err := s.Set(a.Key, a.Value); err != nil {
			return err
		}
	}
	return nil
}

// Assignments lists the keys that s's engine reads. It is the stored form of settings: applied to Default,
// it gives s again, whatever keys have been added since.
func (s *Settings) Assignments() []Assignment {
	var all []Assignment
	for _, key := range table {
		if key.Engine == "" || key.Engine == s.Engine {
			all = append(all, Assignment{key.Name, key.Get(s)})
		}
	}
	return all
}

func ofEngine(engine string, keys []Key) []Key {
	for i := range keys {
		keys[i].Engine = engine
	}
	return keys
}

// choice makes a key whose default is its first value.
func choice(name string, field func(*Settings) *string, help string, values ...string) Key {
	return Key{
		Name: name, Help: help, Kind: Choice, Default: values[0], Choices: values,
		read:   func(s *Settings) string { return *field(s) },
		assign: func(s *Settings, value string) { *field(s) = value },
	}
}

func toggle(name string, field func(*Settings) *bool, byDefault bool, help string) Key {
	return Key{
		Name: name, Help: help, Kind: Choice, Default: strconv.FormatBool(byDefault), Choices: []string{"true", "false"},
		read:   func(s *Settings) string { return strconv.FormatBool(*field(s)) },
		assign: func(s *Settings, value string) { *field(s) = value == "true" },
	}
}

// tried has phase search the given choices, or all of them.
func (k Key) tried(phase string, choices ...string) Key {
	if k.Phase, k.Tried = phase, choices; choices == nil {
		k.Tried = k.Choices
	}
	return k
}

func (k Key) when(matters func(*Settings) bool) Key {
	k.Matters = matters
	return k
}
