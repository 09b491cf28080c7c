package main

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/parsetune/parsetune/analysis"
	"github.com/parsetune/parsetune/analysis/conllu"
	"github.com/parsetune/parsetune/trainer/settings"
)

func newAnalyzeCommand() *cobra.Command {
	var (
		reading conllu.Options
		devPath string
		asJSON  bool
	)
	cmd := &cobra.Command{
		Use:   "analyze TRAIN...",
		Short: "Check and describe a treebank, and recommend a plan",
		Long: `Check CoNLL-U or CoNLL-X files, or folders of them, and report every fault by file and line. If they are sound,
describe the treebank, warn of what would waste a night of tuning, and recommend how to validate and where to start.`,
		Example: `  parsetune analyze train.conllu
  parsetune analyze train.conllu.gz --dev dev.conllu.gz --json
  parsetune analyze old.conll --encoding latin1 --skip-invalid`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			found, err := awaitReading(cmd, reading, func(o conllu.Options) (*findings, error) { return analyze(args, devPath, o) })
			if err != nil {
				return err
			}
			printNotes(cmd, found.Notes)
			if asJSON {
				return printJSON(cmd.OutOrStdout(), found.inFull())
			}
			return found.print(cmd.OutOrStdout())
		},
	}
	addReadingFlags(cmd, &reading)
	addJSONFlag(cmd, &asJSON)
	cmd.Flags().StringVar(&devPath, "dev", "", "validation data, to check against the training data")
	return cmd
}

// findings is what analyze prints.
type findings struct {
	Files    []analysis.Source `json:"files"`
	DevFiles []analysis.Source `json:"dev_files,omitempty"`
	Format   string            `json:"format"`
	analysis.Profile
	Validation       analysis.Strategy `json:"validation"`
	ValidationReason string            `json:"validation_reason"`
	TooLittle        bool              `json:"too_little_data"`
	Start            []startingChoice  `json:"starting_settings"`
	Warnings         []string          `json:"warnings"`
	Notes            []string          `json:"notes"`

	sentences []conllu.Sentence
}

type startingChoice struct {
	Settings []string `json:"settings"` // each as key=value
	Reason   string   `json:"reason"`
}

// analyze describes a treebank even where it has no trees, and then warns of that. Without devPath, a folder's dev files serve.
func analyze(paths []string, devPath string, o conllu.Options) (*findings, error) {
	train, err := analysis.Read(paths, o)
	var devPaths []string
	if devPath != "" {
		devPaths = []string{devPath}
	} else if err == nil {
		devPaths = train.DevFiles
	}
	var dev *analysis.Treebank
	var devErr error
	if devPaths != nil {
		dev, devErr = analysis.Load(devPaths, o)
	}
	if err := errors.Join(err, devErr); err != nil {
		return nil, err
	}
	f := &findings{
		Files: train.Files, Format: "CoNLL-U", Profile: analysis.Describe(train.Sentences), Notes: append([]string{}, train.Notes...),
		sentences: train.Sentences,
	}
	if train.CoNLLX {
		f.Format = "CoNLL-X"
	}
	var devSentences []conllu.Sentence
	if dev != nil {
		note, err := analysis.CheckOverlap(train, dev)
		if err != nil {
			return nil, err
		}
		f.Notes = slices.DeleteFunc(slices.Concat(f.Notes, dev.Notes, []string{note}), func(note string) bool { return note == "" })
		f.DevFiles, devSentences = dev.Files, analysis.WithTrees(dev.Sentences)
	}
	validation := analysis.Recommend(f.Profile, conllu.CountWords(devSentences))
	f.Validation, f.ValidationReason, f.TooLittle = validation.Strategy, validation.Reason, validation.TooLittle
	f.Warnings = analysis.Warnings(f.Profile, train.Sentences, devSentences)
	_, reasons := settings.Start(f.Profile)
	for _, reason := range reasons {
		f.Start = append(f.Start, startingChoice{reason.Written(), reason.Why})
	}
	return f, nil
}

// fullFindings adds the figures that only --json gives.
type fullFindings struct {
	*findings
	analysis.HeapsVariants
	ArcPercent  float64 `json:"nonprojective_arcs_pct"`
	TreePercent float64 `json:"nonprojective_trees_pct"`
	Deprels     int     `json:"deprels"`
}

func (f *findings) inFull() fullFindings {
	return fullFindings{f, analysis.DescribeHeapsVariants(f.sentences), f.NonProjectiveArcPercent(), f.NonProjectiveTreePercent(), len(f.Labels)}
}
