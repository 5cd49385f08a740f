// The sums of a band of 16 or 32 rows, on tensor cores.
#pragma once

#include "quantised-product/band.cuh"
#include "hopper/overlap.cuh"
#include "quantised-product/share.cuh"

constexpr int TILE = 16; // The rows of one `mma`.
// A stretch of 4-bit codes meets four times its bytes of x, so two tiles share them.
// With more bits, one tile leaves the registers for twice as many warps.
constexpr int TILES = WEIGHT_BITS == 4 ? 2 : 1;
constexpr int TENSOR_ROWS = TILES * TILE, OWN_ROWS = TENSOR_ROWS / SQUADS;
constexpr int TENSOR_WARPS = 16; // At most.
constexpr int DEPTH = 2;         // The stretches of each row that a warp loads at once.

using TensorSums = Partials<TENSOR_ROWS, TENSOR_WARPS, MOST_VECTORS>;

// The arguments are those of `sum_wide`, and a barrier must follow here too.
// ANCHOR: sum_tensor
template <typename Rows, typename Load>
__device__ void sum_tensor(TensorSums& partials, Matrix w, Rows rows, Load load,
                           int batch) {
    int warp = threadIdx.x / kit::WARP, warps = blockDim.x / kit::WARP;
    int squad = threadIdx.x % kit::WARP / SQUAD, member = threadIdx.x % SQUAD;
    int vector = min(squad, batch - 1);
    OwnRows<OWN_ROWS> own(w, rows);

    float sums[OWN_ROWS][2] = {}; // Of vectors 2 * member and 2 * member + 1.
#pragma unroll 1
    for (unsigned first = DEPTH * warp; first < w.stretches(); first += DEPTH * warps) {
        Share<OWN_ROWS> shares[DEPTH];
#pragma unroll
        for (int s = 0; s < DEPTH; s++) // A stretch past the end will meet zeros.
            shares[s] = fetch(w, own, min(first + s, w.stretches() - 1));
        __syncwarp(); // Or the compiler puts off some loads, to save registers.
        wait_for_previous();
#pragma unroll
        for (int i = 0; i < DEPTH * RUNS; i++) {
            unsigned start = (first + i / RUNS) * STRETCH;
            add_run(sums, shares[i / RUNS], i % RUNS, [&](int octet) {
                return split(load(vector, start + column_of(member, octet)));
            });
        }
    }
#pragma unroll
    for (int i = 0; i < 2 * OWN_ROWS; i++)
        partials.of[warp][2 * member + i % 2][i / 2 * SQUADS + squad] =
            sums[i / 2][i % 2];
}
// ANCHOR_END: sum_tensor
