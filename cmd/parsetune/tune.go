package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/parsetune/parsetune/analysis"
	"github.com/parsetune/parsetune/analysis/conllu"
	"github.com/parsetune/parsetune/analysis/fault"
	"github.com/parsetune/parsetune/analysis/sample"
	"github.com/parsetune/parsetune/study"
	"github.com/parsetune/parsetune/study/options"
	"github.com/parsetune/parsetune/study/worker"
	"github.com/parsetune/parsetune/trainer/settings"
	"github.com/parsetune/parsetune/trainer/tensor/devices"
)

const (
	demoBudget = time.Minute
	demoFolder = "demo-study"
)

type tuneCommand struct {
	config   study.Config
	corpus   corpusFlags
	settings settingsFlags
	device   *devices.Request
	parallel int
	slurm    int
	seed     uint64
	from     string

	demo, quiet, asJSON bool
}

func newTuneCommand() *cobra.Command {
	var t tuneCommand
	cmd := &cobra.Command{
		Use:   "tune TRAIN...",
		Short: "Find the best parser for a treebank, within a budget of time",
		Long: `Search for the settings that suit a treebank, phase by phase, train the final parser, and say what each phase gained.
TRAIN is files or folders. Stop it at any time: the same command resumes it, and a larger --budget continues a finished study.`,
		Example: `  parsetune tune --demo
  parsetune tune my-treebank.conllu
  parsetune tune train.conllu --dev dev.conllu --test test.conllu --out my-study --budget 2h
  parsetune tune train.conllu --out my-study --stop-after architecture
  parsetune tune grown.conllu --from my-study --out next-study
  parsetune tune train.conllu --slurm 8 -- --partition=gpu --gpus=1 --cpus-per-task=8 --time=8:00:00`,
		Args: func(cmd *cobra.Command, args []string) error {
			if args, _ = splitSrunOptions(cmd, args); t.demo == (len(args) > 0) {
				return fmt.Errorf("%s takes either a treebank or --demo", cmd.CommandPath())
			}
			return nil
		},
		RunE: t.run,
	}
	c, flags := &t.config, cmd.Flags()
	flags.StringVar(&c.Dir, "out", "", "the study's `folder`: new, empty, or a study to resume (default: named after TRAIN)")
	flags.DurationVar(&c.Budget, "budget", 0, "the most `time` that the whole study may take, such as 90m (default 8h)")
	flags.StringVar(&c.Validation, "validation", "", "how to compare trials: `auto|dev|split|cv` (default auto)")
	flags.StringVar(&c.StopAfter, "stop-after", "", "stop after this `phase`, so that you can edit options.yaml")
	flags.IntVar(&c.Seeds, "seeds", 0, "confirm each phase's winner with `N` seeds (default: as the budget allows)")
	flags.IntVar(&c.Trials, "trials", 0, "run at most `N` trials in each searching phase")
	flags.BoolVar(&c.Single, "single", false, "deliver one model, which parses faster, and never an ensemble")
	flags.StringVar(&t.from, "from", "", "start from the winner of the study in this `folder`")
	flags.Uint64Var(&t.seed, "seed", 1, "the seed of every random choice")
	flags.IntVar(&t.parallel, "parallel", 0, "run `N` trials at once (default: to fit the machine)")
	flags.IntVar(&t.slurm, "slurm", 0, "run trials on `N` Slurm tasks; options for srun follow --")
	flags.BoolVar(&t.demo, "demo", false, "run a one-minute study of a small synthetic treebank")
	flags.BoolVar(&t.quiet, "quiet", false, "show no plan or progress")
	t.corpus.register(cmd)
	t.settings.register(cmd)
	t.device = addDeviceFlags(cmd)
	addJSONFlag(cmd, &t.asJSON)
	cmd.MarkFlagsMutuallyExclusive("from", "preset")
	for _, name := range []string{"dev", "test", "related", "vectors"} {
		cmd.MarkFlagsMutuallyExclusive("demo", name)
	}
	return cmd
}

func (t *tuneCommand) run(cmd *cobra.Command, args []string) error {
	signal.Ignore(syscall.SIGHUP, syscall.SIGPIPE) // a closed terminal does not end the study
	if t.quiet {
		cmd.SetErr(io.Discard)
	}
	display := newDisplay(cmd.ErrOrStderr())
	c := &t.config
	c.Started, c.Command, c.Say, c.Watch = time.Now(), append([]string{"parsetune"}, os.Args[1:]...), display.say, display.watch
	if cmd.Flags().Changed("seed") {
		c.Seed = &t.seed
	}
	if err := cmp.Or(requirePositive(cmd, "budget", c.Budget), t.checkNumbers(cmd), t.readOptions()); err != nil {
		return err
	}
	t.device.Notify = func(message string) { fmt.Fprintln(os.Stderr, message) } // worth hearing even under --quiet
	args, srunOptions := splitSrunOptions(cmd, args)
	launchers, err := t.launchers(srunOptions)
	if err != nil {
		return err
	}
	c.Workers = func(data *worker.Data) study.Pool { return worker.NewPool(launchers, data) }
	if err := t.readData(cmd, args); err != nil {
		return err
	}

	status, err := study.Run(cmd.Context(), *c)
	display.close()
	if err == nil || status.State != "" && cmd.Context().Err() != nil {
		display.say("")
		return cmp.Or(printStatus(cmd.OutOrStdout(), c.Dir, status, t.asJSON), err)
	}
	return err
}

func (t *tuneCommand) launchers(srunOptions []string) ([]worker.Launcher, error) {
	if t.slurm > 0 {
		return slurmLaunchers(*t.device, t.parallel, t.slurm, srunOptions, t.config.Say)
	}
	return localLaunchers(*t.device, t.parallel)
}

func (t *tuneCommand) checkNumbers(cmd *cobra.Command) error {
	for _, flag := range []struct {
		name        string
		value, most int
	}{{"seeds", t.config.Seeds, 100}, {"trials", t.config.Trials, 100_000}, {"parallel", t.parallel, 1024}, {"slurm", t.slurm, 1024}} {
		if cmd.Flags().Changed(flag.name) && (flag.value < 1 || flag.value > flag.most) {
			return &fault.Error{Cause: fmt.Sprintf("--%s cannot be %d", flag.name, flag.value), Remedy: fmt.Sprintf("use 1 to %d", flag.most)}
		}
	}
	return nil
}

// readOptions takes a preset or an earlier study as where the search starts: only the user's own values are pinned.
func (t *tuneCommand) readOptions() error {
	file, err := t.settings.read()
	if err != nil {
		return err
	}
	if t.from != "" {
		old, err := study.Winner(t.from)
		if err != nil {
			return err
		}
		file.Chosen = old.With(file.Chosen)
	}
	if t.settings.preset != "" {
		preset, err := settings.Preset(t.settings.preset)
		if err != nil {
			return err
		}
		values := options.Values(preset.Assignments())
		file.Chosen, file.Fixed = values.With(file.Chosen), values.Only("engine").With(file.Fixed)
	}
	t.config.Options = file
	return nil
}

func (t *tuneCommand) readData(cmd *cobra.Command, args []string) (err error) {
	c := &t.config
	if !t.demo {
		c.Dir = cmp.Or(c.Dir, folderFor(args[0]))
		c.Data, err = t.corpus.read(cmd, args)
		if tags, _ := c.Options.Chosen.With(c.Options.Fixed).Get("tags"); err == nil && tags == settings.TagsGiven {
			return requireTags(c.Data.Train, c.Data.Dev, c.Data.Test)
		}
		return err
	}
	treebank := func(sentences []conllu.Sentence) *analysis.Treebank {
		source := analysis.Source{Path: "(synthetic sample)", Sentences: len(sentences), Words: conllu.CountWords(sentences)}
		return &analysis.Treebank{Sentences: sentences, Files: []analysis.Source{source}}
	}
	c.Dir = cmp.Or(c.Dir, demoFolder)
	if _, err := study.Status(c.Dir); err != nil { // a resumed study keeps its budget
		c.Budget = cmp.Or(c.Budget, demoBudget)
	}
	c.Data = study.Data{Train: treebank(sample.Train()), Dev: treebank(sample.Dev()), Test: treebank(sample.Test())}
	return nil
}

// folderFor names a study after its treebank: hu/train.conllu.gz gives hu-study.
func folderFor(path string) string {
	path, _ = filepath.Abs(path)
	name, _, _ := strings.Cut(filepath.Base(path), ".")
	if name == "train" {
		name = filepath.Base(filepath.Dir(path))
	}
	return cmp.Or(strings.Trim(name, `-/\`), "parsetune") + "-study"
}
