// Adding an element and ending a segment are each one step, and every thread takes the
// same number of steps. The order of the steps is the merge of the segments' ends with
// the elements' indices, so the merge path says where each share starts.
// Launch: 256 threads a block. Zero `bad`, and run `check`, `cut` with a thread for
// each tile and one more, `reduce` with a block for each tile, and `join`.
// Rungs: auto
#include "segmented-reduction/offsets.cuh"
#include "segmented-reduction/shares.cuh"

// ANCHOR: cut
extern "C" __global__ void cut(const Offset* offsets, size_t segments,
                               const unsigned* bad, size_t* ranks, size_t tiles) {
    size_t tile = grid_thread(), base = offsets[0], n = offsets[segments] - base;
    if (tile > tiles) return;
    // A segment's end goes before the first element that is not in it.
    auto end_leads = [=](size_t s, size_t i) { return offsets[s + 1] - base <= i; };
    size_t diagonal = min(tile * TILE, segments + n);
    ranks[tile] = *bad ? 0 : path::co_rank(diagonal, segments, n, end_leads);
}
// ANCHOR_END: cut

// ANCHOR: load_ends
// The block copies `count` offsets, counted from the element `first`. A thread asks
// for several before it stores any, so that it waits for memory once for them all.
__device__ inline void load_ends(int* ends, const Offset* from, int count,
                                 size_t first) {
    constexpr int BATCH = 4;
#pragma unroll 1
    for (int s = threadIdx.x; s < count; s += BATCH * BLOCK) {
        Offset own[BATCH];
#pragma unroll
        for (int i = 0; i < BATCH; i++) own[i] = from[min(s + i * BLOCK, count - 1)];
#pragma unroll
        for (int i = 0; i < BATCH; i++)
            if (s + i * BLOCK < count) ends[s + i * BLOCK] = int(own[i] - first);
    }
}
// ANCHOR_END: load_ends

// ANCHOR: walk
// Goes from the end `s` and the element `i` of a tile up to the diagonal `last`.
__device__ inline void walk(Share& share, const int* ends, int end_count,
                            const Element* values, int s, int i, int last) {
    for (;; s++) {
        int stop = last - s, end = s < end_count ? ends[s] : stop;
        share.add(values, i, min(end, stop));
        if (end >= stop) return;
        share.end_segment();
        i = end;
    }
}
// ANCHOR_END: walk

// ANCHOR: kernel
extern "C" __global__ void __launch_bounds__(BLOCK)
reduce(const Element* values, const Offset* offsets, size_t segments,
       const unsigned* bad, Result* results, unsigned* overflow, const size_t* ranks,
       Value* heads, Value* tails) {
    // The elements and then the ends, which are TILE between them.
    __shared__ __align__(16) Element room[TILE + 2 * path::PER_VECTOR<Element>];
    size_t base = offsets[0], limit = offsets[segments];
    size_t rank = ranks[blockIdx.x], next_rank = ranks[blockIdx.x + 1];
    size_t steps = segments + limit - base, start = size_t(blockIdx.x) * TILE;
    if (*bad | (start >= steps)) return;
    int length = min(steps - start, size_t(TILE));
    path::Piece piece(start, length, rank, next_rank);

    size_t first = base + piece.b_start;
    auto staged = path::stage<BLOCK>(room, values, limit, first, piece.b_length);
    int* ends = reinterpret_cast<int*>(staged.free);
    load_ends(ends, offsets + rank + 1, piece.a_length, first);
    path::wait_for_stages();

    int diagonal = min(int(threadIdx.x) * ITEMS, length);
    auto end_leads = [=](int s, int i) { return ends[s] <= i; };
    int s = path::co_rank(diagonal, piece.a_length, piece.b_length, end_leads);
    Share share{{results, overflow}, rank + s};
    walk(share, ends, piece.a_length, staged.first, s, diagonal - s,
         min(diagonal + ITEMS, length));
    share.finish(heads, tails);
}
// ANCHOR_END: kernel
