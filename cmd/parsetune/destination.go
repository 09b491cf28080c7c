package main

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/parsetune/parsetune/analysis/fault"
	"github.com/parsetune/parsetune/trainer/modelfile"
)

func unwritable(path string, err error) error {
	return &fault.Error{File: path, Cause: "it cannot be written: " + err.Error(), Remedy: "give --out a path in a folder that exists and that you may write to"}
}

// checkModelPath finds out before the training, and not after it, that its model could not be saved.
func checkModelPath(path string) error {
	if stat, err := os.Stat(path); err == nil && (!stat.Mode().IsRegular() || stat.Size() > 0 && !modelfile.IsModel(path)) {
		return &fault.Error{File: path, Cause: "it exists and is not a parsetune model, so it will not be overwritten", Remedy: "give --out a new file name"}
	}
	probe, err := os.CreateTemp(filepath.Dir(path), ".parsetune")
	if err != nil {
		return unwritable(path, err)
	}
	defer os.Remove(probe.Name())
	return probe.Close()
}

// writeNew runs write on a file that is new or empty. A failure leaves no half-written file.
func writeNew(path string, write func(*os.File) error) error {
	stat, err := os.Stat(path)
	if err == nil && stat.Size() > 0 {
		return &fault.Error{File: path, Cause: "it exists, and will not be overwritten", Remedy: "remove it, or give --out a new file name"}
	}
	regular := err != nil || stat.Mode().IsRegular()
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return unwritable(path, err)
	}
	if err = errors.Join(write(file), file.Close()); err != nil && regular {
		return errors.Join(err, os.Remove(path))
	}
	return err
}
