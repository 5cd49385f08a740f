// Each block takes a part of the frontier and goes many levels from it alone, with its
// lists in shared memory. A distance that it gives too soon is lowered by another.
//
// Launch: any number of blocks of THREADS threads, and up to MOST_LEVELS `levels`. If
// a block runs out of room it sets the next tally's `edges`, and the search is spoilt.
// Rungs: auto

#include "graph-search/level.cuh"

constexpr int LANES = 4; // The threads that share a vertex.
constexpr int ROOM = 4096;
constexpr int MOST_LEVELS = 64;

// ANCHOR: expand
// Offers `depth` to every neighbour of the vertices in `from`, and lists those that
// take it. `found` goes on counting when `to` is full.
__device__ inline void expand(const size_t* offsets, const unsigned* targets,
                              unsigned* distances, unsigned depth, const unsigned* from,
                              unsigned count, unsigned* to, unsigned* found) {
    for (unsigned own = threadIdx.x / LANES; own < count; own += THREADS / LANES) {
        size_t vertex = from[own], end = offsets[vertex + 1];
        for (size_t i = offsets[vertex] + threadIdx.x % LANES; i < end; i += LANES) {
            unsigned target = targets[i];
            if (atomicMin(distances + target, depth) <= depth) continue;
            unsigned place = atomicAdd(found, 1);
            if (place < ROOM) to[place] = target;
        }
    }
}
// ANCHOR_END: expand

// Adds a block's last list to the next frontier. A vertex can be lowered to one
// distance only once, so no two blocks add the same one.
__device__ inline void hand_on(const unsigned* list, unsigned count, Level level) {
    __shared__ size_t first;
    if (threadIdx.x == 0) first = atomicAdd(&level.next_tally->vertices, count);
    __syncthreads(); // Everybody reads what thread 0 has been given.
    for (unsigned i = threadIdx.x; i < count; i += THREADS)
        level.next[first + i] = list[i];
}

// ANCHOR: kernel
extern "C" __global__ void __launch_bounds__(THREADS)
stride(const size_t* offsets, const unsigned* targets, unsigned* distances, Level level,
       unsigned levels) {
    __shared__ unsigned lists[2][ROOM], found[MOST_LEVELS];
    zero_spare_tally(level);
    size_t total = level.tally->vertices, first = total * blockIdx.x / gridDim.x;
    unsigned count = total * (blockIdx.x + 1) / gridDim.x - first;
    for (unsigned i = threadIdx.x; i < min(count, ROOM); i += THREADS)
        lists[0][i] = level.frontier[first + i];
    if (threadIdx.x < MOST_LEVELS) found[threadIdx.x] = 0;
    __syncthreads(); // The first list is complete, and the counts are clear.

    for (unsigned i = 0; i < levels && 0 < count && count <= ROOM; i++) {
        expand(offsets, targets, distances, level.depth + i + 1, lists[i % 2], count,
               lists[(i + 1) % 2], &found[i]);
        __syncthreads(); // One list is complete, and the other can be written over.
        count = found[i];
    }
    if (count <= ROOM) {
        hand_on(lists[levels % 2], count, level);
    } else if (threadIdx.x == 0) {
        atomicOr(&level.next_tally->edges, 1);
    }
}
// ANCHOR_END: kernel
