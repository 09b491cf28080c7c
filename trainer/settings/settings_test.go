package settings_test

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/parsetune/parsetune/analysis"
	"github.com/parsetune/parsetune/trainer/settings"
)

var update = flag.Bool("update", false, "rewrite the tables in the manual")

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestEveryStartingValueIsValidAndSurvivesText(t *testing.T) {
	all := []settings.Settings{settings.Default(), must(settings.Preset("paper")), must(settings.Preset("malt"))}
	for _, words := range []int{1, 500, 5_000, 50_000, 5_000_000} {
		start, _ := settings.Start(analysis.Profile{Words: words, TreeWords: words})
		all = append(all, start)
	}
	for _, s := range all {
		again := settings.Default()
		if err := again.Apply(s.Assignments()); err != nil {
			t.Error(err)
		}
		if s.Engine == settings.EngineNeural && again.Neural != s.Neural {
			t.Errorf("a field has no key: %+v became %+v", s.Neural, again.Neural)
		}
	}
}

func TestRefusalsNameTheNearestValue(t *testing.T) {
	for _, c := range []struct{ key, value, want string }{
		{"droput", "0.1", `"dropout"`},
		{"layers", "2.6", "value is 3;"},
		{"layers", "0", "value is 1;"},
		{"dropout", "NaN", "from 0 to 0.9"},
		{"dropout", "0,5", "such as 0."},
		{"decoder", "Eisnr", "value is eisner;"},
	} {
		s := settings.Default()
		if err := s.Set(c.key, c.value); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s=%s: got %v, want it to mention %s", c.key, c.value, err, c.want)
		}
	}
}

func TestManualListsEveryKey(t *testing.T) {
	const path, marker = "../../docs/settings.md", "<!-- From here on: go test ./trainer/settings -update -->\n"
	manual := string(must(os.ReadFile(path)))
	introduction, _, _ := strings.Cut(manual, marker)
	want := introduction + marker + table("Both engines", "", "") +
		table("The neural engine", settings.EngineNeural, "paper") + table("The transition engine", settings.EngineTransition, "malt")
	if *update {
		must(0, os.WriteFile(path, []byte(want), 0o644))
	} else if manual != want {
		t.Error("docs/settings.md is stale: run go test ./trainer/settings -update")
	}
}

func table(title, engine, presetName string) string {
	var text strings.Builder
	row := func(cells ...string) {
		if presetName == "" {
			cells = append(cells[:3], cells[5])
		}
		text.WriteString("| " + strings.Join(cells, " | ") + " |\n")
	}
	text.WriteString("\n## " + title + "\n\n")
	row("key", "values", "default", "`--preset "+presetName+"`", "searched", "meaning")
	row("---", "---", "---", "---", "---", "---")
	preset, _ := settings.Preset(presetName)
	for _, k := range settings.Keys() {
		if k.Engine != engine {
			continue
		}
		values, searched, byDefault, inPreset := strings.Join(k.Choices, ", "), strings.Join(k.Tried, ", "), k.Default, k.Get(&preset)
		switch k.Kind {
		case settings.Whole, settings.Real:
			values, searched = fmt.Sprintf("%g to %g", k.Valid.Low, k.Valid.High), fmt.Sprintf("%g to %g", k.Search.Low, k.Search.High)
		case settings.Text:
			values = "text"
		}
		if searched = "`" + k.Phase + "`: " + searched; k.Phase == "" {
			searched = ""
		}
		row("`"+k.Name+"`", values, byDefault, inPreset, searched, strings.ReplaceAll(k.Help, "|", `\|`))
	}
	return text.String()
}
