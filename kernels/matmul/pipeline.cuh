// The loop along k for the rungs that multiply one pair of tiles while later pairs are
// on their way.
#pragma once
#include "common/async_copy.cuh"
#include "matmul/patch.cuh"
#include "common/corner.cuh"

// ANCHOR: start_copies
// Starts filling both tiles with the steps from `start`, as one group of copies. A goes
// a float at a time, which lets it be transposed, and B goes WIDTH floats at a time.
template <int THREADS, int WIDTH, typename Tiles>
__device__ void start_copies(Tiles& tiles, Matrix a, Matrix b, int3 corner, int start) {
    constexpr int SPAN = THREADS / 8; // The threads that share a step.
    // Lanes run along the rows of each matrix: along k in A, and across the tile in B.
    int a_step = threadIdx.x % 8, y = threadIdx.x / 8;
    int b_step = threadIdx.x / SPAN, x = threadIdx.x % SPAN * WIDTH;
#pragma unroll
    for (int first = 0; first < Tiles::depth; first += 8) {
#pragma unroll
        for (int i = 0; i < Tiles::rows; i += SPAN) {
            int row = corner.y + y + i, column = start + a_step;
            kit::copy_async<4>(&tiles.a[first + a_step][y + i],
                               a.address(row, column) + first,
                               a.contains(row, column + first));
        }
#pragma unroll
        for (int j = 0; j < Tiles::columns; j += SPAN * WIDTH) {
            int row = start + first + b_step, column = corner.x + x;
            kit::copy_async<4 * WIDTH>(&tiles.b[first + b_step][x + j],
                                       b.address(row, column) + j,
                                       b.contains(row, column + j));
        }
    }
    kit::commit_copies();
}
// ANCHOR_END: start_copies

// ANCHOR: pipeline
// Adds k steps to `patch`. `fill(stage, start, piece)` starts one of the PIECES that
// make up a group of copies. They come at equal gaps, the first after DELAY steps. The
// stages are used in a ring: `current` is being read, `spare` is the next to be filled,
// and any others are on their way.
template <int STAGES, int PIECES = 1, int DELAY = 0, typename Tiles, typename Patch,
          typename Fill>
__device__ void multiply_in_stages(Tiles* stages, int k, Patch& patch, Fill fill) {
    constexpr int DEPTH = Tiles::depth, AHEAD = STAGES - 1, GAP = DEPTH / PIECES;
    static_assert(DEPTH % PIECES == 0 && DELAY < GAP - 1, "the wait comes after them");
#pragma unroll
    for (int i = 0; i < AHEAD * PIECES; i++) {
        fill(stages[i / PIECES], i / PIECES * DEPTH, i % PIECES);
    }
    kit::wait_for_copies<AHEAD - 1>();
    __syncthreads(); // Every thread's share of the first stage has arrived.

    int current = 0, spare = AHEAD;
    auto fragments = patch.read(stages[current], 0);
    for (int start = 0; start < k; start += DEPTH) {
#pragma unroll
        for (int step = 0; step < DEPTH; step++) {
            if (step == DEPTH - 1) {
                kit::wait_for_copies<AHEAD - 1>();
                __syncthreads(); // The next stage is whole, and this one is free.
                spare = current;
                current = current == AHEAD ? 0 : current + 1;
            }
            auto next = patch.read(stages[current], (step + 1) % DEPTH);
            if (step % GAP == DELAY) {
                fill(stages[spare], start + AHEAD * DEPTH, step / GAP);
            }
            add_outer_product(patch.sums, fragments);
            fragments = next;
        }
    }
    kit::wait_for_copies<0>(); // The last stages are all zeros, but must still land.
}
// ANCHOR_END: pipeline

// ANCHOR: multiply
// The launch must supply STAGES times `sizeof(Tiles)` of dynamic shared memory.
template <int THREADS, int STAGES, typename Tiles, typename Patch>
__device__ void multiply_pipelined(const float* a, const float* b, float* c, Product p,
                                   Patch patch) {
    extern __shared__ float4 memory[];
    Tiles* stages = reinterpret_cast<Tiles*>(memory);
    Matrix left{a, p.m, p.k}, right{b, p.k, p.n};
    int3 corner = kit::tile_corner<Tiles::columns, Tiles::rows>(p.n, p.m);
    if (rows_aligned(b, p.n)) {
        multiply_in_stages<STAGES>(stages, p.k, patch, [&](Tiles& to, int start, int) {
            start_copies<THREADS, 4>(to, left, right, corner, start);
        });
    } else {
        multiply_in_stages<STAGES>(stages, p.k, patch, [&](Tiles& to, int start, int) {
            start_copies<THREADS, 1>(to, left, right, corner, start);
        });
    }
    patch.store(c, p, corner);
}
// ANCHOR_END: multiply
