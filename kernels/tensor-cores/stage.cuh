// One step along k of a tile of C, as every Hopper rung takes it.
#pragma once
#include "tensor-cores/tma.cuh"
#include "tensor-cores/wgmma.cuh"

#ifndef TILE_ROWS
#define TILE_ROWS 128
#endif
#ifndef TILE_DEPTH
#define TILE_DEPTH 64
#endif

// ANCHOR: stage
// Two warpgroups, one above the other, hold a tile's sums in half of an SM's registers.
constexpr int TILE_M = TILE_ROWS, TILE_N = WGMMA_N, TILE_K = TILE_DEPTH;
constexpr int CONSUMERS = TILE_M / WGMMA_M * WARPGROUP;
constexpr int PANELS = (TILE_N + PANEL - 1) / PANEL;
constexpr int STAGE_BYTES = (TILE_M + TILE_N) * TILE_K * sizeof(bf16);

struct Stage {
    Panel<PANEL> a[TILE_M / PANEL], b[PANELS];

    // One thread starts all the copies.
    __device__ void load(const TensorMap& a_map, const TensorMap& b_map, Corner tile,
                         int step, Barrier& landed) {
        landed.arrive_expecting(STAGE_BYTES);
        load_a(a_map, tile, step, landed);
        for (int p = 0; p < PANELS; ++p)
            load_box(&b[p], b_map, box_of_b(tile, step, p), landed);
    }

    // A warpgroup starts on its 64 rows. Step 0 overwrites the sums.
    __device__ void multiply(Sums& sums, int step, unsigned warp) const {
        unsigned top = warp / (WARPGROUP / WARP) * PANEL;
        begin_batch();
#pragma unroll
        for (int i = 0; i < TILE_K; i += WGMMA_K) {
            Corner in_a = stored<A_TRANSPOSED>(0, i), in_b = stored<B_TRANSPOSED>(i, 0);
            wgmma(sums, describe(a[0], top + in_a.row, in_a.column),
                  describe(b[0], in_b.row, in_b.column), step > 0 || i > 0);
        }
        end_batch();
    }
    // ANCHOR_END: stage

    // ANCHOR: boxes
    // A box is one panel wide, but may be as high as all of A's panels together.
    __device__ void load_a(const TensorMap& map, Corner tile, int step,
                           Barrier& landed) {
        for (int p = 0; p < (A_TRANSPOSED ? TILE_M / PANEL : 1); ++p)
            load_box(&a[p], map,
                     stored<A_TRANSPOSED>(tile.row + p * PANEL, step * TILE_K), landed);
    }

    __device__ static Corner box_of_b(Corner tile, int step, int panel) {
        return stored<B_TRANSPOSED>(step * TILE_K, tile.column + panel * PANEL);
    }
    // ANCHOR_END: boxes
};

// ANCHOR: load_together
// `Stage::load` for a cluster whose tiles lie one above another, and so need the same
// B. Each block fetches its share of the panels for all. Every barrier still counts a
// whole stage, whoever sends it.
template <int BLOCKS>
__device__ void load_together(Stage& stage, const TensorMap& a, const TensorMap& b,
                              Corner tile, int step, Barrier& landed) {
    static_assert(PANELS % BLOCKS == 0);
    landed.arrive_expecting(STAGE_BYTES);
    stage.load_a(a, tile, step, landed);
    for (int i = 0; i < PANELS / BLOCKS; ++i) {
        int p = blockIdx.x % BLOCKS * (PANELS / BLOCKS) + i;
        multicast_box(&stage.b[p], b, Stage::box_of_b(tile, step, p), landed, BLOCKS);
    }
}
// ANCHOR_END: load_together

__device__ inline int steps_along(int k) {
    return (k + TILE_K - 1) / TILE_K;
}

// The first of the 16 rows of a tile whose sums this warp holds.
__device__ inline int warp_row() {
    return threadIdx.x / WARP * 16;
}

// Writes a tile's sums straight from the registers.
template <typename T>
__device__ void store_tile(const Sums& sums, OutputOf<T> c, Corner tile) {
#pragma unroll
    for (int piece = 0; piece < TILE_N / 8; ++piece)
        store_sums(sums[piece], c, {tile.row + warp_row(), tile.column + 8 * piece});
}
