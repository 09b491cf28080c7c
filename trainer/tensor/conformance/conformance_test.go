package conformance_test

import (
	"strings"
	"testing"

	"github.com/parsetune/parsetune/trainer/tensor"
	"github.com/parsetune/parsetune/trainer/tensor/conformance"
	"github.com/parsetune/parsetune/trainer/tensor/reference"
)

// faulty is the reference device with a hook that spoils Multiply.
type faulty struct {
	tensor.Device
	spoil func(y, a tensor.Tensor)
}

func (f faulty) Multiply(y, a, b tensor.Tensor) tensor.Gradient {
	gradient := f.Device.Multiply(y, a, b)
	f.spoil(y, a)
	return gradient
}

func TestCheckFindsEachKindOfFault(t *testing.T) {
	answers, err := conformance.Record(reference.Open(), conformance.Short)
	if err != nil {
		t.Fatal(err)
	}
	if err := answers.Check(reference.Open(), conformance.FP32); err != nil {
		t.Fatalf("the reference differs from itself: %v", err)
	}
	for want, spoil := range map[string]func(y, a tensor.Tensor){
		"y[4,36] is":                      func(y, _ tensor.Tensor) { y.Row(4)[36] += 0.001 },
		"gradient of a[0,0] is":           func(_, a tensor.Tensor) { a.Grad.Row(0)[0] = 0 },
		"a was changed":                   func(_, a tensor.Tensor) { a.Row(1)[1] = 0 },
		"memory around y was overwritten": func(y, _ tensor.Tensor) { y.Host[4*y.Stride+y.Cols] = 0 },
	} {
		err := answers.Check(faulty{reference.Open(), spoil}, conformance.BF16)
		if err == nil || !strings.Contains(err.Error(), "Multiply 5x37, all operands, strided: "+want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
