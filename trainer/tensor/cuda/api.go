package cuda

import (
	"bytes"
	"fmt"
	"unsafe"
)

// status is a CUresult, a cublasStatus_t or an nvrtcResult. Zero is success.
type status int32

// function is one entry point of a C library.
type function struct {
	name    string
	library *library
	address uintptr
}

// library is a C library and the functions that are used from it.
type library struct {
	title     string
	functions []*function
}

var driver, blas, compiler = &library{title: "CUDA driver"}, &library{title: "cuBLAS"}, &library{title: "NVRTC"}

// The _v2 names matter: the bare ones are the old 32-bit entry points.
var (
	cuInit             = driver.declare("cuInit")
	cuDriverVersion    = driver.declare("cuDriverGetVersion")
	cuErrorName        = driver.declare("cuGetErrorName")
	cuDeviceCount      = driver.declare("cuDeviceGetCount")
	cuDevice           = driver.declare("cuDeviceGet")
	cuDeviceName       = driver.declare("cuDeviceGetName")
	cuDeviceAttribute  = driver.declare("cuDeviceGetAttribute")
	cuDeviceMemory     = driver.declare("cuDeviceTotalMem_v2")
	cuSetContextFlags  = driver.declare("cuDevicePrimaryCtxSetFlags_v2")
	cuRetainContext    = driver.declare("cuDevicePrimaryCtxRetain")
	cuReleaseContext   = driver.declare("cuDevicePrimaryCtxRelease_v2")
	cuSetContext       = driver.declare("cuCtxSetCurrent")
	cuMemoryInfo       = driver.declare("cuMemGetInfo_v2")
	cuAlloc            = driver.declare("cuMemAlloc_v2")
	cuFree             = driver.declare("cuMemFree_v2")
	cuAllocPinned      = driver.declare("cuMemAllocHost_v2")
	cuFreePinned       = driver.declare("cuMemFreeHost")
	cuUpload           = driver.declare("cuMemcpyHtoDAsync_v2")
	cuDownload         = driver.declare("cuMemcpyDtoHAsync_v2")
	cuCreateStream     = driver.declare("cuStreamCreate")
	cuWaitForStream    = driver.declare("cuStreamSynchronize")
	cuDestroyStream    = driver.declare("cuStreamDestroy_v2")
	cuLoadModule       = driver.declare("cuModuleLoadData")
	cuUnloadModule     = driver.declare("cuModuleUnload")
	cuFindKernel       = driver.declare("cuModuleGetFunction")
	cuLaunch           = driver.declare("cuLaunchKernel")
	blasCreate         = blas.declare("cublasCreate_v2")
	blasDestroy        = blas.declare("cublasDestroy_v2")
	blasSetStream      = blas.declare("cublasSetStream_v2")
	blasSetWorkspace   = blas.declare("cublasSetWorkspace_v2")
	blasBatchedProduct = blas.declare("cublasGemmStridedBatchedEx")
	nvrtcVersion       = compiler.declare("nvrtcVersion")
	nvrtcCreate        = compiler.declare("nvrtcCreateProgram")
	nvrtcDestroy       = compiler.declare("nvrtcDestroyProgram")
	nvrtcCompile       = compiler.declare("nvrtcCompileProgram")
	nvrtcLogSize       = compiler.declare("nvrtcGetProgramLogSize")
	nvrtcLog           = compiler.declare("nvrtcGetProgramLog")
	nvrtcCodeSize      = compiler.declare("nvrtcGetCUBINSize")
	nvrtcCode          = compiler.declare("nvrtcGetCUBIN")
)

// Each constant has its name in NVIDIA's headers beside it.
const (
	outOfMemory        status = 2   // CUDA_ERROR_OUT_OF_MEMORY
	stubDriver         status = 34  // CUDA_ERROR_STUB_LIBRARY
	noDevice           status = 100 // CUDA_ERROR_NO_DEVICE
	blasOutOfMemory    status = 3   // CUBLAS_STATUS_ALLOC_FAILED
	nvrtcInvalidOption status = 5   // NVRTC_ERROR_INVALID_OPTION

	capabilityMajor   = 75          // CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR
	capabilityMinor   = 76          // CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR
	sleepWhileWaiting = 4           // CU_CTX_SCHED_BLOCKING_SYNC
	independentStream = 1           // CU_STREAM_NON_BLOCKING
	asStored          = 0           // CUBLAS_OP_N
	transposed        = 1           // CUBLAS_OP_T
	float32Values     = 0           // CUDA_R_32F
	computeFP32       = 68          // CUBLAS_COMPUTE_32F
	computeTF32       = 77          // CUBLAS_COMPUTE_32F_FAST_TF32
	defaultAlgorithm  = ^uintptr(0) // CUBLAS_GEMM_DEFAULT
)

func (l *library) declare(name string) *function {
	f := &function{name: name, library: l}
	l.functions = append(l.functions, f)
	return f
}

func (l *library) bind(handle uintptr) (err error) {
	for _, f := range l.functions {
		if f.address, err = findSymbol(handle, f.name); err != nil {
			return err
		}
	}
	return nil
}

// try is call with the status as an error.
//
//go:uintptrescapes
func (f *function) try(args ...uintptr) error { return f.failure(f.call(args...)) }

func (f *function) failure(s status) error {
	var name *[64]byte
	switch {
	case s == 0:
		return nil
	case f.library == driver && s == outOfMemory, f.library == blas && s == blasOutOfMemory:
		return ErrOutOfMemory
	case f.library == driver && cuErrorName.call(uintptr(s), uintptr(unsafe.Pointer(&name))) == 0:
		length := 0
		for length < len(name) && name[length] != 0 {
			length++
		}
		return fmt.Errorf("%s failed with %s", f.name, name[:length])
	}
	return fmt.Errorf("%s failed with %s status %d", f.name, f.library.title, s)
}

func cString(text string) *byte { return &append([]byte(text), 0)[0] }

func goString(text []byte) string {
	text, _, _ = bytes.Cut(text, []byte{0})
	return string(text)
}
