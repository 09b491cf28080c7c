package feature

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/parsetune/parsetune/analysis/fault"
	"github.com/parsetune/parsetune/trainer/transition/linear"
	"github.com/parsetune/parsetune/trainer/transition/system"
)

// Program is a model compiled for one algorithm. What several features share is computed once.
type Program struct {
	addresses  []address
	attributes []attribute
	atoms      []atom
	merges     []merge
	splits     []split
}

// attribute is a property of a word that does not change during the parse.
type attribute struct {
	column         Column
	prefix, suffix int // characters kept; 0 for all
}

// atom is one value in a configuration.
type atom struct {
	op     atomOp
	word   int    // an address
	arg    int    // an attribute, or the second address of a distance
	bounds string // of buckets: a rune each
}

type atomOp uint8

const (
	readsAttribute atomOp = iota
	readsLabel
	readsExistence
	readsDistance
	countsLefts
	countsRights
	countsDeps
)

// merge is a feature of one to three atoms.
type merge struct {
	seed  uint64
	atoms [3]int32 // counted from 1; 0 in unused places
}

// split is a feature with one indicator for each piece of an attribute.
type split struct {
	seed      uint64
	word      int
	attribute attribute
	separator *regexp.Regexp
}

// Compile refuses a model that names a data structure that the algorithm lacks.
func Compile(model Model, algorithm string) (*Program, error) {
	c := newCompiler(structures[system.FamilyOf(algorithm)])
	for _, source := range model {
		if err := c.feature(parseTerm(source)); err != nil {
			return nil, &fault.Error{Cause: fmt.Sprintf("feature %q under %s: %v", source, algorithm, err),
				Remedy: "name the algorithm that the features were written for, with --set algorithm=NAME"}
		}
	}
	return &c.Program, nil
}

type compiler struct {
	Program
	structures map[string]addressOp // nil accepts those of every algorithm
}

func newCompiler(structures map[string]addressOp) *compiler { return &compiler{structures: structures} }

var arity = map[string]int{
	"Merge": 2, "Merge3": 3, "Split": 2, "Prefix": 2, "Suffix": 2,
	"InputColumn": 2, "OutputColumn": 2, "Exists": 1, "Distance": 3, "NumOf": 3,
}

func checkCall(t term) error {
	want, known := arity[t.name]
	if !known {
		return fmt.Errorf("%q is not a function that parsetune knows, or its parentheses do not match", t.name)
	}
	if len(t.args) != want {
		return fmt.Errorf("%s takes %d arguments", t.name, want)
	}
	return nil
}

func (c *compiler) feature(t term) error {
	if err := checkCall(t); err != nil {
		return err
	}
	seed, parts := linear.Hash(t.String()), []term{t}
	switch t.name {
	case "Split":
		return c.split(t, seed)
	case "Merge", "Merge3":
		parts = t.args
	}
	m := merge{seed: seed}
	for i, part := range parts {
		a, err := c.atom(part)
		if err != nil {
			return err
		}
		m.atoms[i] = 1 + int32(intern(&c.atoms, a))
	}
	c.merges = append(c.merges, m)
	return nil
}

func (c *compiler) split(t term, seed uint64) error {
	attribute, word, err := c.attribute(t.args[0])
	if err != nil {
		return err
	}
	separator, err := regexp.Compile(t.args[1].name)
	c.splits = append(c.splits, split{seed, word, attribute, separator})
	return err
}

func (c *compiler) atom(t term) (a atom, err error) {
	if err := checkCall(t); err != nil {
		return a, err
	}
	switch t.name {
	case "OutputColumn":
		if t.args[0].String() != "DEPREL" {
			return a, errors.New("the only output column is DEPREL")
		}
		a.op = readsLabel
		a.word, err = c.address(t.args[1])
	case "Exists":
		a.op = readsExistence
		a.word, err = c.address(t.args[0])
	case "Distance", "NumOf":
		return c.bucketed(t)
	default:
		var read attribute
		read, a.word, err = c.attribute(t)
		a.arg = intern(&c.attributes, read)
	}
	return a, err
}

var dependentCounts = map[string]atomOp{"ldeps": countsLefts, "rdeps": countsRights, "deps": countsDeps}

func (c *compiler) bucketed(t term) (a atom, err error) {
	if a.word, err = c.address(t.args[0]); err != nil {
		return a, err
	}
	if a.bounds, err = parseBounds(t.args[2].String()); err != nil {
		return a, err
	}
	if t.name == "Distance" {
		a.op = readsDistance
		a.arg, err = c.address(t.args[1])
		return a, err
	}
	var known bool
	if a.op, known = dependentCounts[t.args[1].String()]; !known {
		return a, errors.New("NumOf counts ldeps, rdeps or deps")
	}
	return a, nil
}

func parseBounds(text string) (string, error) {
	var bounds []rune
	for field := range strings.SplitSeq(text, "|") {
		bound, err := strconv.ParseUint(field, 10, 15)
		if bounds = append(bounds, rune(bound)); err != nil || bounds[0] != 0 || !slices.IsSorted(bounds) {
			return "", fmt.Errorf("the bounds %q must rise from 0, as in 0|1|2|5", text)
		}
	}
	return string(bounds), nil
}

func (c *compiler) attribute(t term) (a attribute, word int, err error) {
	if (t.name == "Prefix" || t.name == "Suffix") && len(t.args) == 2 {
		length, err := strconv.ParseUint(t.args[1].String(), 10, 15)
		if err != nil {
			return a, 0, fmt.Errorf("%s needs a number of characters", t.name)
		}
		if t.name == "Prefix" {
			a.prefix = int(length)
		} else {
			a.suffix = int(length)
		}
		t = t.args[0]
	}
	if t.name != "InputColumn" || len(t.args) != 2 {
		return a, 0, fmt.Errorf("%s cannot stand there", t.name)
	}
	var known bool
	if a.column, known = columnNames[t.args[0].String()]; !known {
		return a, 0, fmt.Errorf("there is no input column %q", t.args[0])
	}
	word, err = c.address(t.args[1])
	return a, word, err
}
