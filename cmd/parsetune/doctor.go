package main

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/parsetune/parsetune/analysis/fault"
	"github.com/parsetune/parsetune/trainer/tensor/devices"
)

// diagnosis is doctor's result.
type diagnosis struct {
	Device  string         `json:"device"` // the kind that other commands would use with the same flags
	Devices []deviceReport `json:"devices"`
}

type deviceReport struct {
	Kind        string `json:"kind"`
	Description string `json:"description"`
	Usable      bool   `json:"usable"`
	Problem     string `json:"problem,omitempty"`
	Remedy      string `json:"remedy,omitempty"`
	Memory      uint64 `json:"memory_bytes,omitempty"`
	FreeMemory  uint64 `json:"free_memory_bytes,omitempty"`
}

func newDoctorCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "List the devices, check their arithmetic, and say what to install if a GPU cannot be used",
		Example: `  parsetune doctor
  parsetune doctor --device cuda    # fails unless a GPU is usable`,
		Args: cobra.NoArgs,
	}
	request := addDeviceFlags(cmd)
	addJSONFlag(cmd, &asJSON)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if err := request.Validate(); err != nil {
			return err
		}
		request.Notify = nil // the list says it all
		found := diagnosis{Devices: examineDevices(*request)}
		plan, refusal := devices.Plan(*request)
		if refusal == nil {
			found.Device = plan[0].Kind
		}
		if asJSON {
			return errors.Join(printJSON(cmd.OutOrStdout(), found), refusal)
		}
		found.print(cmd.OutOrStdout())
		return refusal
	}
	return cmd
}

func examineDevices(request devices.Request) []deviceReport {
	reports := []deviceReport{newDeviceReport(devices.CPU, devices.ProbeCPU(request))}
	gpus, err := devices.ProbeGPUs(request)
	if err != nil {
		reports = append(reports, newDeviceReport(devices.CUDA, devices.Finding{Description: "NVIDIA GPU", Problem: err}))
	}
	for _, gpu := range gpus {
		report := newDeviceReport(devices.CUDA, gpu.Finding)
		report.Memory, report.FreeMemory = gpu.Memory, gpu.FreeMemory
		reports = append(reports, report)
	}
	return reports
}

func newDeviceReport(kind string, found devices.Finding) deviceReport {
	report := deviceReport{Kind: kind, Description: found.Description, Usable: found.Problem == nil}
	if known, ok := errors.AsType[*fault.Error](found.Problem); ok {
		report.Problem, report.Remedy = known.Cause, known.Remedy
	} else if found.Problem != nil {
		report.Problem = found.Problem.Error()
	}
	return report
}

func (d diagnosis) print(w io.Writer) {
	const gibibyte = 1 << 30
	for _, device := range d.Devices {
		fmt.Fprintf(w, "%-5s %s", device.Kind, device.Description)
		if device.FreeMemory > 0 {
			fmt.Fprintf(w, ", %.1f of %.1f GiB free", float64(device.FreeMemory)/gibibyte, float64(device.Memory)/gibibyte)
		}
		if device.Usable {
			fmt.Fprintln(w, ": passed the self-check")
		} else {
			fmt.Fprintf(w, "\n  %v\n", &fault.Error{Cause: device.Problem, Remedy: device.Remedy})
		}
	}
	if len(d.Devices) == 1 {
		fmt.Fprintln(w, "cuda  no NVIDIA GPU is visible")
	}
	if d.Device != "" {
		fmt.Fprintf(w, "\nTraining will use: %s\n", d.Device)
	}
}
