package summary

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/parsetune/parsetune/analysis/fault"
)

// Version is that of status.json and summary.json.
const Version = 1

// The files in a study's folder that other commands read.
const (
	StatusFile  = "status.json"
	SummaryFile = "summary.json"
	ModelFile   = "parser.model"
	ReportFile  = "report.html"
)

// ReadStatus reads what the study in dir last said of itself. It does not open the database.
func ReadStatus(dir string) (Status, error) {
	var status Status
	err := read(dir, StatusFile, &status, &status)
	return status, err
}

// Read reads the results of the study in dir, up to its last finished phase.
func Read(dir string) (Study, error) {
	var study Study
	err := read(dir, SummaryFile, &study, &study.Status)
	return study, err
}

func read[T any](dir, name string, into *T, status *Status) error {
	path := filepath.Join(dir, name)
	text, err := os.ReadFile(path)
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return &fault.Error{
			File: dir, Cause: fmt.Sprintf("no study here (%s: %v)", name, failure.Err),
			Remedy: "name the folder that parsetune tune wrote",
		}
	}
	err = json.Unmarshal(text, into)
	switch {
	case status.Version > Version:
		return &fault.Error{File: path, Cause: "written by a newer parsetune", Remedy: "upgrade parsetune"}
	case err != nil || status.Version < 1:
		return &fault.Error{File: path, Cause: "damaged, or not parsetune's", Remedy: "run the study's tune command again to rewrite it"}
	}
	if status.Model != "" { // the folder may have moved, or be seen from another host
		status.Model = filepath.Join(dir, ModelFile)
	}
	return nil
}
