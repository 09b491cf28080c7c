package worker

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/parsetune/parsetune/analysis/sample"
	"github.com/parsetune/parsetune/trainer/settings"
	"github.com/parsetune/parsetune/trainer/tensor/devices"
	"github.com/parsetune/parsetune/trainer/vectors"
)

func tinyTask(t *testing.T, table *vectors.Table) func(seed uint64) (Result, error) {
	data := &Data{Sentences: sample.Train()[:6], Train: 6, Folds: []Fold{{Train: []int{0, 1, 2}, Search: []int{3}, Held: []int{4, 5}}}, Vectors: table}
	_, execute, err := Prepare(data, devices.Request{Kind: devices.CPU, Threads: 1}, 0)
	if err != nil {
		t.Fatal(err)
	}
	return func(seed uint64) (Result, error) {
		task := Task{Settings: []settings.Assignment{{Key: "hidden", Value: "16"}}, Seed: seed, Steps: 5, Report: true, KeepAbove: KeepAny}
		return execute(t.Context(), task, Watcher{Progress: func(Progress) {}})
	}
}

func TestAStoredTaskRepeatsBitForBit(t *testing.T) {
	run := tinyTask(t, nil)
	first, err := run(1)
	again, _ := run(1)
	other, _ := run(2)
	if err != nil || len(first.Held) != 2 || !bytes.Equal(first.Model, again.Model) || slices.Equal(first.Model, other.Model) {
		t.Errorf("the seed does not decide the model: %v", err)
	}
}

func TestANaNLossFailsTheTask(t *testing.T) {
	poisoned := &vectors.Table{Words: []string{sample.Train()[0].Words[1].Form}, Dim: 1, Values: []float32{float32(math.NaN())}}
	if _, err := tinyTask(t, poisoned)(1); err == nil || !strings.Contains(err.Error(), "diverged") {
		t.Errorf("got %v", err)
	}
}
