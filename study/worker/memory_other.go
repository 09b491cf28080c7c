//go:build !linux

package worker

// freeMemory is unknown here, so memory does not limit the tasks at once.
func freeMemory() int64 { return 0 }
