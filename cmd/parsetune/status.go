package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/parsetune/parsetune/study"
	"github.com/parsetune/parsetune/study/summary"
)

func newStatusCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "status DIR",
		Short: "Show a study's phases, trials and time left",
		Long:  "Show where a study stands. It is safe while the study runs, and works from another host that sees the folder.",
		Example: `  parsetune status my-study
  parsetune status my-study --json`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			status, err := study.Status(args[0])
			if err != nil {
				return err
			}
			return printStatus(cmd.OutOrStdout(), args[0], status, asJSON)
		},
	}
	addJSONFlag(cmd, &asJSON)
	return cmd
}

func printStatus(w io.Writer, dir string, status summary.Status, asJSON bool) error {
	if asJSON {
		return printJSON(w, status)
	}
	lines := gainsTable(status)
	spent := fmt.Sprintf("%s of %s", summary.Seconds(status.SpentSeconds), summary.Seconds(status.BudgetSeconds))
	switch status.State {
	case summary.Running:
		lines = append(lines, fmt.Sprintf("The study is running, and has used %s.", spent))
		lines = append(lines, activityLines(status)...)
	case summary.Stopped:
		lines = append(lines, fmt.Sprintf("The study stopped after %s: %s.", spent, status.Reason),
			"Edit its options.yaml if you wish. The same tune command resumes it.")
	case summary.Done:
		lines = append(lines, fmt.Sprintf("The study is done, after %s on %s.", spent, status.Device))
		lines = append(lines, outcomeLines(status)...)
	}
	for _, line := range append(lines, usageLines(dir, status)...) {
		fmt.Fprintln(w, printable(line))
	}
	return nil
}

// activityLines is a headline, and a line for each running training.
func activityLines(status summary.Status) []string {
	const mostActivities, barWidth = 8, 20
	current := status.Current
	parts := []string{"getting ready"}
	if current != nil {
		parts[0] = current.Engine + " " + current.Name
		if current.Trials > 0 {
			parts = append(parts, fmt.Sprintf("%d done", current.Trials))
		}
		parts = append(parts, fmt.Sprintf("%d running", len(current.Running)))
	}
	if status.Best != nil {
		parts = append(parts, fmt.Sprintf("best %s so far %.2f", strings.ToUpper(status.Metric), *status.Best))
	}
	lines := []string{strings.Join(append(parts, "at most "+summary.Seconds(status.BudgetSeconds-status.SpentSeconds)+" left"), " | ")}
	if current == nil {
		return lines
	}
	for _, a := range current.Running[:min(mostActivities, len(current.Running))] {
		bar := strings.Repeat("#", int(min(1, a.Done)*barWidth))
		lines = append(lines, strings.TrimRight(fmt.Sprintf("  %-13s [%-*s] %3.0f%%  %s", a.Name, barWidth, bar, 100*a.Done, figure("%.2f", a.Score)), " -"))
	}
	return lines
}
