package options

import (
	"bytes"
	_ "embed"
	"regexp"
	"strconv"
	"strings"
	"text/template"

	"github.com/parsetune/parsetune/trainer/settings"
)

//go:embed options.tmpl
var layout string

// Option files are written from a template because viper's writer drops comments and order.
var page = template.Must(template.New("options").Funcs(template.FuncMap{
	"join":   strings.Join,
	"scalar": scalar,
	"key":    settings.Lookup,
}).Parse(layout))

// Format writes f with a comment on every key, below the given lines of heading.
func (f File) Format(heading ...string) []byte {
	var text bytes.Buffer
	err := page.Execute(&text, struct {
		File
		Heading []string
	}{f, heading})
	if err != nil {
		panic(err) // only a key that is not in the table can fail, and no File holds one
	}
	return text.Bytes()
}

var plain = regexp.MustCompile(`^[\w][\w.+-]*$`)

// scalar quotes whatever YAML might read as anything but this text: a treebank's labels may be any string.
func scalar(value string) string {
	if plain.MatchString(value) {
		return value
	}
	if lines := strings.Split(value, "\n"); len(lines) > 1 && isBlock(lines) {
		return "|-\n    " + strings.Join(lines, "\n    ")
	}
	return strconv.Quote(value)
}

func isBlock(lines []string) bool {
	for _, line := range lines {
		if line == "" || line[0] == ' ' || strings.ContainsFunc(line, func(r rune) bool { return !strconv.IsPrint(r) }) {
			return false
		}
	}
	return true
}
