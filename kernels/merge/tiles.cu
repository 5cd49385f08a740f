// One kernel cuts the merge path into tiles, and another merges each in shared memory.
// Launch: 256 threads a block. `cut` has a thread for each tile and one more, and
// `merge` a block for each tile.
#include "merge/tile.cuh"

// ANCHOR: kernels
extern "C" __global__ void cut(List a, List b, size_t* ranks, size_t tiles) {
    size_t m = a.length(), n = b.length(), tile = grid_thread();
    if (tile > tiles) return;
    ranks[tile] = path::co_rank(min(tile * TILE, m + n), m, n, Leads{a.keys, b.keys});
}

extern "C" __global__ void __launch_bounds__(THREADS)
merge(List a, List b, Merged merged, const size_t* ranks) {
    size_t total = a.length() + b.length(), start = size_t(blockIdx.x) * TILE;
    if (start >= total) return;
    int length = min(total - start, size_t(TILE));
    merge_piece(a, b, merged,
                {start, length, ranks[blockIdx.x], ranks[blockIdx.x + 1]});
}
// ANCHOR_END: kernels
