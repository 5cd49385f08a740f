// The tensor cores' ceiling: one stage, multiplied again and again with no loads.
// Needs compute capability 9.0a.
// Launch: a block of THREADS threads for each SM, with `sizeof(Stage)` of dynamic
// shared memory.
#include "tensor-cores/stage.cuh"

constexpr int THREADS = 2 * WARPGROUP;

// `elements` holds a stage. Block 0 writes its tile to `c`.
extern "C" __global__ void __launch_bounds__(THREADS) peak(const uint4* elements,
                                                           bf16* c, int steps) {
    auto& stage = dynamic_shared<Stage>();
    for (int i = threadIdx.x; i < sizeof(Stage) / sizeof(uint4); i += blockDim.x)
        reinterpret_cast<uint4*>(&stage)[i] = elements[i];
    publish_to_copy_engine(); // `wgmma` reads shared memory by the same route.
    __syncthreads();
    Sums sums;
    clear(sums);
    for (int step = 0; step < steps; ++step) {
        stage.multiply(sums, step, threadIdx.x / WARP);
        wait_for_batches<1>(sums);
    }
    wait_for_batches<0>(sums);
    Output tile = {c, TILE_M, TILE_N, TILE_N, 1, true};
    if (blockIdx.x == 0) store_tile(sums, tile, {0, 0});
}
