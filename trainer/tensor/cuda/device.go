// Package cuda computes on NVIDIA GPUs, with cuBLAS and kernels of its own. It loads the driver, cuBLAS and NVRTC
// at run time, so that building needs neither cgo nor the CUDA toolkit.
//
// Each Device has its own stream: open one for each trial, and they share a GPU. Operations only queue work;
// Read is what waits. Results are repeatable, since no sum depends on the order in which threads run.
package cuda

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"unsafe"

	"github.com/parsetune/parsetune/analysis/fault"
)

// ErrOutOfMemory spoils only the Device that met it. Any other failure may spoil the GPU for the whole process.
var ErrOutOfMemory = errors.New("the GPU is out of memory")

// workspaceBytes is what NVIDIA recommends for cuBLAS on Hopper, and is more than older cards need.
const workspaceBytes = 32 << 20

// Device is a tensor.Device on one GPU.
type Device struct {
	card                          Card
	compute                       uintptr // how cuBLAS multiplies
	context, stream, module, blas uintptr
	err                           error

	blocks   map[uint64]bool // every address from the driver
	arena    arena
	staging  staging
	uploaded uploaded
	launcher launcher
}

// Open starts a device on a card. Products are in tf32 where the card has it, unless fp32 is asked for.
func Open(card Card, fp32 bool) (*Device, error) {
	if card.Capability < turing {
		return nil, &fault.Error{
			Cause:  fmt.Sprintf("its compute capability is %d.%d, and 7.5 is needed", card.Capability/10, card.Capability%10),
			Remedy: "use a card from 2018 or later (T4, GeForce RTX 20), or --device cpu",
		}
	}
	if err := loadToolkit(); err != nil {
		return nil, err
	}
	code, err := machineCode(card.Capability)
	if err != nil {
		return nil, err
	}
	d := &Device{card: card, compute: computeFP32, blocks: map[uint64]bool{}, uploaded: newUploaded(), launcher: launcher{kernels: map[string]uintptr{}}}
	if !fp32 && card.Capability >= ampere {
		d.compute = computeTF32
	}
	// Waiting trials should leave the cores to those that decode trees. If this is refused, they spin instead.
	cuSetContextFlags.call(uintptr(card.handle), sleepWhileWaiting)
	if err := cuRetainContext.try(uintptr(unsafe.Pointer(&d.context)), uintptr(card.handle)); err != nil {
		return nil, err
	}
	d.do(cuCreateStream, uintptr(unsafe.Pointer(&d.stream)), independentStream)
	d.do(cuLoadModule, uintptr(unsafe.Pointer(&d.module)), uintptr(unsafe.Pointer(&code[0])))
	d.do(cuAllocPinned, uintptr(unsafe.Pointer(&d.staging.bytes)), stagingBytes)
	d.do(blasCreate, uintptr(unsafe.Pointer(&d.blas)))
	d.do(blasSetStream, d.blas, d.stream)
	d.do(blasSetWorkspace, d.blas, uintptr(d.allocate(workspaceBytes)), workspaceBytes) // after the stream, which resets it
	if err := d.err; err != nil {
		_ = d.Close() // the first failure is the one to report
		return nil, err
	}
	return d, nil
}

// Name is "cuda".
func (*Device) Name() string { return "cuda" }

// Describe names the card and the precision of its products.
func (d *Device) Describe() string {
	if d.RoundsProducts() {
		return d.card.Name + ", tf32 products"
	}
	return d.card.Name + ", fp32 products"
}

// RoundsProducts reports whether the factors of matrix products are rounded to tf32.
func (d *Device) RoundsProducts() bool { return d.compute == computeTF32 }

// FreeMemory is the number of bytes on the card that no process holds.
func (d *Device) FreeMemory() uint64 {
	var free, total uint64
	d.do(cuMemoryInfo, uintptr(unsafe.Pointer(&free)), uintptr(unsafe.Pointer(&total)))
	return free
}

// Err is the first failure. That of a kernel shows only once something has waited for it.
func (d *Device) Err() error { return d.err }

// Close releases everything, also after a failure. The last device on a card takes the card's context with it.
func (d *Device) Close() (err error) {
	if d.context == 0 {
		return nil
	}
	release := func(f *function, handle uintptr) {
		if handle != 0 {
			err = cmp.Or(err, d.inContext(f, handle))
		}
	}
	release(cuWaitForStream, d.stream)
	release(blasDestroy, d.blas)
	for address := range d.blocks {
		release(cuFree, uintptr(address))
	}
	release(cuFreePinned, uintptr(unsafe.Pointer(d.staging.bytes)))
	release(cuUnloadModule, d.module)
	release(cuDestroyStream, d.stream)
	d.context, d.staging.bytes, d.err = 0, nil, cmp.Or(d.err, errors.New("the device is closed"))
	return cmp.Or(err, cuReleaseContext.try(uintptr(d.card.handle)))
}

// do calls f unless the device has failed, and keeps its failure.
//
//go:uintptrescapes
func (d *Device) do(f *function, args ...uintptr) {
	if d.err == nil {
		d.err = d.inContext(f, args...)
	}
}

// inContext sets the context for each call, as it belongs to a thread and goroutines wander between threads.
func (d *Device) inContext(f *function, args ...uintptr) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := cuSetContext.try(d.context); err != nil {
		return err
	}
	return f.try(args...)
}
