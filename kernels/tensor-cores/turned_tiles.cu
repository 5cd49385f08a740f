// Works out Cᵀ = Bᵀ·Aᵀ, and turns each tile back on its way out. The width of a `wgmma`
// then counts rows of C, so a tile can have a height that is no multiple of 64.
// Needs compute capability 9.0a.
// Launch: a block of THREADS threads for each SM, with `sizeof(Shared)` of dynamic
// shared memory. `a`, `b`, the defines and the tiling are those that `fitted_tiles.cu`
// would take for Cᵀ, but `c` and its map are for C. If `b` is stored along k, define
// B_TRANSPOSED, and TILE_COLUMNS may be any multiple of 16. The tiling has no parts.
#include "tensor-cores/fitted.cuh"

// `store_square`, but the square is transposed.
__device__ void store_square_transposed(unsigned address, const unsigned (&left)[2],
                                        const unsigned (&right)[2]) {
    asm volatile(
        "stmatrix.sync.aligned.m8n8.x4.trans.shared.b16 [%0], {%1, %2, %3, %4};"
        :
        : "r"(address), "r"(left[0]), "r"(right[0]), "r"(left[1]), "r"(right[1])
        : "memory");
}

// ANCHOR: turned
constexpr int GROUP_WARPS = WARPGROUP / WARP;

// A warp holds 16 columns of C, but a tray needs 64. So each warp puts one square in
// each of its warpgroup's four trays.
struct TurnedOutbox : Outbox {
    // Barrier 0 is the one that `__syncthreads` uses.
    __device__ void sync_warpgroup() const {
        asm volatile("bar.sync %0, %1;"
                     :
                     : "r"(1 + warp / GROUP_WARPS), "n"(WARPGROUP)
                     : "memory");
    }

    __device__ void send(int p, Trays* trays, const Output& c,
                         const TensorMap& map) const {
        if (!filled) return;
        int place = warp % GROUP_WARPS, own = 16 * place;
        // A warp that had no rows in the last panel has lost count of its trays.
        if (elect_lane()) p == 0 ? wait_for_stores<0>() : wait_for_stores<TRAYS - 1>();
        sync_warpgroup(); // The copy engine has finished with all four trays.
#pragma unroll
        for (int i = 0; i < GROUP_WARPS; ++i) {
            int piece = (p * PANEL + 16 * i) / 8;
            if (piece < TILE_N / 8)
                store_square_transposed(
                    trays[warp - place + i][p % TRAYS].square_at(0, own), pairs[piece],
                    pairs[piece + 1]);
        }
        if (C_IN_CHUNKS) publish_to_copy_engine();
        sync_warpgroup(); // The trays are full.
        if (p * PANEL + own < TILE_N)
            ship(trays[warp][p % TRAYS], c, map,
                 {corner.column + p * PANEL + own, corner.row - own});
    }
};

extern "C" __global__ void IN_CLUSTERS __launch_bounds__(THREADS, 1)
multiply(const __grid_constant__ Maps<A_MAPS> a, const __grid_constant__ Maps<B_MAPS> b,
         Output c, Tiling tiling, const __grid_constant__ TensorMap c_map) {
    multiply_fitted<TurnedOutbox>(a, b, {c.columns, c.rows}, c, tiling, c_map);
}
// ANCHOR_END: turned
