package main

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/parsetune/parsetune/analysis"
	"github.com/parsetune/parsetune/analysis/fault"
	"github.com/parsetune/parsetune/analysis/score"
	"github.com/parsetune/parsetune/study/options"
	"github.com/parsetune/parsetune/trainer/settings"
)

// settingsFlags are the flags that choose settings, on tune, train and bench.
type settingsFlags struct {
	file, preset, features string
	sets                   []string
	cmd                    *cobra.Command
}

// keyFlags are the settings that have a flag of their own.
var keyFlags = []struct{ name, byDefault, help string }{
	{"engine", options.EngineAuto, "the kind of parser: auto, neural or transition"},
	{"tags", settings.TagsPredict, "predict: read word forms only; given: read the input's tags, lemmas and features"},
	{"metric", score.LAS, "what to optimise and report: las, uas, lcm or ucm (complete matches)"},
}

var presetNames = []string{"paper", "malt"}

func (f *settingsFlags) register(cmd *cobra.Command) {
	f.cmd = cmd
	flags := cmd.Flags()
	flags.StringVar(&f.file, "options", "", "read settings from this option `file`, ours or MaltParser's")
	flags.StringVar(&f.features, "features", "", "use the transition engine with the features in this MaltParser XML `file`")
	flags.StringVar(&f.preset, "preset", "", "start from the Stanford paper's settings or MaltParser's: `paper|malt`")
	flags.StringArrayVar(&f.sets, "set", nil, "one setting, as `key=value` (repeatable)")
	for _, flag := range keyFlags {
		flags.String(flag.name, flag.byDefault, flag.help)
	}
	flags.Bool("punctuation", true, "score punctuation's attachment too")
}

// read gives the option file, if any, with variables and flags layered over its fixed values.
// Settings are then: the analysis's or the preset's, overridden by Chosen, overridden by Fixed.
func (f *settingsFlags) read() (file options.File, err error) {
	if f.preset != "" && !slices.Contains(presetNames, f.preset) {
		return file, &fault.Error{
			Cause:  fmt.Sprintf("there is no preset %q", f.preset),
			Remedy: "the nearest one is " + settings.Nearest(f.preset, presetNames),
		}
	}
	if f.file != "" {
		if file, err = readOptionFile(f.file); err != nil {
			return file, err
		}
	}
	if f.features != "" {
		features, err := readFeatureFile(f.features)
		if err != nil {
			return file, err
		}
		file.Fixed = file.Fixed.With(features)
	}
	file.Fixed, err = options.Layer(file.Fixed, f.assignments())
	return file, err
}

func (f *settingsFlags) assignments() []string {
	all := slices.Clone(f.sets)
	for _, key := range settings.Keys() {
		if flag := f.cmd.Flags().Lookup(key.Name); key.Engine == "" && flag != nil && flag.Changed {
			all = append(all, key.Name+"="+flag.Value.String())
		}
	}
	return all
}

// resolve gives the settings of one training.
func (f *settingsFlags) resolve(file options.File, profile analysis.Profile) (start settings.Settings, err error) {
	if f.preset == "" {
		start, _ = settings.Start(profile)
	} else if start, err = settings.Preset(f.preset); err != nil {
		return start, err
	}
	return file.Over(start)
}
