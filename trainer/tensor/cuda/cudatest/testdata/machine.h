// The pretended machine. Work waits on its stream until the host waits for it, as late as a real GPU could do it.
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <vector>

struct CUctx_st {
    int index, capability;
    int retained = 0, objects = 0; // objects are streams, modules, handles and blocks of memory
    size_t used = 0;
    long launches = 0;
    CUresult fault = CUDA_SUCCESS; // sticks until the context is destroyed
};
struct CUstream_st {
    CUcontext context;
    std::vector<std::function<void()>> queue;
};
struct Block {
    CUcontext context;
    size_t bytes;
    bool pinned;
};
struct IllegalAddress {};

static std::deque<CUctx_st> cards;
static std::map<const char*, Block> blocks;
static std::recursive_mutex machineLock;
static thread_local CUcontext current;

static long setting(const char* name, long otherwise) { return getenv(name) ? atol(getenv(name)) : otherwise; }
static size_t cardMemory() { return setting("STANDIN_MEGABYTES", 4096) << 20; }

static std::vector<int> numbers(const char* list) {
    std::vector<int> all;
    for (char* end; *list; list = *end ? end + 1 : end) all.push_back(strtol(list, &end, 10));
    return all;
}

static void checkRange(const void* first, size_t bytes, bool pinned = false) {
    std::lock_guard lock(machineLock);
    auto after = blocks.upper_bound((const char*)first);
    if (after == blocks.begin()) throw IllegalAddress();
    auto& [start, block] = *--after;
    if ((const char*)first + bytes > start + block.bytes || block.context != current || block.pinned != pinned) throw IllegalAddress();
}

static void checkMatrix(const float* first, long rows, long cols, long stride) {
    if (stride < cols || (size_t)first % 4) throw IllegalAddress();
    checkRange(first, 4 * ((rows - 1) * stride + cols));
}

static bool inContext(CUcontext context) { return context && context == current && context->retained; }

static void countObjects(int change) {
    std::lock_guard lock(machineLock);
    current->objects += change;
}

static CUresult enqueue(CUstream stream, std::function<void()> work) {
    if (!stream || !inContext(stream->context)) return CUDA_ERROR_INVALID_CONTEXT;
    stream->queue.push_back(std::move(work));
    return current->fault;
}

static CUresult allocate(void** out, size_t bytes, bool pinned) {
    std::lock_guard lock(machineLock);
    if (!inContext(current)) return CUDA_ERROR_INVALID_CONTEXT;
    if (bytes == 0) return CUDA_ERROR_INVALID_VALUE;
    if (!pinned && current->used + bytes > cardMemory()) return CUDA_ERROR_OUT_OF_MEMORY;
    *out = memset(aligned_alloc(256, (bytes + 255) / 256 * 256), 0xff, bytes); // NaN
    blocks[(char*)*out] = {current, bytes, pinned};
    current->used += pinned ? 0 : bytes;
    current->objects++;
    return CUDA_SUCCESS;
}

static CUresult release(void* first, bool pinned) {
    std::lock_guard lock(machineLock);
    auto found = blocks.find((char*)first);
    if (found == blocks.end() || found->second.pinned != pinned) return CUDA_ERROR_INVALID_VALUE;
    if (!inContext(found->second.context)) return CUDA_ERROR_INVALID_CONTEXT;
    current->used -= pinned ? 0 : found->second.bytes;
    current->objects--;
    blocks.erase(found);
    free(first);
    return CUDA_SUCCESS;
}
