package main

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/parsetune/parsetune/analysis"
)

func (f *findings) print(w io.Writer) error {
	out := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	f.printFiles(out)
	f.printProfile(out)
	if f.Trees > 0 {
		f.printPlan(out)
	}
	if len(f.Warnings) > 0 {
		fmt.Fprintf(out, "\nWarnings\n  %s\n", strings.Join(f.Warnings, "\n  "))
	}
	return out.Flush()
}

func (f *findings) printFiles(w io.Writer) {
	const maxListed = 10
	fmt.Fprintf(w, "Files (%s)\n", f.Format)
	for i, files := range [][]analysis.Source{f.Files, f.DevFiles} {
		role := []string{"train", "dev"}[i]
		for _, file := range files[:min(len(files), maxListed)] {
			fmt.Fprintf(w, "  %s\t%s\t%d sentences, %d words\n", role, file.Path, file.Sentences, file.Words)
		}
		if len(files) > maxListed {
			fmt.Fprintf(w, "  %s\tand %d more files\n", role, len(files)-maxListed)
		}
	}
}

func (f *findings) printProfile(w io.Writer) {
	fmt.Fprintf(w, "\nProfile\n")
	fmt.Fprintf(w, "  sentences\t%d, the longest of %d words\n", f.Sentences, f.LongestSentence)
	fmt.Fprintf(w, "  words\t%d, in %d distinct forms\n", f.Words, f.Types)
	fmt.Fprintf(w, "  multiword tokens\t%d\n  empty nodes\t%d\n", f.MultiwordTokens, f.EmptyNodes)
	fmt.Fprintf(w, "  non-projective arcs\t%d (%.2f%%)\n", f.NonProjectiveArcs, f.NonProjectiveArcPercent())
	fmt.Fprintf(w, "  non-projective trees\t%d (%.2f%%)\n", f.NonProjectiveTrees, f.NonProjectiveTreePercent())
	fmt.Fprintf(w, "  trees with several roots\t%d\n  covered roots\t%d\n", f.MultiRootTrees, f.CoveredRoots)
	fmt.Fprintf(w, "  labels\t%d\n  root labels\t%s\n", len(f.Labels), analysis.ListCounts(f.RootLabels))
	for i, column := range []analysis.Column{f.Lemma, f.UPOS, f.XPOS, f.Feats} {
		state := "empty"
		if column.Filled > 0 {
			state = fmt.Sprintf("filled for %d words, with %d values", column.Filled, column.Distinct)
		}
		fmt.Fprintf(w, "  %s\t%s\n", []string{"LEMMA", "UPOS", "XPOS", "FEATS"}[i], state)
	}
	fmt.Fprintf(w, "  tag columns equal\t%s\n", map[bool]string{true: "yes", false: "no"}[f.EqualTags])
	fmt.Fprintf(w, "  Heaps' w\t%.3f", f.HeapsW)
	if f.HeapsW5000 > 0 {
		fmt.Fprintf(w, ", or %.3f over 5,000 words", f.HeapsW5000)
	}
	fmt.Fprintln(w, " (the nearer to 1, the more often a word is new)")
}

func (f *findings) printPlan(w io.Writer) {
	strategy := map[analysis.Strategy]string{
		analysis.Dev: "the dev file", analysis.HoldOut: "an 80/20 split", analysis.CrossValidation: "5-fold cross-validation",
	}[f.Validation]
	if f.TooLittle {
		strategy = "none"
	}
	fmt.Fprintf(w, "\nValidation\n  %s\n    %s\n\nStarting settings\n", strategy, f.ValidationReason)
	for _, choice := range f.Start {
		fmt.Fprintf(w, "  %s\n    %s\n", strings.Join(choice.Settings, " "), choice.Reason)
	}
}
