// A finished tile on its way to C, while the tensor cores get on with the next.
#pragma once
#include "tensor-cores/stage.cuh"

// Whether the rows of C are whole, aligned chunks, which the copy engine can write.
#ifndef C_IN_CHUNKS
#define C_IN_CHUNKS 1
#endif

// Each warp has two, so that it can fill one while the copy engine reads the other. The
// tallest tile leaves room for only one.
#ifndef TRAYS
#define TRAYS 2
#endif
using Trays = Panel<16>[TRAYS];

// `ldmatrix` in reverse, for two pieces side by side.
__device__ inline void store_square(unsigned address, const unsigned (&left)[2],
                                    const unsigned (&right)[2]) {
    asm volatile("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1, %2, %3, %4};"
                 :
                 : "r"(address), "r"(left[0]), "r"(left[1]), "r"(right[0]),
                   "r"(right[1])
                 : "memory");
}

// ANCHOR: empty_tray
// What the copy engine would do, by a warp's own stores, for a C of any alignment.
__device__ inline void empty_tray(Panel<16>& tray, const Output& c, Corner to) {
    constexpr int AT_ONCE = 8; // The rows that are read before any is written.
    int lane = threadIdx.x % WARP, rows = c.rows - to.row;
    int room = c.columns - to.column - lane;
    bf16* row = c.data + size_t(to.row) * c.pitch + to.column + lane;
#pragma unroll 1
    for (int top = 0; top < min(16, rows); top += AT_ONCE) {
        bf16 left[AT_ONCE], right[AT_ONCE];
#pragma unroll
        for (int y = 0; y < AT_ONCE; ++y) {
            left[y] = tray.chunk_at(y, lane)[top * PANEL + lane % CHUNK];
            right[y] = tray.chunk_at(y, WARP + lane)[top * PANEL + lane % CHUNK];
        }
#pragma unroll
        for (int y = 0; y < AT_ONCE; ++y, row += c.pitch) {
            if (top + y < rows && room > 0) row[0] = left[y];
            if (top + y < rows && room > WARP) row[WARP] = right[y];
        }
    }
}
// ANCHOR_END: empty_tray

// ANCHOR: outbox
// Starts a full tray on its way to C. The whole warp must call.
__device__ inline void ship(Panel<16>& tray, const Output& c, const TensorMap& map,
                            Corner to) {
    if (!C_IN_CHUNKS)
        empty_tray(tray, c, to);
    else if (elect_lane())
        store_box(map, to, &tray);
}

// A warp's 16 rows of a tile. Rounded to bf16 they take half the registers of the sums.
struct Outbox {
    unsigned warp;
    unsigned pairs[TILE_N / 8][2];
    Corner corner;
    bool filled = false;

    __device__ void fill(const Sums& sums, Corner tile) {
#pragma unroll
        for (int piece = 0; piece < TILE_N / 8; ++piece) {
            pairs[piece][0] = round_pair(sums[piece][0], sums[piece][1]);
            pairs[piece][1] = round_pair(sums[piece][2], sums[piece][3]);
        }
        corner = {tile.row + 16 * int(warp), tile.column};
        filled = true;
    }

    // Sends panel `p` of the tile to C, by way of shared memory.
    __device__ void send(int p, Trays* trays, const Output& c,
                         const TensorMap& map) const {
        if (!filled) return;
        auto& tray = trays[warp][p % TRAYS];
        // After an odd number of panels, a tile starts in the tray that was last used.
        if (elect_lane())
            p == 0 && PANELS % 2 ? wait_for_stores<0>() : wait_for_stores<TRAYS - 1>();
        __syncwarp(); // The copy engine has finished with this tray.
#pragma unroll
        for (int x = 0; x < PANEL; x += 16) {
            int piece = (p * PANEL + x) / 8;
            store_square(tray.square_at(0, x), pairs[piece], pairs[piece + 1]);
        }
        if (C_IN_CHUNKS) publish_to_copy_engine();
        __syncwarp(); // The tray is full.
        ship(tray, c, map, {corner.row, corner.column + p * PANEL});
    }
};
// ANCHOR_END: outbox
