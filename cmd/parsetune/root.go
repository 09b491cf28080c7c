package main

import "github.com/spf13/cobra"

// newRootCommand also returns whether a command has begun its work: any error before that is one of usage.
func newRootCommand() (root *cobra.Command, started *bool) {
	started = new(bool)
	root = &cobra.Command{
		Use:           "parsetune",
		Short:         "Turn a treebank into a tuned dependency parser",
		Version:       version(),
		Example:       "  parsetune tune --demo\n  parsetune tune my-treebank.conllu --out my-study\n  parsetune parse my-study --text story.txt",
		SilenceUsage:  true,
		SilenceErrors: true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			if err := cmd.ValidateRequiredFlags(); err != nil {
				return err
			}
			if err := cmd.ValidateFlagGroups(); err != nil {
				return err
			}
			*started = true
			return nil
		},
	}
	root.AddCommand(newDoctorCommand(), newReportCommand())
	root.AddCommand(newTuneCommand(), newStatusCommand(), newWorkerCommand())
	root.AddCommand(newTrainCommand(), newParseCommand(), newInfoCommand(), newBenchCommand())
	root.AddCommand(newAnalyzeCommand(), newEvalCommand())
	return root, started
}
