// Package feature is MaltParser's feature language: its syntax, the stock models, and their evaluation during a parse.
package feature

import (
	"fmt"
	"slices"
	"strings"

	"github.com/parsetune/parsetune/analysis/fault"
)

// Limits on a feature model.
const (
	MaxFeatures = 500
	maxLength   = 1000 // of one feature, in bytes
)

// Model is a list of features, each in its canonical spelling.
type Model []string

// Parse reads features that are separated by semicolons, and drops repeats.
func Parse(text string) (Model, error) {
	var model Model
	for _, source := range cut(text, ';') {
		if source == "" {
			continue
		}
		if len(source) > maxLength || len(model) == MaxFeatures {
			return nil, &fault.Error{Cause: "the feature model is too large",
				Remedy: fmt.Sprintf("use at most %d features, of at most %d characters each", MaxFeatures, maxLength)}
		}
		term := parseTerm(source)
		if err := newCompiler(nil).feature(term); err != nil {
			return nil, refuse(source, err)
		}
		model = model.With(term.String())
	}
	if len(model) == 0 {
		return nil, &fault.Error{Cause: "the feature model is empty", Remedy: "list at least one feature, such as InputColumn(FORM, Stack[0])"}
	}
	return model, nil
}

func refuse(source string, cause error) error {
	return &fault.Error{Cause: fmt.Sprintf("feature %q: %v", source, cause),
		Remedy: "write it in MaltParser's feature language, as in Merge(InputColumn(POSTAG, Stack[0]), InputColumn(FORM, Stack[1]))"}
}

// String is what Parse reads.
func (m Model) String() string { return strings.Join(m, ";\n") }

// Has reports whether the model holds feature, in any order of its merged parts.
func (m Model) Has(feature string) bool {
	parts := Parts(feature)
	sorted := slices.Sorted(slices.Values(parts))
	return slices.ContainsFunc(m, func(other string) bool {
		mayBe := len(other) == len(feature) && !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(other, part) })
		return mayBe && slices.Equal(sorted, slices.Sorted(slices.Values(Parts(other))))
	})
}

// With returns a model that also has the given features.
func (m Model) With(features ...string) Model {
	m = slices.Clip(m)
	for _, feature := range features {
		if !m.Has(feature) {
			m = append(m, feature)
		}
	}
	return m
}

// Without returns a model that lacks the features for which drop is true.
func (m Model) Without(drop func(feature string) bool) Model {
	return slices.DeleteFunc(slices.Clone(m), drop)
}

// Parts lists what a feature merges, or else the feature itself.
func Parts(feature string) []string {
	if !strings.HasPrefix(feature, "Merge") {
		return []string{feature}
	}
	return cut(feature[strings.IndexByte(feature, '(')+1:len(feature)-1], ',')
}

// term is a function with its arguments, or a bare word.
type term struct {
	name string
	args []term
}

func parseTerm(text string) term {
	name, inside, isCall := strings.Cut(text, "(")
	if !isCall || !strings.HasSuffix(inside, ")") {
		return term{name: text}
	}
	t := term{name: strings.TrimSpace(name)}
	inside = inside[:len(inside)-1]
	args := cut(inside, ',')
	if t.name == "Split" && len(args) > 1 {
		pattern := inside[strings.Index(inside, args[0])+len(args[0]):]
		_, pattern, _ = strings.Cut(pattern, ",")
		t.args = []term{parseTerm(args[0]), {name: strings.TrimSpace(pattern)}}
		return t
	}
	for _, arg := range args {
		t.args = append(t.args, parseTerm(arg))
	}
	return t
}

func (t term) String() string {
	if t.args == nil {
		return t.name
	}
	args := make([]string, len(t.args))
	for i, arg := range t.args {
		args[i] = arg.String()
	}
	if column, known := columnNames[args[0]]; known {
		args[0] = string(column)
	}
	return t.name + "(" + strings.Join(args, ", ") + ")"
}

// cut splits text at each separator that is outside parentheses, and trims the pieces.
func cut(text string, separator byte) (pieces []string) {
	depth, start := 0, 0
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '(':
			depth++
		case c == ')':
			depth--
		case c == separator && depth == 0:
			pieces, start = append(pieces, strings.TrimSpace(text[start:i])), i+1
		}
	}
	return append(pieces, strings.TrimSpace(text[start:]))
}
