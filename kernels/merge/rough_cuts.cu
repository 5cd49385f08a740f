// The cuts are found only roughly, by probes that the searches share. A block loads
// every key that its tile could need, and its threads' own searches do the rest.
// Launch: 256 threads a block. `cut` has a thread for each tile and one more, and
// `merge` a block for each tile.
// Rungs: auto
#include "merge/tile.cuh"

// ANCHOR: cut
constexpr int SLACK = TILE / 8;

// The co-rank of a diagonal, rounded down to a multiple of SLACK.
__device__ inline size_t rough_co_rank(size_t diagonal, size_t m, size_t n,
                                       Leads a_leads) {
    size_t most = min(diagonal, m), rank = 0, step = SLACK;
    while (2 * step <= most) step *= 2;
    for (; step >= SLACK; step /= 2) {
        size_t i = rank + step;
        if (i > most) continue;
        if (diagonal - i >= n || a_leads(i - 1, diagonal - i)) rank = i;
    }
    return rank;
}
// ANCHOR_END: cut

extern "C" __global__ void cut(List a, List b, size_t* ranks, size_t tiles) {
    size_t m = a.length(), n = b.length(), tile = grid_thread();
    if (tile > tiles) return;
    ranks[tile] = rough_co_rank(min(tile * TILE, m + n), m, n, Leads{a.keys, b.keys});
}

// ANCHOR: kernel
// The least and the most that a co-rank can be, given its rough value.
struct Bounds {
    size_t low, high;

    __device__ Bounds(size_t rough, size_t diagonal, size_t m, size_t n)
        : low(max(rough, diagonal - min(diagonal, n))),
          high(min(rough + SLACK, min(diagonal, m))) {
    }
};

extern "C" __global__ void __launch_bounds__(THREADS)
merge(List a, List b, Merged merged, const size_t* ranks) {
    size_t m = a.length(), n = b.length(), start = size_t(blockIdx.x) * TILE;
    if (start >= m + n) return;
    int length = min(m + n - start, size_t(TILE));
    Bounds first(ranks[blockIdx.x], start, m, n);
    Bounds last(ranks[blockIdx.x + 1], start + length, m, n);
    int before = first.high - first.low, after = last.high - last.low;
    path::Piece piece(start - before, before + length + after, first.low, last.high);
    merge_piece<TILE + 2 * SLACK>(a, b, merged, piece, before, after);
}
// ANCHOR_END: kernel
