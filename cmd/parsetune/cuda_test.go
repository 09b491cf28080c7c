package main

import (
	"bytes"
	"os"
	"os/exec"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/parsetune/parsetune/trainer/tensor/cuda/cudatest"
)

// TestCUDAScripts runs the transcripts in testdata/cuda with the stand-in for a GPU, which is in $STANDIN.
func TestCUDAScripts(t *testing.T) {
	standIn, nvrtc := cudatest.Build(t), os.Getenv(cudatest.NVRTCVariable)
	params := scriptParams(t, "testdata/cuda", "STANDIN="+standIn, "NVRTC="+nvrtc, "LD_LIBRARY_PATH="+standIn+"/driver:"+standIn+"/toolkit")
	shared := params.Condition
	params.Condition = func(name string) (bool, error) {
		switch name {
		case "nvrtc":
			return nvrtc != "", nil
		case "toolkit": // this machine's own cuBLAS or NVRTC would be found
			return hasCUDALibraries(standIn), nil
		}
		return shared(name)
	}
	testscript.Run(t, params)
}

func hasCUDALibraries(standIn string) bool {
	doctor := exec.Command("parsetune", "doctor")
	doctor.Env = []string{"PATH=" + os.Getenv("PATH"), "LD_LIBRARY_PATH=" + standIn + "/driver"}
	output, _ := doctor.Output() // a real library may well fail on the stand-in's driver
	return bytes.Count(output, []byte("was not found")) < 2
}
