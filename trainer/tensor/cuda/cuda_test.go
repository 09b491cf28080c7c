package cuda

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/parsetune/parsetune/analysis/fault"
	"github.com/parsetune/parsetune/trainer/tensor"
	"github.com/parsetune/parsetune/trainer/tensor/conformance"
	"github.com/parsetune/parsetune/trainer/tensor/cuda/cudatest"
	"github.com/parsetune/parsetune/trainer/tensor/reference"
)

// The tests named TestGPU… run on a real GPU where there is one, and always on the stand-in, through this one.
func TestOnStandIn(t *testing.T) {
	folder := cudatest.Build(t)
	tests := exec.Command(os.Args[0], "-test.run=^TestGPU", "-test.v")
	tests.Env = []string{"XDG_CACHE_HOME=" + t.TempDir(), "STANDIN_CARDS=90,75", "LD_LIBRARY_PATH=" + folder + "/driver:" + folder + "/toolkit"}
	if output, err := tests.CombinedOutput(); err != nil || bytes.Contains(output, []byte("SKIP")) {
		t.Fatalf("%v\n%s", err, output)
	}
}

func visibleCards(t *testing.T) []Card {
	cards, err := Cards()
	if err != nil || len(cards) == 0 {
		t.Skipf("no GPU to test on (driver: %v)", err)
	}
	return cards
}

func open(t *testing.T, card Card, fp32 bool) *Device {
	d, err := Open(card, fp32)
	if fault.Is(err) {
		t.Skip(err)
	} else if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := d.Close(); err != nil {
			t.Error(err)
		}
	})
	return d
}

// The devices run at once, two of them on one card, and wander between threads.
func TestGPUConformance(t *testing.T) {
	cards := visibleCards(t)
	answers, err := conformance.Record(reference.Open(), conformance.Full)
	if err != nil {
		t.Fatal(err)
	}
	var group sync.WaitGroup
	for _, d := range []*Device{open(t, cards[0], true), open(t, cards[0], false), open(t, cards[len(cards)-1], false)} {
		tolerance := conformance.FP32
		if d.RoundsProducts() {
			tolerance = conformance.BF16
		}
		group.Go(func() {
			if err := answers.Check(d, tolerance); err != nil {
				t.Errorf("%s:\n%v", d.Describe(), err)
			}
		})
	}
	group.Wait()
}

func TestGPUMovesMoreThanItsStagingMemory(t *testing.T) {
	d := open(t, visibleCards(t)[0], true)
	values := make([]float32, 3*(stagingBytes/4-5))
	for i := range values {
		values[i] = float32(i)
	}
	m, got := d.Alloc(3, len(values)/3), make([]float32, len(values))
	d.Write(m, values)
	if d.Read(got, m); !slices.Equal(got, values) {
		t.Errorf("the values came back changed (device: %v)", d.Err())
	}
}

func TestGPUArenaSettles(t *testing.T) {
	d := open(t, visibleCards(t)[0], true)
	step := func() (addresses []uint64) {
		for range 5 {
			m := d.Scratch(1000, 2000)
			d.Zero(m.Block(999, 0, 1, 2000))
			addresses = append(addresses, m.Address)
		}
		d.Reset()
		return addresses
	}
	step()
	second, third := step(), step()
	if d.wait(); d.Err() != nil || !slices.Equal(second, third) || len(d.arena.chunks) != 1 {
		t.Errorf("addresses %x, then %x, in %d chunks (device: %v)", second, third, len(d.arena.chunks), d.Err())
	}
}

func TestGPUOutOfMemorySpoilsOneDevice(t *testing.T) {
	card := visibleCards(t)[0]
	greedy, modest := open(t, card, true), open(t, card, true)
	if free := greedy.FreeMemory(); free == 0 || free >= card.Memory {
		t.Errorf("%d of %d bytes are said to be free", free, card.Memory)
	}
	greedy.Alloc(1024, int(card.Memory/1024))
	for d, want := range map[*Device]error{greedy: ErrOutOfMemory, modest: nil} {
		x, y, got := tensor.Tensor{Matrix: d.Scratch(1, 1)}, tensor.Tensor{Matrix: d.Alloc(1, 1)}, []float32{0}
		d.Write(x.Matrix, []float32{3})
		d.Linear(y, x, x, x)()
		d.Read(got, y.Matrix)
		d.Reset()
		if !errors.Is(d.Err(), want) || (got[0] == 12) != (want == nil) {
			t.Errorf("got %v and the error %v, want the error %v", got, d.Err(), want)
		}
	}
}

func TestGPUFaultIsKept(t *testing.T) {
	d, err := Open(visibleCards(t)[0], true)
	if err != nil || !strings.HasPrefix(d.card.Name, "Stand-in") {
		t.Skip("a fault would spoil a real GPU for the other tests")
	}
	defer d.Close()
	m := d.Alloc(1, 64)
	m.Cols, m.Stride = 65, 65
	d.Zero(m)
	if d.wait(); d.Err() == nil || !strings.Contains(d.Err().Error(), "CUDA_ERROR_ILLEGAL_ADDRESS") {
		t.Errorf("got %v, want an illegal address", d.Err())
	}
}

func TestNVRTCCompilesEveryKernel(t *testing.T) {
	folder := os.Getenv(cudatest.NVRTCVariable)
	if folder == "" {
		t.Skip(cudatest.NVRTCVariable + " does not name a folder with libnvrtc")
	}
	t.Setenv("CUDA_HOME", t.TempDir())
	if err := errors.Join(os.Symlink(folder, os.Getenv("CUDA_HOME")+"/lib"), compiler.load("libnvrtc", "libnvrtc-builtins", newestRelease)); err != nil {
		t.Fatal(err)
	}
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	for _, capability := range []int{turing, 90} {
		code, err := machineCode(capability)
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range cudatest.KernelNames(source) {
			if !bytes.Contains(code, []byte(".text."+name+"\x00")) {
				t.Errorf("sm_%d: no code for %s", capability, name)
			}
		}
	}
	if _, err := machineCode(990); !fault.Is(err) {
		t.Errorf("for a card from the future, got %v", err)
	}
}

func TestMissingDriverMattersOnlyWithACard(t *testing.T) {
	for _, c := range []struct {
		vendor, class string
		matters       bool
	}{{"0x10de", "0x030200", true}, {"0x10de", "0x040300", false}, {"0x8086", "0x030000", false}} {
		device := t.TempDir()
		if err := errors.Join(os.WriteFile(device+"/vendor", []byte(c.vendor+"\n"), 0o644), os.WriteFile(device+"/class", []byte(c.class+"\n"), 0o644)); err != nil {
			t.Fatal(err)
		}
		if err := missingDriver(filepath.Dir(device)); fault.Is(err) != c.matters {
			t.Errorf("vendor %s, class %s: got %v", c.vendor, c.class, err)
		}
		os.RemoveAll(device)
	}
}
