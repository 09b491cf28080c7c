package main

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/parsetune/parsetune/analysis/conllu"
	"github.com/parsetune/parsetune/analysis/sample"
	"github.com/parsetune/parsetune/trainer/tensor/cuda/cudatest"
)

func TestCUDAOnStandIn(t *testing.T) {
	standIn := cudatest.Build(t)
	libraries := "LD_LIBRARY_PATH=" + standIn + "/driver:" + standIn + "/toolkit"
	t.Run("scripts", func(t *testing.T) { runCUDAScripts(t, standIn, libraries) })
	t.Run("study", func(t *testing.T) { tuneOnTwoCards(t, libraries) })
}

// A study uses the cards that it may see, says why it leaves one of them out, and outlives a fault on another.
func tuneOnTwoCards(t *testing.T, libraries string) {
	s := newTinyStudy(t, narrow, "--device=cuda", "--parallel=2", "--budget=20s", "--trials=2", "--seeds=1", "--stop-after=architecture")
	cardLog, faultToCome := filepath.Join(t.TempDir(), "cards"), filepath.Join(t.TempDir(), "fault")
	s.must(os.WriteFile(faultToCome, nil, 0o644))
	tune := s.command()
	tune.Env = []string{
		libraries, "STANDIN_CARDS=90,90,75,61", "CUDA_VISIBLE_DEVICES=1,2,3", "XDG_CACHE_HOME=" + t.TempDir(),
		"STANDIN_LOG=" + cardLog, "STANDIN_FAULT=" + faultToCome,
	}
	s.start(tune)
	if status := s.wait(); status != 0 || s.status().Device != "cuda" || len(s.trials("FAIL")) > 1 {
		t.Fatalf("exit status %d\n%s", status, s.said())
	}
	s.mustSay("GPU 2 (Stand-in 3) cannot be used", "crashed: cuLaunchKernel failed with CUDA_ERROR_ILLEGAL_ADDRESS")
	s.mustHaveModel()
	used, err := os.ReadFile(cardLog)
	s.must(err)
	if cards := slices.Compact(slices.Sorted(strings.Lines(string(used)))); !slices.Equal(cards, []string{"card 1 is at work\n", "card 2 is at work\n"}) {
		t.Errorf("got %q\n%s", cards, s.said())
	}
}

// runCUDAScripts gives the transcripts the stand-in's folder as $STANDIN, and the sample as $TREEBANK.
func runCUDAScripts(t *testing.T, standIn, libraries string) {
	var text bytes.Buffer
	treebank, nvrtc := filepath.Join(t.TempDir(), "sample.conllu"), os.Getenv(cudatest.NVRTCVariable)
	if err := errors.Join(conllu.WriteAll(&text, sample.Train()[:30]), os.WriteFile(treebank, text.Bytes(), 0o644)); err != nil {
		t.Fatal(err)
	}
	params := scriptParams(t, "testdata/cuda", "STANDIN="+standIn, "NVRTC="+nvrtc, "TREEBANK="+treebank, libraries)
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
