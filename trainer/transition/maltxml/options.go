package maltxml

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/parsetune/parsetune/analysis/fault"
	"github.com/parsetune/parsetune/trainer/settings"
	"github.com/parsetune/parsetune/trainer/transition/system"
)

type optionFile struct {
	XMLName xml.Name `xml:"experiment"`
	Groups  []group  `xml:"optioncontainer>optiongroup"`
}

type group struct {
	Name    string   `xml:"groupname,attr"`
	Options []option `xml:"option"`
}

type option struct {
	Name  string `xml:"name,attr"`
	Value string `xml:"value,attr"`
}

// shared lists the options that are settings of ours. Those of one family lie in a group of their own.
var shared = []struct{ group, name, key string }{
	{"singlemalt", "parsing_algorithm", "algorithm"},
	{"graph", "root_label", "root_label"},
	{"pproj", "marking_strategy", "marking_strategy"},
	{"pproj", "covered_root", "covered_root"},
	{"nivre", "allow_root", "allow_root"},
	{"nivre", "allow_reduce", "allow_reduce"},
	{"nivre", "enforce_tree", "enforce_tree"},
	{"covington", "allow_root", "allow_root"},
	{"covington", "allow_shift", "allow_shift"},
}

// assumed lists the options of which the engine has only MaltParser's default.
var assumed = map[string]string{
	"singlemalt.null_value": "one", "pproj.lifting_order": "shortest",
	"guide.learner": "liblinear", "guide.decision_settings": "T.TRANS+A.DEPREL",
}

// plumbing lists the groups that concern MaltParser's files and logs, and not the model.
var plumbing = []string{"system", "config", "input", "output"}

func applies(groupName, algorithm string) bool {
	family := system.FamilyOf(algorithm)
	return (groupName != "nivre" || family == system.Nivre) && (groupName != "covington" || family == system.Covington)
}

// FormatOptions writes an option file with which MaltParser learns under t, whose root label must be a real one.
func FormatOptions(t settings.Transition, featurePath string, conllx bool) []byte {
	var file optionFile
	add := func(groupName, name, value string) {
		if len(file.Groups) == 0 || file.Groups[len(file.Groups)-1].Name != groupName {
			file.Groups = append(file.Groups, group{Name: groupName})
		}
		last := &file.Groups[len(file.Groups)-1]
		last.Options = append(last.Options, option{name, value})
	}
	dataFormat := "conllu"
	if conllx {
		dataFormat = "conllx"
	}
	add("config", "name", "parser")
	add("config", "flowchart", "learn")
	add("input", "format", dataFormat)
	for _, o := range shared {
		if key, _ := settings.Lookup(o.key); applies(o.group, t.Algorithm) {
			add(o.group, o.name, key.Get(&settings.Settings{Transition: t}))
		}
	}
	add("lib", "options", fmt.Sprintf("-s_4_-c_%g_-e_%g", t.Cost, t.Tolerance))
	add("guide", "learner", "liblinear")
	add("guide", "features", featurePath)
	return format(file)
}

// ReadOptions gives the settings that an option file states. A feature file that it names is sought beside it.
func ReadOptions(path string) ([]settings.Assignment, error) {
	var file optionFile
	if err := read(path, &file); err != nil {
		return nil, err
	}
	algorithm := system.NivreEager
	for _, g := range file.Groups {
		if at := slices.IndexFunc(g.Options, func(o option) bool { return o.Name == "parsing_algorithm" }); at >= 0 {
			algorithm = g.Options[at].Value
		}
	}
	var all []settings.Assignment
	for _, g := range file.Groups {
		if slices.Contains(plumbing, g.Name) || !applies(g.Name, algorithm) {
			continue
		}
		for _, o := range g.Options {
			stated, err := translate(g.Name, o, path)
			if err != nil {
				return nil, err
			}
			all = append(all, stated...)
		}
	}
	if err := new(settings.Default()).Apply(all); err != nil {
		return nil, fault.At(err, path, 0)
	}
	return all, nil
}

func translate(groupName string, o option, path string) ([]settings.Assignment, error) {
	for _, known := range shared {
		if known.group == groupName && known.name == o.Name {
			return []settings.Assignment{{Key: known.key, Value: o.Value}}, nil
		}
	}
	name := groupName + "." + o.Name
	switch {
	case o.Value == assumed[name], o.Value == "":
		return nil, nil
	case name == "guide.features":
		if !filepath.IsAbs(o.Value) {
			o.Value = filepath.Join(filepath.Dir(path), o.Value)
		}
		model, err := ReadFeatures(o.Value)
		return []settings.Assignment{{Key: "features", Value: model.String()}}, err
	case name == "lib.options":
		if stated, ok := learnerFlags(o.Value); ok {
			return stated, nil
		}
	}
	return nil, &fault.Error{File: path, Cause: fmt.Sprintf("parsetune has no counterpart of the option %q = %q", name, o.Value),
		Remedy: "use " + cmp.Or(assumed[name], "only the options in docs/maltoptimizer.md") + ", or remove the option"}
}

// learnerFlags reads LIBLINEAR's flags, which are written as in -s_4_-c_0.1.
func learnerFlags(text string) (stated []settings.Assignment, ok bool) {
	for pair := range slices.Chunk(strings.Fields(strings.ReplaceAll(text, "_", " ")), 2) {
		key := map[string]string{"-c": "cost", "-e": "tolerance"}[pair[0]]
		if key != "" && len(pair) == 2 {
			stated = append(stated, settings.Assignment{Key: key, Value: pair[1]})
		} else if !slices.Equal(pair, []string{"-s", "4"}) {
			return nil, false
		}
	}
	return stated, true
}
