// Package cudatest builds a stand-in for the CUDA driver, cuBLAS and NVRTC, so that tests can run the CUDA device
// without a GPU. It runs the device's own kernel source on the host. It checks bounds, leading dimensions, the
// current context, launch limits and leaks, and delays all work until the host waits. It says nothing of speed.
//
// Variables describe the pretended machine:
//
//	STANDIN_CARDS          compute capabilities, such as 90,75 (default 90)
//	STANDIN_MEGABYTES      of each card
//	STANDIN_DRIVER         its CUDA version, such as 12040
//	STANDIN_MISMATCH       the driver does not start
//	STANDIN_MISCALCULATES  products are wrong
//	STANDIN_FAULT          a file; the first card to do real work removes it, and then faults
//	STANDIN_LOG            a file that gains a line for each card that does real work
package cudatest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"testing"
)

// NVRTCVariable names a folder that holds the real libnvrtc, for the tests that need it.
const NVRTCVariable = "PARSETUNE_TEST_NVRTC"

// KernelNames lists the kernels in CUDA source.
func KernelNames(source string) (names []string) {
	for _, match := range regexp.MustCompile(`(?m)^KERNEL (\w+)\(`).FindAllStringSubmatch(source, -1) {
		names = append(names, match[1])
	}
	return names
}

// Build gives a folder with two folders to put on LD_LIBRARY_PATH: driver, and toolkit for cuBLAS and NVRTC.
// It skips the test where there is no C++ compiler.
func Build(t testing.TB) string {
	t.Helper()
	if _, err := exec.LookPath("g++"); err != nil || runtime.GOOS != "linux" {
		t.Skip("the stand-in for a GPU needs Linux and g++")
	}
	folder := t.TempDir()
	if err := build(folder); err != nil {
		t.Fatal(err)
	}
	return folder
}

func build(folder string) error {
	_, thisFile, _, _ := runtime.Caller(0)
	here := filepath.Dir(thisFile)
	if err := gatherKernels(filepath.Join(here, "../kernels"), folder); err != nil {
		return err
	}
	library := filepath.Join(folder, "standin.so")
	compile := exec.Command("g++", "-std=gnu++17", "-O1", "-ftree-vectorize", "-shared", "-fPIC", "-I", folder, "-o", library, filepath.Join(here, "testdata/standin.cpp"))
	if output, err := compile.CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, output)
	}
	for _, name := range []string{"driver/libcuda.so.1", "toolkit/libcublas.so.12", "toolkit/libnvrtc.so.12"} {
		link := filepath.Join(folder, name)
		if err := os.MkdirAll(filepath.Dir(link), 0o755); err != nil {
			return err
		}
		if err := os.Symlink(library, link); err != nil {
			return err
		}
	}
	return nil
}

func gatherKernels(from, to string) error {
	files, err := os.ReadDir(from)
	if err != nil {
		return err
	}
	var source, entries []byte
	for _, file := range files { // common.cu sorts first
		text, err := os.ReadFile(filepath.Join(from, file.Name()))
		if err != nil {
			return err
		}
		source = append(source, text...)
	}
	for _, name := range KernelNames(string(source)) {
		entries = fmt.Appendf(entries, "ENTRY(%s)\n", name)
	}
	if err := os.WriteFile(filepath.Join(to, "source.cu"), source, 0o644); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(to, "names.h"), entries, 0o644)
}
