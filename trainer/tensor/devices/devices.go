// Package devices chooses and opens the device that a user asks for. A GPU is used only once it has passed the
// self-check, which is the short form of the conformance table.
package devices

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/parsetune/parsetune/analysis/fault"
	"github.com/parsetune/parsetune/trainer/tensor"
	"github.com/parsetune/parsetune/trainer/tensor/conformance"
	"github.com/parsetune/parsetune/trainer/tensor/cpu"
	"github.com/parsetune/parsetune/trainer/tensor/cuda"
	"github.com/parsetune/parsetune/trainer/tensor/reference"
)

// The kinds of device. Auto is also a precision.
const (
	Auto      = "auto"
	CPU       = "cpu"
	CUDA      = "cuda"
	Reference = "reference"
)

const (
	fp32        = "fp32"
	mostThreads = 1024
)

// Request is a user's wish. Its zero value asks for the fastest device that works.
type Request struct {
	Kind      string // Auto, CPU, CUDA or Reference
	Threads   int    // of a CPU device; 0 for one on each core
	Precision string // "fp32", or Auto for rounded products where the hardware is faster with them
	GPU       int    // the index of the first GPU to try

	// Notify, if set, is told why a GPU that is present goes unused.
	Notify func(message string) `json:"-"`
}

// Validate finds the mistakes that need no look at the hardware.
func (r Request) Validate() error {
	switch {
	case !slices.Contains([]string{"", Auto, CPU, CUDA, Reference}, r.Kind):
		return &fault.Error{Cause: fmt.Sprintf("there is no device %q", r.Kind), Remedy: "use --device auto, cpu, cuda or reference"}
	case !slices.Contains([]string{"", Auto, fp32}, r.Precision):
		return &fault.Error{Cause: fmt.Sprintf("there is no precision %q", r.Precision), Remedy: "use --precision auto or fp32"}
	case r.Threads < 0 || r.Threads > mostThreads:
		return &fault.Error{
			Cause:  fmt.Sprintf("cannot compute on %d threads", r.Threads),
			Remedy: fmt.Sprintf("use --threads 1 to %d, or leave it out for one on each core", mostThreads),
		}
	}
	return nil
}

// Open starts the device. Auto takes the first GPU that passes the self-check, or else the CPU.
func Open(r Request) (tensor.Device, error) {
	if err := r.Validate(); err != nil {
		return nil, err
	}
	if r.Kind == Reference {
		return reference.Open(), nil
	}
	if r.Kind != CPU {
		cards, problem := cuda.Cards()
		for _, card := range cards[min(max(0, r.GPU), len(cards)):] {
			device, err := openGPU(card, r.Precision)
			if err == nil {
				return device, nil
			}
			problem = cmp.Or(problem, err)
		}
		if err := r.withoutGPU(problem); err != nil {
			return nil, err
		}
	}
	return cpu.Open(cpu.Options{Threads: r.Threads, Precision: r.Precision})
}

// withoutGPU refuses a request for CUDA, and tells any other what the problem is, if there is one.
func (r Request) withoutGPU(problem error) error {
	switch {
	case r.Kind == CUDA && problem == nil:
		return &fault.Error{
			Cause:  "--device cuda was asked for, but no NVIDIA GPU is visible",
			Remedy: "check nvidia-smi and CUDA_VISIBLE_DEVICES, or use --device cpu; GPUs work on Linux and in WSL 2",
		}
	case r.Kind == CUDA:
		return problem
	case problem != nil:
		r.notify("Using the CPU, because " + problem.Error())
	}
	return nil
}

func (r Request) notify(message string) {
	if r.Notify != nil {
		r.Notify(message)
	}
}

func openGPU(card cuda.Card, precision string) (*cuda.Device, error) {
	device, err := cuda.Open(card, precision == fp32)
	if err == nil {
		if err = selfCheck(device, device.RoundsProducts()); err == nil {
			return device, nil
		}
		_ = device.Close() // the failed check is the news
	}
	problem := &fault.Error{Cause: err.Error(), Remedy: "update NVIDIA's driver, cuBLAS and NVRTC, or use --device cpu"}
	if known, ok := errors.AsType[*fault.Error](err); ok {
		*problem = *known
	} else if errors.Is(err, cuda.ErrOutOfMemory) {
		problem.Remedy = "see with nvidia-smi what holds its memory, or choose another GPU with CUDA_VISIBLE_DEVICES"
	}
	problem.Cause = fmt.Sprintf("GPU %d (%s) cannot be used: %s", card.Index, card.Name, problem.Cause)
	return nil, problem
}

var rightAnswers = sync.OnceValues(func() (*conformance.Answers, error) {
	return conformance.Record(reference.Open(), conformance.Short)
})

func selfCheck(device tensor.Device, roundsProducts bool) error {
	answers, err := rightAnswers()
	if err != nil {
		return err
	}
	tolerance := conformance.FP32
	if roundsProducts {
		tolerance = conformance.BF16
	}
	wrong := answers.Check(device, tolerance)
	if wrong == nil || device.Err() != nil {
		return device.Err()
	}
	first, _, _ := strings.Cut(wrong.Error(), "\n")
	return fmt.Errorf("it gives wrong answers in the self-check (%s)", first)
}
