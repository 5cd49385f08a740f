// The second half of a product that is split along k. It adds up each tile's parts,
// always in the same order, so the result repeats from run to run.
// Launch: after a kernel that makes parts, with the same `c` and the same
// `tiling`. A block is THREADS threads in any shape of two dimensions. The grid's x
// gives each quad of a tile a thread's x, and its y is the number of split tiles.
#include "matmul/tiling.cuh"

// ANCHOR: kernel
constexpr int THREADS = 256;

__device__ void add(float4& sum, float4 term) {
    sum = {sum.x + term.x, sum.y + term.y, sum.z + term.z, sum.w + term.w};
}

// The threads of one column of the block share the parts of one quad.
extern "C" __global__ void __launch_bounds__(THREADS) add_parts(Output c,
                                                                Tiling tiling) {
    __shared__ float4 shares[THREADS];
    int area = tiling.rows * tiling.columns;
    int place = 4 * (blockIdx.x * blockDim.x + threadIdx.x);
    Corner corner = tiling.corner(tiling.whole + blockIdx.y);
    int row = corner.row + place / tiling.columns;
    int column = corner.column + place % tiling.columns;
    bool inside = place < area && c.contains(row, column);

    wait_for_previous();
    float4 sum = {};
    if (inside) {
#pragma unroll 4
        for (int part = threadIdx.y; part < tiling.parts; part += blockDim.y) {
            size_t slot = part * tiling.split_tiles() + blockIdx.y;
            add(sum, *reinterpret_cast<float4*>(tiling.scratch + slot * area + place));
        }
    }
    shares[threadIdx.y * blockDim.x + threadIdx.x] = sum;
    __syncthreads(); // Every share is there.
    if (!inside || threadIdx.y > 0) return;
    for (int y = 1; y < blockDim.y; y++) add(sum, shares[y * blockDim.x + threadIdx.x]);
    float sums[] = {sum.x, sum.y, sum.z, sum.w};
    c.store_quad(row, column, sums);
}
// ANCHOR_END: kernel
