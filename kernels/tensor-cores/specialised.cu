// Warps get different jobs. A producer keeps a ring of stages full while two consumer
// warpgroups multiply, and neither waits for the other unless the ring makes it.
// Needs compute capability 9.0a.
// Launch: a block of THREADS threads for each tile of C that is TILE_M by TILE_N, in
// one row, with `sizeof(Shared)` of dynamic shared memory. The maps of A and B have the
// 128-byte swizzle, and boxes of PANEL by PANEL, except that A's are TILE_M high unless
// it is transposed.
#include "tensor-cores/ring.cuh"

// ANCHOR: kernel
using Shared = Ring<1>;

extern "C" __global__ void __launch_bounds__(THREADS)
multiply(const __grid_constant__ TensorMap a, const __grid_constant__ TensorMap b,
         Output c, int k) {
    auto& ring = dynamic_shared<Shared>();
    ring.init();
    Corner tile = block_corner(c.columns, TILE_M, TILE_N);
    unsigned warp = uniform_warp();
    if (warp < PRODUCER) {
        Sums sums;
        clear(sums);
        for (int step = 0; step < steps_along(k); ++step)
            ring.consume(step, sums, step, warp);
        wait_for_batches<0>(sums);
        store_tile(sums, c, tile);
    } else if (warp == PRODUCER) {
        auto load = [&](Stage& stage, Corner tile, int step, Barrier& landed) {
            stage.load(a, b, tile, step, landed);
        };
        for (int step = 0; step < steps_along(k); ++step)
            ring.produce(step, load, tile, step);
    }
}
// ANCHOR_END: kernel
