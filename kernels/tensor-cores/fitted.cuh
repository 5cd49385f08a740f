// The persistent kernel, for any tile.
#pragma once
#include "tensor-cores/resident.cuh"
#include "tensor-cores/strips.cuh"

#ifndef A_MAPS
#define A_MAPS 2
#define B_MAPS 2
#endif

using Shared = Resident<1>;

// The product has `sides` rows and columns, and each tile of it leaves through a Box.
template <typename Box>
__device__ void multiply_fitted(const Maps<A_MAPS>& a, const Maps<B_MAPS>& b,
                                Corner sides, const Output& c, const Tiling& tiling,
                                const TensorMap& c_map) {
    if (threadIdx.x == CONSUMERS) {
        for (auto& map : a.of) prefetch(map);
        for (auto& map : b.of) prefetch(map);
    }
    auto load = [&](Stage& stage, Corner tile, int step, Barrier& landed) {
        Strip<TILE_M, !A_TRANSPOSED> of_a(tile.row, sides.row);
        Strip<TILE_N, B_TRANSPOSED> of_b(tile.column, sides.column);
        landed.arrive_expecting(of_a.bytes() + of_b.bytes());
        of_a.load(stage.a, a, step, landed);
        of_b.load(stage.b, b, step, landed);
    };
    multiply_resident<1, Box>(load, c, tiling, c_map);
}
