package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2/maybe"
	"github.com/spf13/cobra"

	"github.com/parsetune/parsetune/analysis/fault"
	"github.com/parsetune/parsetune/study/report"
	"github.com/parsetune/parsetune/study/summary"
)

type reportFlags struct {
	page, table, trials string
	noExamples          bool
}

func newReportCommand() *cobra.Command {
	var f reportFlags
	cmd := &cobra.Command{
		Use:   "report DIR...",
		Short: "Write a study's report, or compare several studies",
		Long: `Write report.html, one page that works offline. tune keeps it up to date by itself;
use this to leave out the example sentences, to compare studies, or to export tables.`,
		Example: `  parsetune report my-study --no-examples --out public.html
  parsetune report irish-study greek-study --csv table.csv
  parsetune report my-study --trials-csv -`,
		Args: cobra.MinimumNArgs(1),
		RunE: f.run,
	}
	cmd.Flags().StringVar(&f.page, "out", "", "the page's `FILE` (default: report.html in the study's folder, or here for several studies)")
	cmd.Flags().StringVar(&f.table, "csv", "", "also write the scores of each study and phase to `FILE`; - is standard output")
	cmd.Flags().StringVar(&f.trials, "trials-csv", "", "also write every trial to `FILE`; - is standard output")
	cmd.Flags().BoolVar(&f.noExamples, "no-examples", false, "keep the treebank's text out of the page")
	return cmd
}

type reportFile struct {
	path string
	draw func([]summary.Study) ([]byte, error)
}

func (f *reportFlags) run(cmd *cobra.Command, dirs []string) error {
	studies, err := readStudies(dirs)
	if err != nil {
		return err
	}
	files := []reportFile{{cmp.Or(f.page, summary.ReportFile), report.Comparison}}
	if len(dirs) == 1 {
		files[0] = reportFile{cmp.Or(f.page, filepath.Join(dirs[0], summary.ReportFile)), func(one []summary.Study) ([]byte, error) {
			return report.Page(one[0], !f.noExamples)
		}}
	}
	for _, table := range []reportFile{{f.table, report.StudiesCSV}, {f.trials, report.TrialsCSV}} {
		if table.path != "" {
			files = append(files, table)
		}
	}
	if err := checkReportFiles(files); err != nil {
		return err
	}
	for _, file := range files {
		if err := file.write(cmd, studies); err != nil {
			return err
		}
	}
	return nil
}

// readStudies names each after its folder, by the whole path where two would share a name.
func readStudies(dirs []string) ([]summary.Study, error) {
	studies, named := make([]summary.Study, len(dirs)), map[string]int{}
	for i, dir := range dirs {
		var err error
		if studies[i], err = summary.Read(dir); err != nil {
			return nil, err
		}
		if absolute, err := filepath.Abs(dir); err == nil {
			studies[i].Name = filepath.Base(absolute)
		}
		named[studies[i].Name]++
	}
	for i, dir := range dirs {
		if named[studies[i].Name] > 1 {
			studies[i].Name = filepath.Clean(dir)
		}
	}
	return studies, nil
}

func checkReportFiles(files []reportFile) error {
	taken := map[string]bool{}
	for _, file := range files {
		absolute, err := filepath.Abs(file.path)
		switch {
		case err != nil:
			return err
		case taken[absolute]:
			return &fault.Error{File: file.path, Cause: "named for two outputs", Remedy: "give each a name of its own"}
		case file.path != "-" && !isReportOrAbsent(file.path):
			return &fault.Error{File: file.path, Cause: "exists, and is not a parsetune report", Remedy: "choose another name, or remove it"}
		}
		taken[absolute] = true
	}
	return nil
}

func isReportOrAbsent(path string) bool {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return errors.Is(err, fs.ErrNotExist)
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start, err := io.ReadAll(io.LimitReader(file, 256))
	return err == nil && report.Made(string(start))
}

func (f reportFile) write(cmd *cobra.Command, studies []summary.Study) error {
	content, err := f.draw(studies)
	if err != nil {
		return err
	}
	if f.path == "-" {
		_, err := cmd.OutOrStdout().Write(content)
		return err
	}
	err = maybe.WriteFile(f.path, content, 0o666)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
		return &fault.Error{File: f.path, Cause: "its folder is missing, or cannot be written to", Remedy: "choose another place, with --out for the page"}
	}
	if err == nil {
		fmt.Fprintln(cmd.ErrOrStderr(), "wrote", f.path)
	}
	return err
}
