package main

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/parsetune/parsetune/analysis"
	"github.com/parsetune/parsetune/analysis/conllu"
	"github.com/parsetune/parsetune/study"
	"github.com/parsetune/parsetune/trainer/vectors"
)

// frequentVectors is how many rows of a vector file are kept for words outside the treebanks.
const frequentVectors = 50_000

// corpusFlags name the data that tune and train read beside TRAIN.
type corpusFlags struct {
	dev, test, vectors string
	related            []string
	reading            conllu.Options
}

func (f *corpusFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.dev, "dev", "", "a `file` of validation data, which is not trained on")
	flags.StringVar(&f.test, "test", "", "a `file` of data that is only ever reported on")
	flags.StringVar(&f.vectors, "vectors", "", "a `file` of word vectors: word2vec, GloVe or fastText")
	flags.StringArrayVar(&f.related, "related", nil, "a `treebank` of a related language (repeatable)")
	addReadingFlags(cmd, &f.reading)
}

// read reports the faults of all the files together. A folder's dev and test files serve where no flag names others.
func (f *corpusFlags) read(cmd *cobra.Command, train []string) (data study.Data, err error) {
	var faults []error
	load := func(paths ...string) *analysis.Treebank {
		if len(paths) == 0 {
			return nil
		}
		treebank, err := loadTreebank(cmd, paths, f.reading)
		faults = append(faults, err)
		return treebank
	}
	var dev, test []string
	if data.Train = load(train...); data.Train != nil {
		dev, test = data.Train.DevFiles, data.Train.TestFiles
	}
	if f.dev != "" {
		dev = []string{f.dev}
	}
	if f.test != "" {
		test = []string{f.test}
	}
	data.Dev, data.Test = load(dev...), load(test...)
	for _, path := range f.related {
		data.Related = append(data.Related, load(path))
	}
	if err := errors.Join(faults...); err != nil {
		return data, err
	}
	if err := checkOverlaps(cmd, data); err != nil {
		return data, err
	}
	if f.vectors != "" {
		data.VectorsPath = f.vectors
		data.Vectors, err = readVectors(cmd, f.vectors, data)
	}
	return data, err
}

// checkOverlaps holds each pair to it in which the first may choose or teach what the second scores.
func checkOverlaps(cmd *cobra.Command, data study.Data) error {
	pairs := [][2]*analysis.Treebank{{data.Train, data.Dev}, {data.Train, data.Test}, {data.Dev, data.Test}}
	for _, related := range data.Related {
		pairs = append(pairs, [][2]*analysis.Treebank{{related, data.Train}, {related, data.Dev}, {related, data.Test}}...)
	}
	for _, pair := range pairs {
		if pair[0] == nil || pair[1] == nil {
			continue
		}
		note, err := analysis.CheckOverlap(pair[0], pair[1])
		if err != nil {
			return err
		}
		if note != "" {
			printNotes(cmd, []string{note})
		}
	}
	return nil
}

// readVectors never looks at the test data, which would then have chosen some of the model's words.
func readVectors(cmd *cobra.Command, path string, data study.Data) (*vectors.Table, error) {
	var texts [][]conllu.Sentence
	for _, treebank := range slices.Concat(data.Related, []*analysis.Treebank{data.Train, data.Dev}) {
		if treebank != nil {
			texts = append(texts, treebank.Sentences)
		}
	}
	file, err := conllu.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	progress := func() string {
		offset, _ := file.Seek(0, io.SeekCurrent) // a pipe has none
		return fmt.Sprintf("reading the vectors: %d MB", offset/1e6)
	}
	table, err := await(cmd, progress, func() (*vectors.Table, error) {
		return vectors.Read(cmd.Context(), file, path, frequentVectors, texts...)
	})
	if err == nil && data.Train != nil {
		printNotes(cmd, []string{path + ": " + table.Coverage(data.Train.Sentences).String()})
	}
	return table, err
}
