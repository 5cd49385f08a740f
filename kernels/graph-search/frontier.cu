// Threads only for the vertices that the last step found, which it left in a list.
//
// Launch: any number of blocks of THREADS threads. `lanes` threads share each vertex,
// and that number divides THREADS.
// Rungs: queued

#include "graph-search/level.cuh"

// ANCHOR: kernel
extern "C" __global__ void step(const size_t* offsets, const unsigned* targets,
                                unsigned* distances, Level level, unsigned lanes) {
    zero_spare_tally(level);
    size_t count = level.tally->vertices, stride = gridDim.x * (THREADS / lanes);
    size_t place = blockIdx.x * (THREADS / lanes) + threadIdx.x / lanes;
    for (; place < count; place += stride) {
        size_t vertex = level.frontier[place], end = offsets[vertex + 1];
        for (size_t i = offsets[vertex] + threadIdx.x % lanes; i < end; i += lanes) {
            unsigned target = targets[i];
            if (discover(distances, target, level.depth + 1))
                level.next[atomicAdd(&level.next_tally->vertices, 1)] = target;
        }
    }
}
// ANCHOR_END: kernel
