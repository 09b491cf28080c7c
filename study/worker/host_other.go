//go:build !linux

package worker

import "os/exec"

// freeMemory is unknown here, so memory does not limit the tasks at once.
func freeMemory() int64 { return 0 }

// terminateWithParent needs Linux, as Slurm does.
func terminateWithParent(*exec.Cmd) {}
