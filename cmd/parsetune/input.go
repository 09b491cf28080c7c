package main

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/parsetune/parsetune/analysis"
	"github.com/parsetune/parsetune/analysis/conllu"
	"github.com/parsetune/parsetune/analysis/fault"
)

func addEncodingFlag(cmd *cobra.Command, o *conllu.Options) {
	cmd.Flags().StringVar(&o.Encoding, "encoding", "", "the input's encoding, such as latin1, if it is not UTF-8")
}

// addReadingFlags adds --encoding and --skip-invalid.
func addReadingFlags(cmd *cobra.Command, o *conllu.Options) {
	addEncodingFlag(cmd, o)
	cmd.Flags().BoolVar(&o.SkipInvalid, "skip-invalid", false, "leave out faulty sentences, and say how many")
}

// loadTreebank reads data to train or score on, and tells the user what was left out of it.
func loadTreebank(cmd *cobra.Command, paths []string, o conllu.Options) (*analysis.Treebank, error) {
	treebank, err := awaitReading(cmd, o, func(o conllu.Options) (*analysis.Treebank, error) { return analysis.Load(paths, o) })
	if err != nil {
		return nil, err
	}
	printNotes(cmd, treebank.Notes)
	return treebank, nil
}

// requireTags refuses a treebank that gives a model which reads tags nothing to read.
func requireTags(treebanks ...*analysis.Treebank) error {
	tagged := func(s conllu.Sentence) bool { return s.HasTags() }
	for _, treebank := range treebanks {
		if treebank != nil && !slices.ContainsFunc(treebank.Sentences, tagged) {
			return &fault.Error{
				File: treebank.Name(), Cause: "it has no tags, and the model is to read them",
				Remedy: "fill the UPOS or XPOS column, or use --tags predict",
			}
		}
	}
	return nil
}

func printNotes(cmd *cobra.Command, notes []string) {
	for _, note := range notes {
		fmt.Fprintln(cmd.ErrOrStderr(), "note:", printable(note))
	}
}
