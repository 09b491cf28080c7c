package main

import (
	"path/filepath"
	"strings"

	"github.com/parsetune/parsetune/study/options"
	"github.com/parsetune/parsetune/trainer/settings"
	"github.com/parsetune/parsetune/trainer/transition/maltxml"
)

var transitionOnly = options.Values{{Key: "engine", Value: settings.EngineTransition}}

// readOptionFile reads one of ours or, if it is named .xml, one of MaltParser's, whose gaps have MaltParser's defaults.
func readOptionFile(path string) (options.File, error) {
	if !strings.EqualFold(filepath.Ext(path), ".xml") {
		return options.Read(path)
	}
	stated, err := maltxml.ReadOptions(path)
	return options.File{Chosen: new(settings.MaltPreset()).Assignments(), Fixed: transitionOnly.With(stated)}, err
}

// readFeatureFile gives the settings that MaltParser's feature file stands for.
func readFeatureFile(path string) (options.Values, error) {
	model, err := maltxml.ReadFeatures(path)
	return transitionOnly.With(options.Values{{Key: "features", Value: model.String()}}), err
}
