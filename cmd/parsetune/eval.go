package main

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/parsetune/parsetune/analysis"
	"github.com/parsetune/parsetune/analysis/conllu"
	"github.com/parsetune/parsetune/analysis/fault"
	"github.com/parsetune/parsetune/analysis/score"
)

type evalFlags struct {
	reading conllu.Options
	scoring score.Options
	asJSON  bool
}

func newEvalCommand() *cobra.Command {
	var flags evalFlags
	cmd := &cobra.Command{
		Use:   "eval GOLD SYSTEM [SYSTEM2]",
		Short: "Score a parser's output, or compare two parsers",
		Long: `Score a parser's output with the thirteen metrics of the CoNLL 2018 shared task. The files may divide
their text into sentences and words differently. Given two outputs, say whether they differ significantly.
A SYSTEM of - is standard input.`,
		Example: `  parsetune eval test.conllu parsed.conllu
  parsetune parse study test.conllu --overwrite | parsetune eval test.conllu -
  parsetune eval test.conllu old.conllu new.conllu --metric uas --punctuation=false`,
		Args: cobra.RangeArgs(2, 3),
		RunE: func(cmd *cobra.Command, args []string) error { return runEval(cmd, args, flags) },
	}
	addEncodingFlag(cmd, &flags.reading)
	addJSONFlag(cmd, &flags.asJSON)
	cmd.Flags().StringVar(&flags.scoring.Metric, "metric", score.LAS, "what to compare two parsers on: las, uas, lcm or ucm (complete matches)")
	cmd.Flags().BoolVar(&flags.scoring.Punctuation, "punctuation", true, "score punctuation's attachment too")
	cmd.Flags().BoolVar(&flags.scoring.FullLabels, "full-labels", false, "tell nmod:poss from nmod (default: only for CoNLL-X)")
	return cmd
}

// evaluation is what eval prints. The first system's scores stand at the top level.
type evaluation struct {
	systemScores
	Scoring     score.Options `json:"scoring"`
	Second      *systemScores `json:"second,omitempty"`
	Difference  *score.Gain   `json:"difference,omitempty"` // second less first
	Significant *bool         `json:"significant,omitempty"`
}

type systemScores struct {
	Tokens, Sentences, Words, UPOS, XPOS, UFeats, AllTags, Lemmas, UAS, LAS, CLAS, MLAS, BLEX, UCM, LCM float64

	name    string
	metrics []score.Metric
	tallies []score.Tally
}

func runEval(cmd *cobra.Command, args []string, flags evalFlags) error {
	flags.scoring.Metric = strings.ToLower(flags.scoring.Metric)
	if err := flags.scoring.Check(); err != nil {
		return err
	}
	files, err := readEvalFiles(cmd, args, flags.reading)
	if err != nil {
		return err
	}
	if !cmd.Flags().Changed("full-labels") {
		flags.scoring.FullLabels = files[0].IsCoNLLX()
	}
	var systems []systemScores
	for _, file := range files[1:] {
		scores, err := scoreSystem(files[0], file, flags.scoring)
		if err != nil {
			return err
		}
		systems = append(systems, scores)
	}
	result := evaluation{systemScores: systems[0], Scoring: flags.scoring}
	if len(systems) == 2 {
		gain := score.CompareOutputs(systems[0].tallies, systems[1].tallies)
		result.Second, result.Difference, result.Significant = &systems[1], &gain, new(gain.Significant())
	}
	if flags.asJSON {
		return printJSON(cmd.OutOrStdout(), result)
	}
	return result.print(cmd.OutOrStdout())
}

func readEvalFiles(cmd *cobra.Command, paths []string, o conllu.Options) ([]*conllu.File, error) {
	files, err := awaitReading(cmd, o, func(o conllu.Options) ([]*conllu.File, error) { return readTogether(paths, cmd.InOrStdin(), o) })
	if err != nil {
		return nil, err
	}
	if err := analysis.CheckTrees(files[0].Path, files[0].Sentences); err != nil {
		return nil, err
	}
	for i, file := range files {
		if unfinished := len(file.Sentences) - len(analysis.WithTrees(file.Sentences)); unfinished > 0 {
			fate := []string{"are not scored for attachment", "count as wrong"}[min(i, 1)]
			printNotes(cmd, []string{fmt.Sprintf("%s: %d sentences have words with no HEAD, which %s", file.Path, unfinished, fate)})
		}
	}
	return files, nil
}

func readTogether(paths []string, stdin io.Reader, o conllu.Options) ([]*conllu.File, error) {
	if i := slices.Index(paths, "-"); i >= 0 && slices.Contains(paths[i+1:], "-") {
		return nil, &fault.Error{Cause: "standard input is named twice", Remedy: "give - for one file at most"}
	}
	files, errs := make([]*conllu.File, len(paths)), make([]error, len(paths))
	var readers sync.WaitGroup
	for i, path := range paths {
		readers.Go(func() {
			if path == "-" {
				files[i], errs[i] = conllu.Read(stdin, "standard input", o)
			} else {
				files[i], errs[i] = conllu.ReadFile(path, o)
			}
		})
	}
	readers.Wait()
	return files, errors.Join(errs...)
}

func scoreSystem(gold, system *conllu.File, o score.Options) (systemScores, error) {
	alignment, err := score.Align(gold, system)
	if err != nil {
		return systemScores{}, err
	}
	s := systemScores{name: system.Path, metrics: alignment.Metrics(o), tallies: alignment.Tallies(o)}
	for i, field := range []*float64{
		&s.Tokens, &s.Sentences, &s.Words, &s.UPOS, &s.XPOS, &s.UFeats, &s.AllTags, &s.Lemmas, &s.UAS, &s.LAS, &s.CLAS, &s.MLAS, &s.BLEX,
	} {
		*field = s.metrics[i].F1()
	}
	o.Metric = score.UCM
	s.UCM = score.Percent(alignment.Tallies(o))
	o.Metric = score.LCM
	s.LCM = score.Percent(alignment.Tallies(o))
	return s, nil
}

func (e *evaluation) print(w io.Writer) error {
	var out strings.Builder
	if e.Second == nil {
		e.printOne(&out)
	} else {
		e.printTwo(&out)
	}
	labels, words := "labels without their subtypes", "punctuation included"
	if e.Scoring.FullLabels {
		labels = "full labels"
	}
	if !e.Scoring.Punctuation {
		words = "punctuation left out"
	}
	fmt.Fprintf(&out, "Scored on %s, %s. UCM and LCM count whole sentences.\n", labels, words)
	_, err := io.WriteString(w, out.String())
	return err
}

func (e *evaluation) printOne(w io.Writer) {
	fmt.Fprintf(w, "%-10s %9s %9s %9s\n", "Metric", "Precision", "Recall", "F1")
	for _, m := range e.metrics {
		fmt.Fprintf(w, "%-10s %9.2f %9.2f %9.2f\n", m.Name, m.Precision(), m.Recall(), m.F1())
	}
	fmt.Fprintf(w, "%-10s %29.2f\n%-10s %29.2f\n\n", "UCM", e.UCM, "LCM", e.LCM)
}

func (e *evaluation) printTwo(w io.Writer) {
	fmt.Fprintf(w, "A: %s\nB: %s\n\n%-10s %9s %9s %9s\n", e.name, e.Second.name, "F1", "A", "B", "B - A")
	row := func(name string, a, b float64) { fmt.Fprintf(w, "%-10s %9.2f %9.2f %+9.2f\n", name, a, b, b-a) }
	for i, m := range e.metrics {
		row(m.Name, m.F1(), e.Second.metrics[i].F1())
	}
	row("UCM", e.UCM, e.Second.UCM)
	row("LCM", e.LCM, e.Second.LCM)
	gain, verdict := e.Difference, "The difference is not significant"
	if gain.Reliable() {
		verdict = "B is significantly better"
	} else if gain.Significant() {
		verdict = "A is significantly better"
	}
	fmt.Fprintf(w, "\n%s: %s %+.2f, 95%% interval %+.2f to %+.2f, p = %.3f (paired bootstrap over sentences).\n",
		verdict, strings.ToUpper(e.Scoring.Metric), gain.Points, gain.Low, gain.High, gain.P)
}
