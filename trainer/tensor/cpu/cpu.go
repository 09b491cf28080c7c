// Package cpu computes on the processor, with vector kernels chosen at run time and a team of threads.
// With the same kernels, precision and number of threads, its results are the same bit for bit.
package cpu

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"

	"github.com/parsetune/parsetune/trainer/tensor"
	"github.com/parsetune/parsetune/trainer/tensor/cpu/kernel"
)

// Options configure a device. The zero value is the fastest on this machine.
type Options struct {
	Threads   int    // 0 for one on each core
	Precision string // "fp32", or "auto": bf16 products with fp32 sums where the processor has them
	Kernels   string // one of KernelSets; empty for the fastest
}

// KernelSets names the instruction sets that this processor runs, fastest first.
func KernelSets() (names []string) {
	for _, set := range kernel.Available() {
		names = append(names, set.Name)
	}
	return names
}

type device struct {
	multiplier
	team    *team
	scratch arena
	packed  map[packedKey]*packedWeights
	version int // counts changes to lasting matrices
}

// Open starts a device.
func Open(o Options) (tensor.Device, error) {
	chosen := 0
	if o.Kernels != "" {
		if chosen = slices.Index(KernelSets(), o.Kernels); chosen < 0 {
			return nil, fmt.Errorf("this processor cannot run the %s kernels", o.Kernels)
		}
	}
	if !slices.Contains([]string{"", "auto", "fp32"}, o.Precision) {
		return nil, fmt.Errorf("the precision is %q, not auto or fp32", o.Precision)
	}
	return &device{
		multiplier: newMultiplier(kernel.Available()[chosen], o.Precision != "fp32"),
		team:       newTeam(cmp.Or(o.Threads, runtime.GOMAXPROCS(0))),
		packed:     map[packedKey]*packedWeights{},
	}, nil
}

func (d *device) Name() string { return "cpu" }
func (d *device) Err() error   { return nil }

func (d *device) Describe() string {
	precision, threads := "fp32", "1 thread"
	if d.paired {
		precision = "bf16"
	}
	if n := len(d.team.members); n > 1 {
		threads = fmt.Sprint(n, " threads")
	}
	return fmt.Sprintf("%s, %s kernels, %s products", threads, d.kernels.Name, precision)
}

func (d *device) Close() error {
	d.team.stop()
	d.scratch = arena{}
	clear(d.packed)
	return nil
}
