// Each thread loads 16 bytes of four rows at once, and uses them for the whole batch.
// Launch: a block of 1 to 8 whole warps for every 4 rows. `product` needs x to start on
// 16 bytes and the columns to be a multiple of 8. `single` also needs a batch of 1.
// Rungs: auto
#include "quantised-product/wide.cuh"

constexpr int MOST_THREADS = WIDE_WARPS * kit::WARP;
constexpr int BLOCKS = 4; // On an SM.

// ANCHOR: kernel
template <int VECTORS, bool ALIGNED>
__device__ void multiply(Matrix w, const Input* x, Output* y, Job job) {
    let_next_start();
    __shared__ WideSums<VECTORS> sums;
    Band<WIDE_ROWS> band = {job};
    sum_wide(sums, w, band, Vectors<ALIGNED>{x, job.columns}, job.batch);
    band.end(y, sums);
}

// Asking for only four blocks on an SM leaves the compiler the registers to start all
// of a thread's loads before it uses any.
extern "C" __global__ void __launch_bounds__(MOST_THREADS, BLOCKS)
single(const Parcel* codes, const Group* groups, const Input* x, Output* y, Job job) {
    multiply<1, true>({codes, groups, job.rows, job.columns}, x, y, job);
}
// ANCHOR_END: kernel

extern "C" __global__ void product(const Parcel* codes, const Group* groups,
                                   const Input* x, Output* y, Job job) {
    multiply<MOST_VECTORS, true>({codes, groups, job.rows, job.columns}, x, y, job);
}

// For any other x. It takes the vectors one at a time.
extern "C" __global__ void ragged(const Parcel* codes, const Group* groups,
                                  const Input* x, Output* y, Job job) {
    Job one = {job.rows, job.columns, 1, job.ending};
    for (size_t vector = 0; vector < job.batch; vector++) {
        multiply<1, false>({codes, groups, job.rows, job.columns},
                           x + vector * job.columns, y + vector * job.outputs(), one);
        __syncthreads(); // These sums are read before the next vector's replace them.
    }
}
