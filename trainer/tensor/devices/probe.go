package devices

import (
	"cmp"
	"fmt"

	"github.com/parsetune/parsetune/trainer/tensor/cpu"
	"github.com/parsetune/parsetune/trainer/tensor/cuda"
)

// Finding is what a probe learnt of one device.
type Finding struct {
	Description string
	Problem     error // why it cannot be used; nil if it passed the self-check
}

// GPU is a finding about a card.
type GPU struct {
	Finding
	cuda.Card
	FreeMemory uint64 // in bytes, with one device open on it
}

// ProbeCPU runs the self-check on the processor.
func ProbeCPU(r Request) Finding {
	device, err := cpu.Open(cpu.Options{Threads: r.Threads, Precision: r.Precision})
	if err != nil {
		return Finding{Problem: err}
	}
	defer device.Close()
	if err = selfCheck(device, r.Precision != fp32); err != nil {
		err = fmt.Errorf("the CPU cannot be used: %w", err)
	}
	return Finding{device.Describe(), err}
}

// ProbeGPUs runs the self-check on every visible GPU, and leaves nothing open on any.
// The error says why the GPUs that seem to be there cannot even be listed.
func ProbeGPUs(r Request) ([]GPU, error) {
	cards, err := cuda.Cards()
	gpus := make([]GPU, len(cards))
	for i, card := range cards {
		device, err := openGPU(card, r.Precision)
		gpus[i] = GPU{Finding: Finding{card.Name, err}, Card: card}
		if err == nil {
			gpus[i].Description, gpus[i].FreeMemory = device.Describe(), device.FreeMemory()
			gpus[i].Problem = device.Close()
		}
	}
	return gpus, err
}

// Plan settles a request for work that can use every GPU. It gives one request for each GPU that passes the
// self-check, or else a single one for another kind of device. None of them is of the kind Auto.
func Plan(r Request) ([]Request, error) {
	if err := r.Validate(); err != nil || r.Kind == Reference {
		return []Request{r}, err
	}
	if r.Kind != CPU {
		gpus, problem := ProbeGPUs(r)
		var usable []Request
		for _, gpu := range gpus {
			if problem = cmp.Or(problem, gpu.Problem); gpu.Problem == nil {
				usable = append(usable, Request{Kind: CUDA, Threads: r.Threads, Precision: r.Precision, GPU: gpu.Index})
			}
		}
		if len(usable) > 0 {
			if problem != nil {
				r.notify(problem.Error())
			}
			return usable, nil
		}
		if err := r.withoutGPU(problem); err != nil {
			return nil, err
		}
	}
	return []Request{{Kind: CPU, Threads: r.Threads, Precision: r.Precision}}, ProbeCPU(r).Problem
}
