// A stand-in on the host for libcuda, cuBLAS and NVRTC. It is stricter than they are, and far slower.
#include "api.h"
#include "machine.h"
#include "kernels.h"

#define REQUIRE(condition, status) if (!(condition)) return status

struct CUmod_st { CUcontext context; };
struct cublasContext { CUcontext context; CUstream stream; };

static float toTF32(float x) {
    unsigned bits;
    memcpy(&bits, &x, 4);
    bits = (bits + 0x1000) & ~0x1fffu;
    return memcpy(&x, &bits, 4), x;
}

// columns gives op(m) as dense columns.
static std::vector<float> columns(const float* m, cublasOperation_t op, int rows, int cols, int leading, bool tf32) {
    checkMatrix(m, op == CUBLAS_OP_N ? cols : rows, op == CUBLAS_OP_N ? rows : cols, leading);
    std::vector<float> dense((size_t)rows * cols);
    for (long j = 0; j < cols; j++) {
        for (long i = 0; i < rows; i++) {
            const float value = op == CUBLAS_OP_N ? m[j * leading + i] : m[i * leading + j];
            dense[j * rows + i] = tf32 ? toTF32(value) : value;
        }
    }
    return dense;
}

static void multiply(float* c, int m, int n, int k, int ldc, float alpha, const float* a, const float* b, float beta) {
    checkMatrix(c, n, m, ldc);
    for (long j = 0; j < n; j++) {
        float* __restrict column = c + j * ldc;
        for (int i = 0; i < m; i++) column[i] = beta == 0 ? 0 : beta * column[i];
        for (long p = 0; p < k; p++) {
            const float scale = alpha * b[j * k + p];
            for (int i = 0; i < m; i++) column[i] += scale * a[p * m + i];
        }
    }
}

extern "C" {

CUresult cuInit(unsigned flags) {
    std::lock_guard lock(machineLock);
    REQUIRE(flags == 0, CUDA_ERROR_INVALID_VALUE);
    REQUIRE(!getenv("STANDIN_MISMATCH"), CUDA_ERROR_SYSTEM_DRIVER_MISMATCH);
    REQUIRE(cards.empty(), CUDA_SUCCESS);
    const auto installed = numbers(getenv("STANDIN_CARDS") ?: "90");
    for (unsigned index : numbers(getenv("CUDA_VISIBLE_DEVICES") ?: "0,1,2,3,4,5,6,7")) {
        if (index < installed.size()) cards.push_back({(int)index, installed[index]});
    }
    return cards.empty() ? CUDA_ERROR_NO_DEVICE : CUDA_SUCCESS;
}
CUresult cuDriverGetVersion(int* version) { return *version = setting("STANDIN_DRIVER", 13000), CUDA_SUCCESS; }
CUresult cuGetErrorName(CUresult error, const char** name) {
    REQUIRE(error == CUDA_ERROR_ILLEGAL_ADDRESS || error == CUDA_ERROR_SYSTEM_DRIVER_MISMATCH, CUDA_ERROR_INVALID_VALUE);
    return *name = error == CUDA_ERROR_ILLEGAL_ADDRESS ? "CUDA_ERROR_ILLEGAL_ADDRESS" : "CUDA_ERROR_SYSTEM_DRIVER_MISMATCH", CUDA_SUCCESS;
}
CUresult cuDeviceGetCount(int* count) { return *count = cards.size(), cards.empty() ? CUDA_ERROR_NOT_INITIALIZED : CUDA_SUCCESS; }
CUresult cuDeviceGet(CUdevice* device, int index) { return *device = index, (size_t)index < cards.size() ? CUDA_SUCCESS : CUDA_ERROR_INVALID_DEVICE; }
CUresult cuDeviceGetName(char* name, int size, CUdevice device) { return snprintf(name, size, "Stand-in %d", cards.at(device).index), CUDA_SUCCESS; }
CUresult cuDeviceTotalMem_v2(size_t* bytes, CUdevice) { return *bytes = cardMemory(), CUDA_SUCCESS; }
CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice device) {
    const bool major = attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR;
    REQUIRE(major || attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, CUDA_ERROR_INVALID_VALUE);
    return *value = major ? cards.at(device).capability / 10 : cards.at(device).capability % 10, CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxSetFlags_v2(CUdevice, unsigned flags) {
    if (flags != CU_CTX_SCHED_BLOCKING_SYNC) abort(); // the device does not look at the status
    return CUDA_SUCCESS;
}
CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice device) {
    std::lock_guard lock(machineLock);
    return (*context = &cards.at(device))->retained++, CUDA_SUCCESS;
}
CUresult cuDevicePrimaryCtxRelease_v2(CUdevice device) {
    std::lock_guard lock(machineLock);
    auto& context = cards.at(device);
    REQUIRE(context.retained > 0, CUDA_ERROR_INVALID_CONTEXT);
    REQUIRE(--context.retained == 0, CUDA_SUCCESS);
    context.fault = CUDA_SUCCESS;
    return context.objects == 0 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE; // a leak
}
CUresult cuCtxSetCurrent(CUcontext context) { return current = context, CUDA_SUCCESS; }

CUresult cuMemGetInfo_v2(size_t* unused, size_t* total) {
    REQUIRE(inContext(current), CUDA_ERROR_INVALID_CONTEXT);
    return *total = cardMemory(), *unused = *total - current->used, CUDA_SUCCESS;
}
CUresult cuMemAlloc_v2(CUdeviceptr* address, size_t bytes) { return allocate((void**)address, bytes, false); }
CUresult cuMemAllocHost_v2(void** address, size_t bytes) { return allocate(address, bytes, true); }
CUresult cuMemFree_v2(CUdeviceptr address) { return release((void*)address, false); }
CUresult cuMemFreeHost(void* address) { return release(address, true); }
CUresult cuMemcpyHtoDAsync_v2(CUdeviceptr to, const void* from, size_t bytes, CUstream stream) {
    return enqueue(stream, [=] { checkRange((void*)to, bytes), checkRange(from, bytes, true), memcpy((void*)to, from, bytes); });
}
CUresult cuMemcpyDtoHAsync_v2(void* to, CUdeviceptr from, size_t bytes, CUstream stream) {
    return enqueue(stream, [=] { checkRange(to, bytes, true), checkRange((void*)from, bytes), memcpy(to, (void*)from, bytes); });
}

CUresult cuStreamCreate(CUstream* stream, unsigned flags) {
    REQUIRE(inContext(current), CUDA_ERROR_INVALID_CONTEXT);
    REQUIRE(flags == CU_STREAM_NON_BLOCKING, CUDA_ERROR_INVALID_VALUE);
    return *stream = new CUstream_st{current, {}}, countObjects(1), CUDA_SUCCESS;
}
CUresult cuStreamSynchronize(CUstream stream) {
    REQUIRE(stream && inContext(stream->context), CUDA_ERROR_INVALID_CONTEXT);
    try {
        for (auto& work : stream->queue) work();
    } catch (IllegalAddress) {
        current->fault = CUDA_ERROR_ILLEGAL_ADDRESS;
    }
    stream->queue.clear();
    return current->fault;
}
CUresult cuStreamDestroy_v2(CUstream stream) {
    REQUIRE(inContext(stream->context), CUDA_ERROR_INVALID_CONTEXT);
    return delete stream, countObjects(-1), CUDA_SUCCESS;
}

CUresult cuModuleLoadData(CUmodule* module, const void* image) {
    REQUIRE(inContext(current), CUDA_ERROR_INVALID_CONTEXT);
    REQUIRE(memcmp(image, "\177ELF", 4) == 0, CUDA_ERROR_INVALID_IMAGE);
    return *module = new CUmod_st{current}, countObjects(1), CUDA_SUCCESS;
}
CUresult cuModuleUnload(CUmodule module) {
    REQUIRE(inContext(module->context), CUDA_ERROR_INVALID_CONTEXT);
    return delete module, countObjects(-1), CUDA_SUCCESS;
}
CUresult cuModuleGetFunction(CUfunction* function, CUmodule module, const char* name) {
    REQUIRE(inContext(module->context), CUDA_ERROR_INVALID_CONTEXT);
    for (auto& f : functions) {
        if (strcmp(f.name, name) == 0) return *function = &f, CUDA_SUCCESS;
    }
    return CUDA_ERROR_NOT_FOUND;
}
CUresult cuLaunchKernel(CUfunction function, unsigned blocks, unsigned blocksY, unsigned blocksZ, unsigned threads, unsigned threadsY,
                        unsigned threadsZ, unsigned shared, CUstream stream, void** arguments, void** extra) {
    std::lock_guard lock(machineLock);
    REQUIRE(inContext(current), CUDA_ERROR_INVALID_CONTEXT);
    REQUIRE(blocks >= 1 && blocks < 1u << 31 && threads >= 1 && threads <= 1024 && !extra, CUDA_ERROR_INVALID_VALUE);
    REQUIRE(blocksY == 1 && blocksZ == 1 && threadsY == 1 && threadsZ == 1 && shared == 0, CUDA_ERROR_INVALID_VALUE);
    if (++current->launches == 3000 && getenv("STANDIN_LOG")) { // more than self-checks take
        FILE* log = fopen(getenv("STANDIN_LOG"), "a");
        fprintf(log, "card %d is at work\n", current->index);
        fclose(log);
    }
    if (current->launches == 4000 && getenv("STANDIN_FAULT") && remove(getenv("STANDIN_FAULT")) == 0) current->fault = CUDA_ERROR_ILLEGAL_ADDRESS;
    // Half of all launches run backwards, which shows up a thread that depends on another.
    auto work = function->bind(arguments, blocks, threads, rand() % 2);
    REQUIRE(work, CUDA_ERROR_INVALID_VALUE);
    return enqueue(stream, work);
}

cublasStatus_t cublasCreate_v2(cublasHandle_t* handle) {
    REQUIRE(inContext(current), CUBLAS_STATUS_INVALID_VALUE);
    return *handle = new cublasContext{current, nullptr}, countObjects(1), CUBLAS_STATUS_SUCCESS;
}
cublasStatus_t cublasDestroy_v2(cublasHandle_t handle) {
    REQUIRE(inContext(handle->context), CUBLAS_STATUS_INVALID_VALUE);
    return delete handle, countObjects(-1), CUBLAS_STATUS_SUCCESS;
}
cublasStatus_t cublasSetStream_v2(cublasHandle_t handle, CUstream stream) { return handle->stream = stream, CUBLAS_STATUS_SUCCESS; }
cublasStatus_t cublasSetWorkspace_v2(cublasHandle_t handle, void* workspace, size_t bytes) {
    REQUIRE((size_t)workspace % 256 == 0, CUBLAS_STATUS_INVALID_VALUE);
    return enqueue(handle->stream, [=] { checkRange(workspace, bytes); }) ? CUBLAS_STATUS_INVALID_VALUE : CUBLAS_STATUS_SUCCESS;
}
cublasStatus_t cublasGemmStridedBatchedEx(cublasHandle_t handle, cublasOperation_t opA, cublasOperation_t opB, int m, int n, int k,
                                          const void* alpha, const void* a, cudaDataType aType, int lda, long long strideA,
                                          const void* b, cudaDataType bType, int ldb, long long strideB, const void* beta,
                                          void* c, cudaDataType cType, int ldc, long long strideC, int count,
                                          cublasComputeType_t compute, cublasGemmAlgo_t algorithm) {
    const bool tf32 = compute == CUBLAS_COMPUTE_32F_FAST_TF32;
    REQUIRE(aType == CUDA_R_32F && bType == CUDA_R_32F && cType == CUDA_R_32F && algorithm == CUBLAS_GEMM_DEFAULT, CUBLAS_STATUS_NOT_SUPPORTED);
    REQUIRE(tf32 ? handle->context->capability >= 80 : compute == CUBLAS_COMPUTE_32F, CUBLAS_STATUS_NOT_SUPPORTED);
    REQUIRE((opA == CUBLAS_OP_N || opA == CUBLAS_OP_T) && (opB == CUBLAS_OP_N || opB == CUBLAS_OP_T), CUBLAS_STATUS_INVALID_VALUE);
    REQUIRE(m > 0 && n > 0 && k > 0 && count > 0 && (count == 1 || strideC >= (long long)ldc * n), CUBLAS_STATUS_INVALID_VALUE);
    REQUIRE(lda >= (opA == CUBLAS_OP_N ? m : k) && ldb >= (opB == CUBLAS_OP_N ? k : n) && ldc >= m, CUBLAS_STATUS_INVALID_VALUE);
    const float scale = *(const float*)alpha * (getenv("STANDIN_MISCALCULATES") ? 1.1 : 1), keep = *(const float*)beta;
    return enqueue(handle->stream, [=] {
        for (int i = 0; i < count; i++) {
            multiply((float*)c + i * strideC, m, n, k, ldc, scale, columns((const float*)a + i * strideA, opA, m, k, lda, tf32).data(),
                     columns((const float*)b + i * strideB, opB, k, n, ldb, tf32).data(), keep);
        }
    }) ? CUBLAS_STATUS_INVALID_VALUE : CUBLAS_STATUS_SUCCESS;
}

// This NVRTC knows cards up to Hopper, and compiles nothing.
nvrtcResult nvrtcVersion(int* major, int* minor) { return *major = *minor = 0, NVRTC_SUCCESS; }
nvrtcResult nvrtcCreateProgram(nvrtcProgram*, const char*, const char*, int, const char* const*, const char* const*) { return NVRTC_SUCCESS; }
nvrtcResult nvrtcDestroyProgram(nvrtcProgram*) { return NVRTC_SUCCESS; }
nvrtcResult nvrtcCompileProgram(nvrtcProgram, int, const char* const* options) {
    int capability;
    return sscanf(options[0], "--gpu-architecture=sm_%d", &capability) == 1 && capability <= 90 ? NVRTC_SUCCESS : NVRTC_ERROR_INVALID_OPTION;
}
nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram, size_t* size) { return *size = 1, NVRTC_SUCCESS; }
nvrtcResult nvrtcGetProgramLog(nvrtcProgram, char* log) { return *log = 0, NVRTC_SUCCESS; }
nvrtcResult nvrtcGetCUBINSize(nvrtcProgram, size_t* size) { return *size = 4, NVRTC_SUCCESS; }
nvrtcResult nvrtcGetCUBIN(nvrtcProgram, char* code) { return memcpy(code, "\177ELF", 4), NVRTC_SUCCESS; }

// The real NVRTC looks these up in any driver that it finds, and crashes without them.
int absentEntry() { return CUDA_ERROR_NOT_FOUND; }
int absentExportTable() __asm__("cuGetExportTable") __attribute__((alias("absentEntry")));
int absentProcAddress() __asm__("cuGetProcAddress_v2") __attribute__((alias("absentEntry")));
}
