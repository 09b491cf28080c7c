// Package conformance holds a device to the answers of a reference device, operation by operation.
//
//	answers, err := conformance.Record(reference.Open(), conformance.Full)
//	err = answers.Check(device, conformance.FP32)
package conformance

import (
	"errors"
	"fmt"
	"math"

	"github.com/parsetune/parsetune/trainer/tensor"
)

// Form selects how much of the table runs.
type Form int

const (
	// Short tries each operation once or twice, for the self-check.
	Short Form = iota
	// Full adds the awkward shapes.
	Full
)

// Tolerance is the error allowed in an operation with a matrix product, relative to the size of its results.
// Every other operation is held to FP32.
type Tolerance float64

const (
	// FP32 allows for another order of summing, and for fast exponentials.
	FP32 Tolerance = 3e-5
	// BF16 allows for factors rounded to 8 bits. It serves for tf32 too.
	BF16 Tolerance = 2.5e-2
)

// Answers are a reference device's results. Any number of devices may be checked against them, also at once.
type Answers struct {
	cases   []testCase
	results [][]result
}

// result is the values of one matrix at one point of a case.
type result struct {
	name   string
	cols   int
	values []float32
}

// Record runs the table on the reference device.
func Record(reference tensor.Device, form Form) (*Answers, error) {
	answers := &Answers{cases: table(form)}
	for _, c := range answers.cases {
		results, err := c.runOn(reference, dense)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", c.name, err)
		}
		answers.results = append(answers.results, results)
	}
	return answers, nil
}

// Check runs the table on a device, with dense operands and with strided ones. Its error has a line for each case
// that differs. It calls Reset on the device.
func (a *Answers) Check(device tensor.Device, products Tolerance) error {
	var faults []error
	for i, c := range a.cases {
		tolerance := FP32
		if c.hasProduct {
			tolerance = products
		}
		for _, layout := range []layout{dense, strided} {
			results, err := c.runOn(device, layout)
			for r := 0; err == nil && r < len(results); r++ {
				err = compare(results[r], a.results[i][r], tolerance)
			}
			if err != nil {
				faults = append(faults, fmt.Errorf("%s, %s: %w", c.name, layout, err))
			}
			if device.Err() != nil {
				return errors.Join(faults...)
			}
		}
	}
	return errors.Join(faults...)
}

func compare(got, want result, tolerance Tolerance) error {
	typical := typicalSize(want.values)
	for i, w := range want.values {
		allowed := float64(tolerance) * (typical + math.Abs(float64(w)))
		if difference := math.Abs(float64(got.values[i]) - float64(w)); !(difference <= allowed) {
			return fmt.Errorf("%s[%d,%d] is %g, want %g", want.name, i/want.cols, i%want.cols, got.values[i], w)
		}
	}
	return nil
}

// typicalSize is the root mean square. It has a floor because a lone result may be small only by cancellation.
func typicalSize(values []float32) float64 {
	const floor = 0.25
	var squares, count float64
	for _, v := range values {
		if v != tensor.Impossible {
			squares += float64(v) * float64(v)
			count++
		}
	}
	return max(floor, math.Sqrt(squares/count))
}
