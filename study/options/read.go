package options

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/parsetune/parsetune/analysis/fault"
	"github.com/parsetune/parsetune/trainer/settings"
)

const maxFileBytes = 1 << 20

// Read reads an option file, and reports every fault in it by line.
func Read(path string) (File, error) {
	text, err := readSmall(path)
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return File{}, &fault.Error{File: path, Cause: failure.Err.Error(), Remedy: "name an option file that can be read"}
	}
	if len(text) > maxFileBytes {
		return File{}, &fault.Error{File: path, Cause: "over 1 MB, so not an option file", Remedy: "name a YAML file of settings"}
	}
	return Parse(text, path)
}

func readSmall(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, maxFileBytes+1))
}

// Parse reads the text of the option file called name. A setting outside any section counts as fixed.
func Parse(text []byte, name string) (File, error) {
	var document yaml.Node
	if err := yaml.Unmarshal(text, &document); err != nil {
		return File{}, syntaxFault(name, err)
	}
	r := reader{name: name}
	if len(document.Content) > 0 {
		r.entries(document.Content[0], r.section)
	}
	return r.file, errors.Join(r.faults...)
}

func syntaxFault(name string, err error) error {
	problem := &fault.Error{
		File: name, Cause: strings.TrimPrefix(err.Error(), "yaml: "),
		Remedy: `write one "key: value" on each line, indented by two spaces under its section`,
	}
	if _, err := fmt.Sscanf(problem.Cause, "line %d:", &problem.Line); err == nil {
		_, problem.Cause, _ = strings.Cut(problem.Cause, ": ")
	}
	return problem
}

type reader struct {
	name   string
	file   File
	faults []error
}

// entries visits a mapping, and places each fault that visit returns on its key's line.
func (r *reader) entries(mapping *yaml.Node, visit func(key string, value *yaml.Node) error) {
	if mapping.Tag == "!!null" {
		return
	}
	if mapping.Kind != yaml.MappingNode {
		r.report(mapping.Line, &fault.Error{Cause: `expected "key: value"`, Remedy: "put a colon and a space after the key"})
		return
	}
	lines := map[string]int{}
	for entry := range slices.Chunk(mapping.Content, 2) {
		key := entry[0]
		if first, repeated := lines[key.Value]; repeated {
			r.report(key.Line, &fault.Error{Cause: fmt.Sprintf("%q is also on line %d", key.Value, first), Remedy: "keep one of the two"})
			continue
		}
		lines[key.Value] = key.Line
		r.report(key.Line, visit(key.Value, entry[1]))
	}
}

func (r *reader) report(line int, err error) {
	if err != nil {
		r.faults = append(r.faults, fault.At(err, r.name, line))
	}
}

func (r *reader) section(name string, value *yaml.Node) error {
	switch {
	case name == "chosen":
		r.entries(value, r.file.Chosen.read)
	case name == "fixed":
		r.entries(value, r.file.Fixed.read)
	case name == "search":
		r.entries(value, r.searchRange)
	case name == "repeat":
		r.entries(value, r.repeat)
	case value.Kind == yaml.MappingNode:
		return &fault.Error{
			Cause:  fmt.Sprintf("there is no section %q", name),
			Remedy: fmt.Sprintf("the nearest one is %q", settings.Nearest(name, []string{"chosen", "fixed", "search", "repeat"})),
		}
	default:
		return r.file.Fixed.read(name, value)
	}
	return nil
}

func (v *Values) read(name string, value *yaml.Node) error {
	key, err := settings.Lookup(name)
	if err != nil {
		return err
	}
	if value.Kind != yaml.ScalarNode {
		return &fault.Error{Cause: name + " takes one value here", Remedy: `put a range or a list under "search"`}
	}
	if err := key.Check(value.Value); err != nil {
		return err
	}
	*v = v.With(Values{{Key: name, Value: value.Value}})
	return nil
}

func (r *reader) searchRange(name string, list *yaml.Node) error {
	key, err := settings.Lookup(name)
	if err != nil {
		return err
	}
	if key.Kind == settings.Text || key.Engine != settings.EngineNeural {
		return &fault.Error{Cause: name + " is not searched by range", Remedy: `give it one value under "fixed"`}
	}
	var values []string
	if list.Decode(&values) != nil || len(values) == 0 || key.Kind != settings.Choice && len(values) != 2 {
		return &fault.Error{
			Cause:  name + " needs a range here",
			Remedy: `write [lowest, highest] for a number, or [one, another] for choices; one value goes under "fixed"`,
		}
	}
	for _, value := range values {
		if err := key.Check(value); err != nil {
			return err
		}
	}
	found := Range{name, values}
	if ends := found.Ends(); key.Kind != settings.Choice && ends.Low > ends.High {
		return &fault.Error{Cause: "the range of " + name + " is empty", Remedy: fmt.Sprintf("write [%s, %s]", values[1], values[0])}
	}
	r.file.Search = append(r.file.Search, found)
	return nil
}

// Ends gives the range of a number.
func (r Range) Ends() settings.Range {
	low, _ := strconv.ParseFloat(r.Values[0], 64)
	high, _ := strconv.ParseFloat(r.Values[len(r.Values)-1], 64)
	return settings.Range{Low: low, High: high}
}

func (r *reader) repeat(name string, value *yaml.Node) error {
	var err error
	switch name {
	case "steps":
		err = value.Decode(&r.file.Steps)
	case "seed":
		err = value.Decode(&r.file.Seed)
	default:
		return &fault.Error{Cause: fmt.Sprintf(`there is no %q under "repeat"`, name), Remedy: `use "steps" or "seed"`}
	}
	if err != nil || r.file.Steps < 0 {
		return &fault.Error{Cause: fmt.Sprintf("%s cannot be %q", name, value.Value), Remedy: "use a whole number, 0 or more"}
	}
	return nil
}
