// A matrix times one vector, with a whole block for each row. The blocks are short and
// many, so they read the matrix nearly in order and all finish at nearly the same time.
// Launch: a block of THREADS threads for each row of `matrix`. Its rows and `vector`
// are whole, aligned chunks. The sum for row r goes to `sums[r * stride]`.
#include "common/block.cuh"
#include "common/operators.cuh"
#include "tensor-cores/common.cuh"

// ANCHOR: kernel
constexpr int THREADS = 256;
constexpr int AT_ONCE = 2; // The chunks of the row that a thread asks for together.

// A bf16 is the upper half of a float.
__device__ float dot(uint4 a, uint4 b) {
    unsigned left[] = {a.x, a.y, a.z, a.w}, right[] = {b.x, b.y, b.z, b.w};
    float sum = 0;
    for (int i = 0; i < 4; ++i) {
        sum += __uint_as_float(left[i] << 16) * __uint_as_float(right[i] << 16);
        sum += __uint_as_float(left[i] & ~0xffff) * __uint_as_float(right[i] & ~0xffff);
    }
    return sum;
}

extern "C" __global__ void __launch_bounds__(THREADS)
multiply(Operand matrix, const uint4* vector, bf16* sums, int stride) {
    auto row = reinterpret_cast<const uint4*>(matrix.address(blockIdx.x, 0));
    int chunks = matrix.columns / CHUNK;
    float sum = 0;
#pragma unroll 1
    for (int first = threadIdx.x; first < chunks; first += AT_ONCE * THREADS) {
        uint4 left[AT_ONCE] = {}, right[AT_ONCE] = {};
        for (int i = 0; i < AT_ONCE; ++i)
            if (int at = first + i * THREADS; at < chunks)
                left[i] = row[at], right[i] = vector[at];
        for (int i = 0; i < AT_ONCE; ++i) sum += dot(left[i], right[i]);
    }
    sum = kit::reduce_to_first_thread<THREADS>(sum, kit::Sum<float>());
    if (threadIdx.x == 0) sums[size_t(blockIdx.x) * stride] = __float2bfloat16(sum);
}
// ANCHOR_END: kernel
