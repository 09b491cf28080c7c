package main

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

func TestCommittedKernelsAreCurrent(t *testing.T) {
	files, err := generate()
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range files {
		committed, err := os.ReadFile(filepath.Join("..", f.name))
		if err != nil {
			t.Fatal(err)
		}
		if !bytes.Equal(committed, f.text) {
			t.Errorf("%s is stale: run go generate ./...", f.name)
		}
	}
}
