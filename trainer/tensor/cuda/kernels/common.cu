// Every kernel gives one thread to each element (i,j) of its first argument. Threads never communicate, and no two
// write the same value, so results do not depend on scheduling and a host can run the same source in a loop.

#ifndef EXPECT
#define EXPECT(condition) // a bounds check, in host builds
#endif

#define KERNEL extern "C" __global__ void

#define ELEMENT(i, j, m)                                                \
    const unsigned element = blockIdx.x * blockDim.x + threadIdx.x;     \
    if (element >= (unsigned)(m).rows * (m).cols) return;               \
    [[maybe_unused]] const int i = element / (m).cols, j = element % (m).cols

struct Matrix {
    float* values;
    int rows, cols, stride;

    __device__ float& operator()(int i, int j) const {
        EXPECT(0 <= i && i < rows && 0 <= j && j < cols);
        return values[(long long)i * stride + j];
    }
    // For an operand that may be absent.
    __device__ float valueOr(float absent, int i, int j) const { return rows ? (*this)(i, j) : absent; }
};

struct Indices {
    const int* values;
    int count;

    __device__ int operator[](int i) const {
        EXPECT(0 <= i && i < count);
        return values[i];
    }
};

static_assert(sizeof(Matrix) == 24 && sizeof(Indices) == 16, "launch.go packs these");
