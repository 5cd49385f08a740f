// One block stays on each SM. Its producer loads the next tile while the consumers
// finish this one, and they send this one to C while they multiply the next.
// Needs compute capability 9.0a.
// Launch: a block of THREADS threads for each SM, with `sizeof(Shared)` of dynamic
// shared memory. The tiling's tile is TILE_M by TILE_N. The maps of A and B have the
// 128-byte swizzle, and boxes of PANEL by PANEL, except that A's are TILE_M high unless
// it is transposed. C's are 16 high. Define C_IN_CHUNKS as 0 if its rows are not whole,
// aligned chunks, and its map is then not used.
#include "tensor-cores/resident.cuh"

using Shared = Resident<1>;

extern "C" __global__ void __launch_bounds__(THREADS, 1)
multiply(const __grid_constant__ TensorMap a, const __grid_constant__ TensorMap b,
         Output c, Tiling tiling, const __grid_constant__ TensorMap c_map) {
    if (threadIdx.x == CONSUMERS) prefetch(a), prefetch(b);
    auto load = [&](Stage& stage, Corner tile, int step, Barrier& landed) {
        stage.load(a, b, tile, step, landed);
    };
    multiply_resident<1>(load, c, tiling, c_map);
}
