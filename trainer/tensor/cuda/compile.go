package cuda

import (
	"crypto/sha256"
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"unsafe"

	"github.com/google/renameio/v2/maybe"

	"github.com/parsetune/parsetune/analysis/fault"
)

var (
	//go:embed kernels/common.cu
	commonSource string
	//go:embed kernels/elements.cu
	elementsSource string
	//go:embed kernels/lstm.cu
	lstmSource string
	//go:embed kernels/scores.cu
	scoresSource string

	source = commonSource + elementsSource + lstmSource + scoresSource
)

// compiling makes trials that start together wait for one compilation.
var compiling sync.Mutex

// machineCode gives the kernels for a compute capability, from the user's cache if they are there.
func machineCode(capability int) ([]byte, error) {
	compiling.Lock()
	defer compiling.Unlock()
	var major, minor int32
	if err := nvrtcVersion.try(uintptr(unsafe.Pointer(&major)), uintptr(unsafe.Pointer(&minor))); err != nil {
		return nil, err
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return compile(capability)
	}
	path := filepath.Join(cache, "parsetune", fmt.Sprintf("kernels-sm%d-nvrtc%d.%d-%.8x", capability, major, minor, sha256.Sum256([]byte(source))))
	// The driver is not told the code's length, so damaged code could crash it: a checksum leads the file.
	if stored, err := os.ReadFile(path); err == nil && len(stored) > sha256.Size {
		if code := stored[sha256.Size:]; sha256.Sum256(code) == [sha256.Size]byte(stored) {
			return code, nil
		}
	}
	code, err := compile(capability)
	if err == nil && os.MkdirAll(filepath.Dir(path), 0o700) == nil {
		checksum := sha256.Sum256(code)
		_ = maybe.WriteFile(path, append(checksum[:], code...), 0o600) // without a cache, the next start compiles again
	}
	return code, err
}

func compile(capability int) ([]byte, error) {
	var program uintptr
	if err := nvrtcCreate.try(uintptr(unsafe.Pointer(&program)), uintptr(unsafe.Pointer(cString(source))), uintptr(unsafe.Pointer(cString("parsetune.cu"))), 0, 0, 0); err != nil {
		return nil, err
	}
	defer func() { nvrtcDestroy.call(uintptr(unsafe.Pointer(&program))) }()
	options := []*byte{cString(fmt.Sprintf("--gpu-architecture=sm_%d", capability)), cString("--std=c++17")}
	switch status := nvrtcCompile.call(program, uintptr(len(options)), uintptr(unsafe.Pointer(&options[0]))); status {
	case 0:
		return programOutput(program, nvrtcCodeSize, nvrtcCode)
	case nvrtcInvalidOption:
		return nil, &fault.Error{
			Cause:  fmt.Sprintf("the NVRTC found is older than this GPU (compute capability %d.%d)", capability/10, capability%10),
			Remedy: "install a newer CUDA toolkit, or upgrade the pip or conda packages of NVRTC and cuBLAS",
		}
	default:
		log, _ := programOutput(program, nvrtcLogSize, nvrtcLog) // the status is the error; the log only explains it
		return nil, fmt.Errorf("%w: %s", nvrtcCompile.failure(status), goString(log))
	}
}

func programOutput(program uintptr, measure, fetch *function) ([]byte, error) {
	var size uint64
	if err := measure.try(program, uintptr(unsafe.Pointer(&size))); err != nil {
		return nil, err
	}
	output := make([]byte, size)
	return output, fetch.try(program, uintptr(unsafe.Pointer(unsafe.SliceData(output))))
}
