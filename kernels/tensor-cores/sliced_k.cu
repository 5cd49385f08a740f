// For a product that is over before a ring could fill. A block has a small tile, and
// its warps take slices of k, so they wait for memory all at once. They load A and B as
// widely as their alignment allows, so nothing has to be copied first or added after.
// Needs compute capability 8.0.
// Launch: a block of THREADS threads for each of the tiling's tiles, which are TILE_M
// by TILE_N, in one row, with `sizeof(Shared)` of dynamic shared memory. The stored
// rows of A must be whole, aligned runs of A_RUN elements, and those of B of B_RUN.
#include "tensor-cores/mma.cuh"
#include "tensor-cores/slab.cuh"

#ifndef TILE_ROWS
#define TILE_ROWS 32    // 16, 32 or 64.
#define TILE_COLUMNS 32 // Likewise.
#define SLICE 16        // The steps that a warp loads at once. Likewise.
#define WARPS 8
#define A_RUN 1 // 1, 2, 4 or 8.
#define B_RUN 1
#endif

constexpr int TILE_M = TILE_ROWS, TILE_N = TILE_COLUMNS, THREADS = WARPS * WARP;
using Sums = float[TILE_M / 16][TILE_N / 8][4];

// ANCHOR: desk
// A warp's own shared memory. It holds one slice after another, and then the sums.
union Desk {
    struct {
        SlabOf<TILE_M, SLICE, A_TRANSPOSED> a;
        SlabOf<SLICE, TILE_N, B_TRANSPOSED> b;
    } slice;
    float2 sums[TILE_M][(TILE_N + CHUNK) / 2];
};
using Shared = Desk[WARPS];
// ANCHOR_END: desk

__device__ void multiply_slice(Sums& sums, Desk& desk) {
#pragma unroll
    for (int i = 0; i < SLICE; i += 16) {
        unsigned a[TILE_M / 16][2][2], b[TILE_N / 16][2][2];
        for (int y = 0; y < TILE_M / 16; ++y)
            load_quarters<!A_TRANSPOSED>(a[y], desk.slice.a, 16 * y, i);
        for (int x = 0; x < TILE_N / 16; ++x)
            load_quarters<B_TRANSPOSED>(b[x], desk.slice.b, 16 * x, i);
        for (int y = 0; y < TILE_M / 16; ++y)
            for (int x = 0; x < TILE_N / 8; ++x) mma(sums[y][x], a[y], b[x / 2][x % 2]);
    }
}

// Puts a warp's sums where the other warps can read them.
__device__ void lay_out(const Sums& sums, Desk& desk) {
    int lane = threadIdx.x % WARP, row = lane / 4, pair = lane % 4;
#pragma unroll
    for (int y = 0; y < TILE_M / 16; ++y)
#pragma unroll
        for (int x = 0; x < TILE_N / 8; ++x) {
            const float (&own)[4] = sums[y][x];
            desk.sums[16 * y + row][4 * x + pair] = {own[0], own[1]};
            desk.sums[16 * y + row + 8][4 * x + pair] = {own[2], own[3]};
        }
}

// Adds up the warps' sums, always in the same order, and writes them to C.
__device__ void add_up(const Shared& desks, Output c, Corner tile) {
#pragma unroll 1
    for (unsigned i = 2 * threadIdx.x; i < TILE_M * TILE_N; i += 2 * THREADS) {
        int y = i / TILE_N, x = i % TILE_N;
        float left = 0, right = 0;
#pragma unroll
        for (const Desk& desk : desks) {
            float2 pair = desk.sums[y][x / 2];
            left += pair.x, right += pair.y;
        }
        store_pair(c, tile.row + y, tile.column + x, left, right);
    }
}

// ANCHOR: kernel
extern "C" __global__ void __launch_bounds__(THREADS, 1)
multiply(Operand a, Operand b, Output c, Tiling tiling) {
    auto& desks = dynamic_shared<Shared>();
    int warp = threadIdx.x / WARP;
    Desk& desk = desks[warp];
    Corner tile = tiling.corner(blockIdx.x);
    Sums sums = {};
#pragma unroll 1
    for (unsigned start = warp * SLICE; start < tiling.k; start += WARPS * SLICE) {
        auto of_a = desk.slice.a.fetch<A_RUN>(a, stored<A_TRANSPOSED>(tile.row, start));
        auto of_b =
            desk.slice.b.fetch<B_RUN>(b, stored<B_TRANSPOSED>(start, tile.column));
        __syncwarp(); // No lane is still reading the last slice.
        desk.slice.a.fill(of_a);
        desk.slice.b.fill(of_b);
        __syncwarp(); // The slice is whole.
        multiply_slice(sums, desk);
    }
    __syncwarp(); // The sums go where the slice was.
    lay_out(sums, desk);
    __syncthreads(); // Every warp's sums are there.
    add_up(desks, c, tile);
}
// ANCHOR_END: kernel
