// Each block finds the ends of its own tile, with a warp for each, so that a short
// merge is a single launch.
// Launch: 256 threads a block, and a block for each tile.
// Rungs: auto
#include "merge/tile.cuh"

// ANCHOR: kernel
extern "C" __global__ void __launch_bounds__(THREADS) merge(List a, List b,
                                                            Merged merged) {
    __shared__ size_t ranks[2];
    size_t m = a.length(), n = b.length(), start = size_t(blockIdx.x) * TILE;
    if (start >= m + n) return;
    int length = min(m + n - start, size_t(TILE)), warp = kit::warp_id();
    if (warp < 2) {
        size_t diagonal = start + warp * length;
        size_t rank = path::warp_co_rank(diagonal, m, n, Leads{a.keys, b.keys});
        if (kit::lane_id() == 0) ranks[warp] = rank;
    }
    __syncthreads(); // Every thread needs both ranks.
    merge_piece(a, b, merged, {start, length, ranks[0], ranks[1]});
}
// ANCHOR_END: kernel
