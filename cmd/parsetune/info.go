package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/parsetune/parsetune/analysis/fault"
	"github.com/parsetune/parsetune/study/summary"
	"github.com/parsetune/parsetune/trainer"
)

func newInfoCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "info MODEL",
		Short:   "Describe a model: the input that it needs, its scores, size and settings",
		Example: "  parsetune info my.model\n  parsetune info my-study --json",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			path, model, err := loadModel(args[0])
			if err != nil {
				return err
			}
			if err := printModel(cmd.OutOrStdout(), path, model, asJSON); err != nil || asJSON {
				return err
			}
			fmt.Fprintln(cmd.OutOrStdout(), "Settings:")
			for _, a := range model.Info.Settings {
				fmt.Fprintf(cmd.OutOrStdout(), "  %s: %s\n", a.Key, printable(a.Value))
			}
			return nil
		},
	}
	addJSONFlag(cmd, &asJSON)
	return cmd
}

// loadModel takes a model file or a study's folder.
func loadModel(path string) (file string, model *trainer.Model, err error) {
	if stat, err := os.Stat(path); err == nil && stat.IsDir() {
		folder := path
		path = filepath.Join(folder, summary.ModelFile)
		if _, err := os.Stat(path); err != nil {
			return "", nil, &fault.Error{
				File: folder, Cause: "this folder holds no " + summary.ModelFile,
				Remedy: "name a model file, or a study that has finished its first training",
			}
		}
	}
	model, err = trainer.Load(path)
	return path, model, err
}

const guessedSpacing = "the treebank has no \"# text\" or SpaceAfter, so the tokeniser assumes the usual spacing of punctuation"

type modelDescription struct {
	Model     string `json:"model"`
	Bytes     int64  `json:"bytes"`
	Engine    string `json:"engine"`
	NeedsTags bool   `json:"needs_tags"`
	ReadsText bool   `json:"reads_text"`
	trainer.Info
}

func printModel(w io.Writer, path string, model *trainer.Model, asJSON bool) error {
	stat, err := os.Stat(path)
	if err != nil {
		return err
	}
	d := modelDescription{path, stat.Size(), model.Settings().Engine, model.NeedsTags(), model.ReadsText(), model.Info}
	if asJSON {
		return printJSON(w, d)
	}
	var text strings.Builder
	kind, input := "one "+d.Engine+" parser", "word forms in CoNLL-U or CoNLL-X"
	if d.Members > 1 {
		kind = fmt.Sprintf("%d %s parsers that vote", d.Members, d.Engine)
	}
	if d.NeedsTags {
		input = "tagged words in CoNLL-U or CoNLL-X"
	} else if d.ReadsText {
		input += ", or running text with --text"
	}
	fmt.Fprintf(&text, "Model:    %s (%.1f MB), %s\nInput:    %s\n", path, float64(d.Bytes)/1e6, kind, input)
	if d.GuessedSpacing {
		fmt.Fprintf(&text, "          Note: %s.\n", guessedSpacing)
	}
	fmt.Fprintf(&text, "Training: %d sentences, %d words, seed %d", d.TrainSentences, d.TrainWords, d.Seed)
	if d.Steps > 0 {
		fmt.Fprintf(&text, ", %d steps", d.Steps)
	}
	text.WriteString("\n")
	for _, s := range d.Scores {
		fmt.Fprintf(&text, "Score:    %s %s %.2f\n", s.Data, s.Metric, s.Value)
	}
	_, err = io.WriteString(w, printable(text.String()))
	return err
}
