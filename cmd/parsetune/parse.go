package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/parsetune/parsetune/analysis/conllu"
	"github.com/parsetune/parsetune/trainer"
	"github.com/parsetune/parsetune/trainer/settings"
	"github.com/parsetune/parsetune/trainer/tensor"
	"github.com/parsetune/parsetune/trainer/tensor/devices"
	"github.com/parsetune/parsetune/trainer/tokenize"
)

type parseCommand struct {
	reading                    conllu.Options
	options                    trainer.ParseOptions
	device                     *devices.Request
	out                        string
	text, lines, single, quiet bool

	words, droppedDeps, droppedNodes int
}

func newParseCommand() *cobra.Command {
	var p parseCommand
	cmd := &cobra.Command{
		Use:   "parse MODEL [FILE]",
		Short: "Parse sentences with a model or a study's best parser",
		Long: `Read CoNLL-U or CoNLL-X from FILE or standard input, and write it with a head and a label for each word.
Empty tags, features and lemmas are filled; comments, multiword tokens and MISC are kept.`,
		Example: `  parsetune parse my-study new.conllu > parsed.conllu
  parsetune parse my.model --text story.txt --out story.conllu
  parsetune parse my.model new.conllu --confidence`,
		Args: cobra.RangeArgs(1, 2),
		RunE: p.run,
	}
	flags := cmd.Flags()
	flags.StringVar(&p.out, "out", "", "write to this new `file`, and not to standard output")
	flags.BoolVar(&p.text, "text", false, "the input is running text")
	flags.BoolVar(&p.lines, "lines", false, "the input is text with one sentence a line")
	flags.BoolVar(&p.options.Overwrite, "overwrite", false, "replace the input's tags, features and lemmas too")
	flags.BoolVar(&p.options.Confidence, "confidence", false, "put the probability of each word's head in MISC")
	flags.BoolVar(&p.single, "single", false, "use only the first parser of an ensemble, which is faster")
	flags.BoolVar(&p.quiet, "quiet", false, "show no progress or notes")
	addEncodingFlag(cmd, &p.reading)
	p.device = addDeviceFlags(cmd)
	return cmd
}

func (p *parseCommand) run(cmd *cobra.Command, args []string) error {
	if p.quiet {
		cmd.SetErr(io.Discard)
	}
	_, model, err := loadModel(args[0])
	if err != nil {
		return err
	}
	if p.single {
		model = model.Single()
	}
	if model.Settings().Engine == settings.EngineNeural {
		keepHeapTight()
	}
	input, name := os.Stdin, "standard input"
	if len(args) == 2 && args[1] != "-" {
		if input, err = conllu.Open(args[1]); err != nil {
			return err
		}
		defer input.Close()
		name = args[1]
	}
	if (p.text || p.lines) && model.Info.GuessedSpacing {
		printNotes(cmd, []string{guessedSpacing})
	}
	stream := trainer.Stream{Name: name, Options: p.options}
	if stream.Next, err = p.source(model, input, name); err != nil {
		return err
	}
	if stream.Devices, err = p.lanes(); err != nil {
		return err
	}
	parseInto := func(output *os.File) error { return p.parse(cmd, model, stream, output) }
	if p.out != "" {
		return writeNew(p.out, parseInto)
	}
	return parseInto(os.Stdout)
}

func (p *parseCommand) source(model *trainer.Model, input *os.File, name string) (next func() (conllu.Sentence, error), err error) {
	if p.text || p.lines {
		reader, err := model.Segment(input, name, tokenize.Options{Encoding: p.reading.Encoding, SentenceALine: p.lines})
		return reader.Next, err
	}
	reader, err := conllu.NewReader(input, name, p.reading)
	return func() (conllu.Sentence, error) {
		s, err := reader.Next()
		// A pipe may never end, so only a file's other faults are looked for.
		if err != nil && !errors.Is(err, io.EOF) && isRegular(input) {
			err = cmp.Or(reader.AllFaults(), err)
		}
		return s, err
	}, err
}

func isRegular(file *os.File) bool {
	stat, err := file.Stat()
	return err == nil && stat.Mode().IsRegular()
}

// lanes gives each thread a parser of its own: whole sentences divide better than single products do.
func (p *parseCommand) lanes() (lanes []func() (tensor.Device, error), err error) {
	requests, err := devices.Plan(*p.device)
	if err != nil {
		return nil, err
	}
	request, count := requests[0], cmp.Or(p.device.Threads, runtime.GOMAXPROCS(0))
	if request.Threads = 1; request.Kind == devices.CUDA {
		count = min(count, 4)
	}
	for range count {
		lanes = append(lanes, func() (tensor.Device, error) { return devices.Open(request) })
	}
	return lanes, nil
}

func (p *parseCommand) parse(cmd *cobra.Command, model *trainer.Model, stream trainer.Stream, output *os.File) error {
	display, writer := newDisplay(cmd.ErrOrStderr()), conllu.NewWriter(output)
	stream.Deliver = func(sentences []conllu.Sentence) error {
		for i := range sentences {
			deps, nodes := sentences[i].DropEnhanced()
			p.words, p.droppedDeps, p.droppedNodes = p.words+len(sentences[i].Words), p.droppedDeps+deps, p.droppedNodes+nodes
			if err := writer.Write(&sentences[i]); err != nil {
				return err
			}
		}
		if isRegular(output) { // on a terminal, progress would be mixed with the result
			display.show(func() string { return fmt.Sprintf("%d words parsed", p.words) })
		}
		return writer.Flush()
	}
	err := model.ParseStream(cmd.Context(), stream)
	display.close()
	if p.droppedDeps+p.droppedNodes > 0 {
		printNotes(cmd, []string{fmt.Sprintf("dropped the DEPS of %d words and %d empty nodes: the enhanced graph would not fit the new trees",
			p.droppedDeps, p.droppedNodes)})
	}
	return err
}
