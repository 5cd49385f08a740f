// Loads for a tile that may overhang C. The copy engine takes several times as long to
// make up zeros as to fetch real elements, so it is not asked for them. That part of
// the stage then holds rubbish, but only for sums that C does not have.
#pragma once
#include "tensor-cores/stage.cuh"

#ifndef A_MAPS
#define A_MAPS 2
#define B_MAPS 2
#endif

// An operand's map, and a second if the last tile's box is smaller than the others'. A
// launch takes longer for each map that it carries.
template <int COUNT> struct Maps {
    TensorMap of[COUNT];
};

// ANCHOR: strip
// A tile's SIDE rows of A or columns of B, from `first`, of which `count` exist.
template <int SIDE, bool ALONG_K> struct Strip {
    static_assert(ALONG_K || SIDE % PANEL == 0);
    int first, count;

    __device__ Strip(int first, int end)
        : first(first), count(max(0, min(SIDE, end - first))) {
    }

    __device__ int bytes() const {
        int chunks = (count + CHUNK - 1) / CHUNK;
        return (ALONG_K ? count : chunks * CHUNK) * TILE_K * sizeof(bf16);
    }

    // Calls `fetch` with each box's place, map and corner. Stored rows that run along k
    // come in one box, and others in a box for each panel. The box that reaches the
    // edge of the matrix has a map of its own.
    template <int MAPS, typename Fetch>
    __device__ void for_each_box(Panel<PANEL>* to, const Maps<MAPS>& maps, int step,
                                 Fetch fetch) const {
        int last = count < SIDE ? MAPS - 1 : 0;
        if constexpr (ALONG_K) {
            if (count > 0) fetch(to, maps.of[last], {first, step * TILE_K});
        } else {
            for (int x = 0; x < SIDE; x += PANEL)
                if (x < count)
                    fetch(to++, maps.of[x + PANEL < count ? 0 : last],
                          {step * TILE_K, first + x});
        }
    }
};
// ANCHOR_END: strip

// A ring's `load`, for a product with `sides` rows and columns, in a cluster of BLOCKS
// that need the same B. Every thread must call.
template <int BLOCKS>
__device__ auto strip_loader(const Maps<A_MAPS>& a, const Maps<B_MAPS>& b,
                             Corner sides) {
    if (threadIdx.x == CONSUMERS) {
        for (auto& map : a.of) prefetch(map);
        for (auto& map : b.of) prefetch(map);
    }
    return [&a, &b, sides](Stage& stage, Corner tile, int step, Barrier& landed) {
        Strip<TILE_M, !A_TRANSPOSED> of_a(tile.row, sides.row);
        Strip<TILE_N, B_TRANSPOSED> of_b(tile.column, sides.column);
        landed.arrive_expecting(of_a.bytes() + of_b.bytes());
        auto keep = [&](void* to, const TensorMap& map, Corner from) {
            load_box(to, map, from, landed);
        };
        // ANCHOR: share
        auto share = [&](void* to, const TensorMap& map, Corner from) {
            multicast_box(to, map, from, landed, BLOCKS);
        };
        of_a.for_each_box(stage.a, a, step, keep);
        if constexpr (BLOCKS == 1)
            of_b.for_each_box(stage.b, b, step, keep);
        else if (step % BLOCKS == blockIdx.x % BLOCKS) // The blocks take turns.
            of_b.for_each_box(stage.b, b, step, share);
        // ANCHOR_END: share
    };
}
