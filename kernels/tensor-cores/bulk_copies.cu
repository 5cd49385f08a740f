// The copy engine loads a stage, and then two warpgroups multiply it with `wgmma`. No
// thread touches A or B, but loading and multiplying take turns.
// Needs compute capability 9.0a.
// Launch: a block of THREADS threads for each tile of C that is TILE_M by TILE_N, in
// one row, with `sizeof(Shared)` of dynamic shared memory. The maps of A and B have the
// 128-byte swizzle, and boxes of PANEL by PANEL, except that A's are TILE_M high unless
// it is transposed.
#include "tensor-cores/stage.cuh"

// ANCHOR: kernel
constexpr int THREADS = CONSUMERS;

struct Shared {
    Stage stage;
    Barrier landed;
};

extern "C" __global__ void __launch_bounds__(THREADS)
multiply(const __grid_constant__ TensorMap a, const __grid_constant__ TensorMap b,
         Output c, int k) {
    auto& [stage, landed] = dynamic_shared<Shared>();
    if (threadIdx.x == 0) {
        landed.init(1);
        publish_to_copy_engine();
    }
    Corner tile = block_corner(c.columns, TILE_M, TILE_N);
    Sums sums;
    clear(sums);
    for (int step = 0; step < steps_along(k); ++step) {
        __syncthreads(); // The barrier is set up, and nobody is reading the stage.
        if (threadIdx.x == 0) stage.load(a, b, tile, step, landed);
        landed.wait(step % 2);
        stage.multiply(sums, step, threadIdx.x / WARP);
        wait_for_batches<0>(sums);
    }
    store_tile(sums, c, tile);
}
// ANCHOR_END: kernel
