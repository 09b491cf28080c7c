package worker

import (
	"cmp"
	"os"
	"runtime"

	"github.com/parsetune/parsetune/trainer/tensor/cuda"
	"github.com/parsetune/parsetune/trainer/tensor/devices"
	"github.com/parsetune/parsetune/trainer/transition"
)

const (
	gpuSlots       = 8         // streams; more add little
	streamsPerCore = 2         // each needs a core to launch its kernels and decode its trees
	gpuMemoryShare = 0.7       // the rest is room for the tasks' arenas to grow
	cacheBytes     = 288 << 20 // of work that the transition engine's trials share
)

// Prepare readies this machine for Serve. The request's threads are shared among parallel tasks; 0 fits the device.
func Prepare(data *Data, request devices.Request, parallel int) (Machine, Executor, error) {
	threads := request.Threads
	if threads == 0 {
		threads = runtime.GOMAXPROCS(0)
	}
	host, _ := os.Hostname() // only for messages
	machine := Machine{Host: cmp.Or(os.Getenv("SLURMD_NODENAME"), host), Slots: parallel, Widest: 1, Memory: freeMemory()}
	request.Threads, request.Notify = 1, func(message string) { machine.Notice = machine.Host + ": " + message }
	device, err := devices.Open(request)
	if err != nil {
		return Machine{}, nil, err
	}
	machine.Device = device.Name()
	if gpu, ok := device.(*cuda.Device); ok {
		// This device stays open, so that the GPU's context is not made anew for each task.
		machine.Memory, threads = int64(gpuMemoryShare*float64(gpu.FreeMemory())), min(gpuSlots, streamsPerCore*threads)
	} else {
		defer device.Close()
	}
	if parallel == 0 {
		machine.Slots = threads
	}
	if request.Kind = device.Name(); request.Kind == devices.CPU {
		machine.Widest, request.Threads = machine.Slots, max(1, threads/machine.Slots)
	}
	t := &trainers{data: data, request: request, cache: transition.NewCache(cacheBytes)}
	for _, fold := range data.Folds {
		t.train = append(t.train, data.Pick(fold.Train))
	}
	return machine, t.execute, nil
}
