package trainer_test

import (
	"errors"
	"io"
	"reflect"
	"slices"
	"testing"

	"github.com/parsetune/parsetune/analysis/conllu"
	"github.com/parsetune/parsetune/analysis/sample"
	"github.com/parsetune/parsetune/trainer"
	"github.com/parsetune/parsetune/trainer/tensor"
	"github.com/parsetune/parsetune/trainer/tensor/cpu"
)

func TestStream(t *testing.T) {
	model := train(t, smallJob(10, ""))
	source := slices.Repeat(sample.Dev(), 8)
	want := conllu.Clone(source)
	must(0, must(trainer.NewParser(model, device(t, 1))).Parse(want, trainer.ParseOptions{}))
	open := func() (tensor.Device, error) { return cpu.Open(cpu.Options{Threads: 1}) }

	// In lockstep the next sentence comes only once the last has been answered, as from a program on a pipe.
	stream := func(count int, lockstep bool, end error) (got []conllu.Sentence, err error) {
		input, answered := conllu.Clone(source[:count]), make(chan bool, count+1)
		answered <- true
		err = model.ParseStream(t.Context(), trainer.Stream{
			Devices: slices.Repeat([]func() (tensor.Device, error){open}, 3),
			Next: func() (s conllu.Sentence, err error) {
				if lockstep {
					<-answered
				}
				if len(input) == 0 {
					return s, end
				}
				s, input = input[0], input[1:]
				return s, nil
			},
			Deliver: func(sentences []conllu.Sentence) error {
				got = append(got, sentences...)
				answered <- true
				return nil
			},
		})
		return got, err
	}
	if got, err := stream(len(source), false, io.EOF); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("a long stream differs from one call of Parse (error: %v)", err)
	}
	if got, err := stream(20, true, io.ErrClosedPipe); !errors.Is(err, io.ErrClosedPipe) || !reflect.DeepEqual(got, want[:20]) {
		t.Errorf("a pipe that breaks gave %d of 20 sentences, and the error %v", len(got), err)
	}
}
