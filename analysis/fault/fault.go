// Package fault describes mistakes that the user can correct. Commands exit with status 2 on them.
package fault

import (
	"errors"
	"fmt"
)

// Error is a fault in the user's input or usage. File and Line are empty where they do not apply.
type Error struct {
	File          string
	Line          int
	Cause, Remedy string
}

func (e *Error) Error() string {
	text := e.Cause
	switch {
	case e.Line > 0:
		text = fmt.Sprintf("%s:%d: %s", e.File, e.Line, text)
	case e.File != "":
		text = e.File + ": " + text
	}
	if e.Remedy != "" {
		text += "\n  fix: " + e.Remedy
	}
	return text
}

// At places an error in a file, as a fault of the user's.
func At(err error, file string, line int) *Error {
	if known, ok := errors.AsType[*Error](err); ok {
		return &Error{File: file, Line: line, Cause: known.Cause, Remedy: known.Remedy}
	}
	return &Error{File: file, Line: line, Cause: err.Error()}
}

// Is reports whether err is, or wraps, a fault of the user's.
func Is(err error) bool {
	_, ok := errors.AsType[*Error](err)
	return ok
}
