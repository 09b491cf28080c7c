// The device's own kernels, compiled for the host. source.cu is their text, and names.h lists them as ENTRY(name).
#include <tuple>

namespace kernels {
struct Position { unsigned x; };
static thread_local Position blockIdx, blockDim, threadIdx;
#define __global__ __attribute__((visibility("hidden")))
#define __device__
#define EXPECT(condition) if (!(condition)) throw IllegalAddress()
#include "source.cu"

static void check(const Matrix& m) { if (m.rows) checkMatrix(m.values, m.rows, m.cols, m.stride); }
static void check(const Indices& index) { checkRange(index.values, 4 * index.count); }
static void check(double) {}

// bind copies the arguments, as a launch does. It gives nothing if there are too few or too many.
template <auto kernel, class... Parameters>
std::function<void()> bind(void (*)(Parameters...), void** given, unsigned blocks, unsigned threads, bool backwards) {
    for (size_t i = 0; i <= sizeof...(Parameters); i++) {
        if ((given[i] == nullptr) != (i == sizeof...(Parameters))) return nullptr;
    }
    std::tuple<Parameters...> arguments{*(Parameters*)*given++...};
    return [=] {
        std::apply([](auto&... argument) { (check(argument), ...); }, arguments);
        blockDim.x = threads;
        for (unsigned block = 0; block < blocks; block++) {
            for (unsigned thread = 0; thread < threads; thread++) {
                blockIdx.x = backwards ? blocks - 1 - block : block;
                threadIdx.x = backwards ? threads - 1 - thread : thread;
                std::apply(kernel, arguments);
            }
        }
    };
}
} // namespace kernels

struct CUfunc_st {
    const char* name;
    std::function<void()> (*bind)(void** arguments, unsigned blocks, unsigned threads, bool backwards);
};

#define ENTRY(name) {#name, [](void** a, unsigned b, unsigned t, bool backwards) { return kernels::bind<kernels::name>(kernels::name, a, b, t, backwards); }},
static CUfunc_st functions[] = {
#include "names.h"
};
