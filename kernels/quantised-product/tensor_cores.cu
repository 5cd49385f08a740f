// Codes become pairs of bf16 in registers, and tensor cores do the arithmetic for the
// whole batch. A scale is applied once, to its group's sum.
// Launch: a block of 1 to 16 whole warps for every 32 rows of 4-bit codes, or 16 of any
// other format. `product` needs x to start on 16 bytes, and the columns to be a
// multiple of 8.
// Rungs: overlapped, auto
// Needs compute capability 8.0.
#include "quantised-product/tensor.cuh"

constexpr int MOST_THREADS = TENSOR_WARPS * kit::WARP;
constexpr int BLOCKS = 2 / TILES; // On an SM.

template <bool ALIGNED>
__device__ void multiply(Matrix w, const Input* x, Output* y, Job job) {
    let_next_start();
    __shared__ TensorSums sums;
    Band<TENSOR_ROWS> band = {job};
    sum_tensor(sums, w, band, Vectors<ALIGNED>{x, job.columns}, job.batch);
    band.end(y, sums);
}

extern "C" __global__ void __launch_bounds__(MOST_THREADS, BLOCKS)
product(const Parcel* codes, const Group* groups, const Input* x, Output* y, Job job) {
    multiply<true>({codes, groups, job.rows, job.columns}, x, y, job);
}

extern "C" __global__ void __launch_bounds__(MOST_THREADS, BLOCKS)
ragged(const Parcel* codes, const Group* groups, const Input* x, Output* y, Job job) {
    multiply<false>({codes, groups, job.rows, job.columns}, x, y, job);
}
