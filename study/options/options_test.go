package options

import (
	"reflect"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/parsetune/parsetune/analysis/fault"
	"github.com/parsetune/parsetune/trainer/settings"
)

func TestWhatIsWrittenReadsBack(t *testing.T) {
	defaults := settings.Default()
	want := File{
		Chosen: defaults.Assignments(),
		Fixed:  Values{{Key: "dropout", Value: "0.5"}},
		Search: []Range{{"hidden", []string{"64", "128"}}, {"decoder", []string{"mst", "eisner"}}},
		Steps:  120, Seed: new(uint64(1) << 63),
	}
	got, err := Parse(want.Format("A heading."), "options.yaml")
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Fatalf("got %+v, %v\nwant %+v", got, err, want)
	}
}

func TestAnyTextSurvivesAsAValue(t *testing.T) {
	for _, text := range []string{"", "null", "a: b # c", "x\nfixed:\n  y", "one\ntwo", "one\n", "\x1b[2J", "根", `"\`, "-", "*a"} {
		var file map[string]map[string]yaml.Node
		if err := yaml.Unmarshal([]byte("s:\n  k: "+scalar(text)+"\n"), &file); err != nil || file["s"]["k"].Value != text {
			t.Errorf("%q came back as %q, %v", text, file["s"]["k"].Value, err)
		}
	}
}

func TestFaultsNameTheLineAndTheRemedy(t *testing.T) {
	for text, want := range map[string][]string{
		"fixed:\n  droput: 0.5\n  layers: 99":   {`o.yaml:2: there is no setting "droput"`, `"dropout"`, "o.yaml:3: layers", "value is 8"},
		"decoder: eisnr":                        {"o.yaml:1:", "nearest valid value is eisner"},
		"fixd:\n  layers: 2":                    {`no section "fixd"`, `"fixed"`},
		"layers: 2\nlayers: 3":                  {"o.yaml:2:", "also on line 1"},
		"fixed:\n  layers: [1, 2]":              {"takes one value"},
		"fixed:\n  layers:2":                    {"o.yaml:2:", "colon and a space"},
		"search:\n  layers: 2":                  {"needs a range"},
		"search:\n  layers: [3, 2]":             {"write [2, 3]"},
		"search:\n  dropout: [0, 2]":            {"nearest valid value is 0.9"},
		"search:\n  tags: [given, predict]":     {"not searched"},
		"repeat:\n  steps: -1":                  {"steps cannot be"},
		"fixed:\n  layers: 2\n\thidden: 3\n  x": {"o.yaml:2: found a tab"},
	} {
		_, err := Parse([]byte(text), "o.yaml")
		for _, part := range want {
			if !fault.Is(err) || !strings.Contains(err.Error(), part) {
				t.Errorf("%q gave %v, which lacks %q", text, err, part)
			}
		}
	}
}

func TestFlagsBeatVariablesWhichBeatTheFile(t *testing.T) {
	t.Setenv("PARSETUNE_HIDDEN", "20")
	t.Setenv("PARSETUNE_DROPOUT", "0.2")
	file, _ := Parse([]byte("engine: neural\nlayers: 1\nhidden: 10\ndropout: 0.1"), "o.yaml")
	got, err := Layer(file.Fixed, []string{"dropout=0.3", "engine=auto"})
	want := Values{{Key: "layers", Value: "1"}, {Key: "hidden", Value: "20"}, {Key: "dropout", Value: "0.3"}}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Fatalf("got %v, %v", got, err)
	}
	t.Setenv("PARSETUNE_HIDDEN", "wide")
	if _, err := Layer(nil, nil); err == nil || !strings.HasPrefix(err.Error(), "PARSETUNE_HIDDEN: ") {
		t.Fatalf("got %v", err)
	}
}
