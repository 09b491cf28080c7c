package main

import (
	"os"
	"runtime"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/parsetune/parsetune/study/worker"
	"github.com/parsetune/parsetune/trainer/tensor/devices"
)

// splitSrunOptions takes what follows -- for srun's, where --slurm is given.
func splitSrunOptions(cmd *cobra.Command, args []string) (own, srun []string) {
	if dash := cmd.ArgsLenAtDash(); dash >= 0 && cmd.Flags().Changed("slurm") {
		return args[:dash], args[dash:]
	}
	return args, nil
}

// slurmLaunchers leaves the choice of a device to each worker, since only it sees its node.
func slurmLaunchers(request devices.Request, parallel, workers int, options []string, say func(string)) ([]worker.Launcher, error) {
	if err := request.Validate(); err != nil {
		return nil, err
	}
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	slurm, err := worker.NewSlurm(options, say)
	if err != nil {
		return nil, err
	}
	var launchers []worker.Launcher
	for _, share := range shareTrials(parallel, workers) {
		launchers = append(launchers, slurm.Launcher(append([]string{program}, workerArguments(request, share)...)...))
	}
	return launchers, nil
}

// keepToJobsCores covers clusters that grant cores without confining a job to them.
// Go itself keeps to CPU affinity and to a control group's quota.
func keepToJobsCores() {
	if granted, err := strconv.Atoi(os.Getenv("SLURM_CPUS_ON_NODE")); err == nil && granted < runtime.GOMAXPROCS(0) {
		runtime.GOMAXPROCS(granted)
	}
}
