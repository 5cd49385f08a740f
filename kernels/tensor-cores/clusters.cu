// Blocks run in pairs on neighbouring SMs. Each fetches half of the B that both need,
// and the copy engine delivers it to both.
// Needs compute capability 9.0a.
// Launch: BLOCKS blocks of THREADS threads for each cluster that the card holds, with
// `sizeof(Shared)` of dynamic shared memory. The tiling's tile is BLOCKS * TILE_M by
// TILE_N. The maps of A and B have the 128-byte swizzle, and boxes of PANEL by PANEL,
// except that A's are TILE_M high unless it is transposed. C's are 16 high. Define
// C_IN_CHUNKS as 0 if its rows are not whole, aligned chunks, and its map is then not
// used.
#include "tensor-cores/resident.cuh"

// ANCHOR: kernel
constexpr int BLOCKS = 2;
using Shared = Resident<BLOCKS>;

extern "C" __global__ void __cluster_dims__(BLOCKS, 1, 1) __launch_bounds__(THREADS, 1)
multiply(const __grid_constant__ TensorMap a, const __grid_constant__ TensorMap b,
         Output c, Tiling tiling, const __grid_constant__ TensorMap c_map) {
    if (threadIdx.x == CONSUMERS) prefetch(a), prefetch(b);
    auto load = [&](Stage& stage, Corner tile, int step, Barrier& landed) {
        load_together<BLOCKS>(stage, a, b, tile, step, landed);
    };
    multiply_resident<BLOCKS>(load, c, tiling, c_map);
}
// ANCHOR_END: kernel
