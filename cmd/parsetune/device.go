package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/parsetune/parsetune/trainer/tensor/devices"
)

// addDeviceFlags gives a command that computes its flags. Hand the request to devices.Open or devices.Plan.
func addDeviceFlags(cmd *cobra.Command) *devices.Request {
	request := &devices.Request{Notify: func(message string) { fmt.Fprintln(cmd.ErrOrStderr(), message) }}
	flags := cmd.Flags()
	flags.StringVar(&request.Kind, "device", devices.Auto, "where to compute: auto (a GPU that works, else the CPU), cpu, cuda or reference")
	flags.IntVar(&request.Threads, "threads", 0, "CPU threads to use (default: one on each core)")
	flags.StringVar(&request.Precision, "precision", devices.Auto, "of matrix products: auto (bf16 or tf32 where the hardware has it) or fp32")
	return request
}
