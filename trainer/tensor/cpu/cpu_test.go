package cpu_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/parsetune/parsetune/trainer/tensor"
	"github.com/parsetune/parsetune/trainer/tensor/conformance"
	"github.com/parsetune/parsetune/trainer/tensor/cpu"
	"github.com/parsetune/parsetune/trainer/tensor/reference"
)

func open(tb testing.TB, o cpu.Options) tensor.Device {
	tb.Helper()
	d, err := cpu.Open(o)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = d.Close() })
	return d
}

func TestMatchesReference(t *testing.T) {
	answers, err := conformance.Record(reference.Open(), conformance.Full)
	if err != nil {
		t.Fatal(err)
	}
	check := func(t *testing.T, d tensor.Device, products conformance.Tolerance) {
		if err := answers.Check(d, products); err != nil {
			t.Error(err)
		}
	}
	for _, threads := range []int{1, 3} {
		for _, kernels := range cpu.KernelSets() {
			t.Run(fmt.Sprintf("%s/threads=%d", kernels, threads), func(t *testing.T) {
				check(t, open(t, cpu.Options{Threads: threads, Kernels: kernels, Precision: "fp32"}), conformance.FP32)
			})
		}
		t.Run(fmt.Sprintf("bf16/threads=%d", threads), func(t *testing.T) {
			d := open(t, cpu.Options{Threads: threads})
			if !strings.Contains(d.Describe(), "bf16") {
				t.Skip("this processor has no bf16 products")
			}
			check(t, d, conformance.BF16)
		})
	}
}

func BenchmarkLinear(b *testing.B) {
	const rows, in, out = 1000, 400, 1600
	for _, o := range []cpu.Options{{Precision: "auto"}, {Precision: "fp32"}, {Kernels: "avx2"}, {Kernels: "portable"}} {
		o.Threads = 1
		b.Run(o.Kernels+o.Precision, func(b *testing.B) {
			d, err := cpu.Open(o)
			if err != nil {
				b.Skip(err)
			}
			matrix := func(rows, cols int) tensor.Tensor {
				t := tensor.Tensor{Matrix: d.Alloc(rows, cols), Grad: d.Alloc(rows, cols)}
				d.Noise(t.Matrix, 0.5, 1)
				d.Noise(t.Grad, 0.5, 2)
				return t
			}
			y, x, w, bias := matrix(rows, out), matrix(rows, in), matrix(in, out), matrix(1, out)
			for b.Loop() {
				d.Linear(y, x, w, bias)()
				d.Reset()
			}
			b.ReportMetric(6*rows*in*out*float64(b.N)/float64(b.Elapsed()), "GFLOP/s")
		})
	}
}
