// A product that does nothing else, and the sum that must then follow it.
//
// Launch: `multiply` takes a block for each ROWS rows, of whole warps up to
// MOST_THREADS, and `add` a thread for each element. Define ELEMENT as the weights'
// type.
#include "language-model/product.cuh"

extern "C" __global__ void __launch_bounds__(MOST_THREADS, BLOCKS)
multiply(Matrix matrix, const float* x, float* y) {
    product<false>(matrix, x, {}, PAIRS, Store{y, matrix.rows, PAIRS});
}

extern "C" __global__ void add(const float* change, float* x, unsigned n) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) x[i] += change[i];
}
