package main

import (
	"cmp"
	"os"
	"os/exec"
	"runtime"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/parsetune/parsetune/study/worker"
	"github.com/parsetune/parsetune/trainer/tensor/devices"
)

// newWorkerCommand is what tune starts to run its trials.
func newWorkerCommand() *cobra.Command {
	var request devices.Request
	var parallel int
	cmd := &cobra.Command{
		Use:    "worker",
		Short:  "Run the trials that arrive on standard input",
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return worker.Serve(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout(), func(data *worker.Data) (worker.Machine, worker.Executor, error) {
				return worker.Prepare(data, request, parallel)
			})
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&request.Kind, "device", devices.Auto, "")
	flags.StringVar(&request.Precision, "precision", devices.Auto, "")
	flags.IntVar(&request.Threads, "threads", 0, "")
	flags.IntVar(&request.GPU, "gpu", 0, "")
	flags.IntVar(&parallel, "parallel", 0, "")
	return cmd
}

func workerArguments(r devices.Request, parallel int) []string {
	return []string{
		"worker", "--device=" + r.Kind, "--precision=" + r.Precision, "--threads=" + strconv.Itoa(r.Threads),
		"--gpu=" + strconv.Itoa(r.GPU), "--parallel=" + strconv.Itoa(parallel),
	}
}

// localLaunchers gives a worker for each usable GPU, or else one for the CPU. They share the parallel trials.
func localLaunchers(request devices.Request, parallel int) ([]worker.Launcher, error) {
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	requests, err := devices.Plan(request)
	if err != nil {
		return nil, err
	}
	var launchers []worker.Launcher
	shares := shareTrials(parallel, len(requests))
	for i, share := range shares {
		r := requests[i]
		r.Threads = max(1, cmp.Or(r.Threads, runtime.GOMAXPROCS(0))/len(shares))
		launchers = append(launchers, func() (worker.Process, error) {
			return worker.Start(exec.Command(program, workerArguments(r, share)...))
		})
	}
	return launchers, nil
}

// shareTrials divides the trials at once among as many workers as get any. With 0, each worker fits its machine.
func shareTrials(parallel, workers int) []int {
	shares := make([]int, min(workers, cmp.Or(parallel, workers)))
	for i := range shares {
		shares[i] = (parallel + workers - 1 - i) / workers
	}
	return shares
}
