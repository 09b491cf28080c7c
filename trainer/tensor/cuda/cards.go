package cuda

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"unsafe"

	"github.com/parsetune/parsetune/analysis/fault"
)

// Compute capabilities, as ten times the major number plus the minor.
const turing, ampere = 75, 80

const installDriver = "install NVIDIA's driver, version 525 or later, and check that nvidia-smi runs; in a container, pass the GPU in (docker run --gpus all)"

var errNoGPU = errors.New("no NVIDIA GPU is visible")

// Card is one GPU.
type Card struct {
	Index      int // among those that CUDA_VISIBLE_DEVICES leaves visible
	Name       string
	Capability int    // 90 for compute capability 9.0
	Memory     uint64 // in bytes
	handle     int32
}

// Cards lists the visible GPUs. A machine without one has none and no error. A GPU without a working driver
// is a *fault.Error that says what to install.
func Cards() ([]Card, error) {
	if _, err := loadDriver(); errors.Is(err, errNoGPU) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var count int32
	if err := cuDeviceCount.try(uintptr(unsafe.Pointer(&count))); err != nil {
		return nil, err
	}
	cards := make([]Card, count)
	for i := range cards {
		if err := cards[i].query(i); err != nil {
			return nil, err
		}
	}
	return cards, nil
}

func (c *Card) query(index int) error {
	var name [256]byte
	var major, minor int32
	if err := cuDevice.try(uintptr(unsafe.Pointer(&c.handle)), uintptr(index)); err != nil {
		return err
	}
	err := cmp.Or(
		cuDeviceName.try(uintptr(unsafe.Pointer(&name)), uintptr(len(name)), uintptr(c.handle)),
		cuDeviceAttribute.try(uintptr(unsafe.Pointer(&major)), capabilityMajor, uintptr(c.handle)),
		cuDeviceAttribute.try(uintptr(unsafe.Pointer(&minor)), capabilityMinor, uintptr(c.handle)),
		cuDeviceMemory.try(uintptr(unsafe.Pointer(&c.Memory)), uintptr(c.handle)),
	)
	c.Index, c.Name, c.Capability = index, goString(name[:]), int(10*major+minor)
	return err
}

// loadDriver starts the driver, and gives the newest major release of CUDA that it runs.
var loadDriver = sync.OnceValues(func() (release int, err error) {
	if visible, set := os.LookupEnv("CUDA_VISIBLE_DEVICES"); !supported || set && (visible == "" || visible == "-1") {
		return 0, errNoGPU
	}
	handle, err := openLibrary("libcuda.so.1")
	if err != nil {
		return 0, missingDriver("/sys/bus/pci/devices")
	}
	if err := driver.bind(handle); err != nil {
		return 0, &fault.Error{Cause: fmt.Sprintf("NVIDIA's driver is too old: %v", err), Remedy: installDriver}
	}
	switch status := cuInit.call(0); status {
	case 0:
	case noDevice:
		return 0, errNoGPU
	case stubDriver:
		return 0, missingDriver("/sys/bus/pci/devices")
	default:
		return 0, &fault.Error{
			Cause:  fmt.Sprintf("NVIDIA's driver does not start: %v", cuInit.failure(status)),
			Remedy: "see whether nvidia-smi runs; a driver that has just been updated needs a reboot",
		}
	}
	var version int32
	if err := cuDriverVersion.try(uintptr(unsafe.Pointer(&version))); err != nil {
		return 0, err
	}
	if release = int(version / 1000); release < oldestRelease {
		return 0, &fault.Error{
			Cause:  fmt.Sprintf("NVIDIA's driver is too old: it runs CUDA %d, and %d is needed", release, oldestRelease),
			Remedy: installDriver,
		}
	}
	return release, nil
})

// missingDriver is a fault only if there is a card to drive: a display controller of NVIDIA's on the PCI bus.
func missingDriver(pciDevices string) error {
	begins := func(path, prefix string) bool {
		text, err := os.ReadFile(path)
		return err == nil && bytes.HasPrefix(text, []byte(prefix))
	}
	for _, vendor := range matches([]string{pciDevices}, "*/vendor") {
		if begins(vendor, "0x10de") && begins(filepath.Join(filepath.Dir(vendor), "class"), "0x03") {
			return &fault.Error{Cause: "there is an NVIDIA GPU, but no driver for it (libcuda.so.1)", Remedy: installDriver}
		}
	}
	return errNoGPU
}
