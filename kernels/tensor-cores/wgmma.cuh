// Hopper's matrix instruction, which four warps issue together and which reads its
// operands straight from shared memory.
#pragma once
#include "hopper/warpgroup.cuh"
#include "tensor-cores/fragment.cuh"
#include "tensor-cores/widths.cuh"

#ifndef TILE_COLUMNS
#define TILE_COLUMNS 256
#endif

constexpr int WGMMA_N = TILE_COLUMNS;

// One thread's share of the sums. Each warp has 16 rows, in pieces of 16 × 8.
using Sums = float[WGMMA_N / 8][4];

// ANCHOR: describe
// The operand that starts at `row` and `column` of `panel`.
template <int ROWS>
__device__ unsigned long long describe(const Panel<ROWS>& panel, unsigned row,
                                       unsigned column) {
    // In a cluster, the bits above the low 18 say which block an address belongs to.
    unsigned start = shared_address(&panel) % (1 << 18) / 16;
    return descriptor(start + (row * PANEL + column) / CHUNK, ROWS * PANEL / CHUNK);
}
// ANCHOR_END: describe

// Starts sums = a·b, or sums += a·b if `add`, for a of 64 × 16 and b of 16 × WGMMA_N.
// The instruction's two 1s say that neither operand is negated. Its last two numbers
// say whether the stored rows of each run across k, and not along it.
__device__ inline void wgmma(Sums& sums, unsigned long long a, unsigned long long b,
                             bool add) {
    asm volatile(WGMMA_TEXT(TILE_COLUMNS)
                 : ALL_SUMS(TILE_COLUMNS)
                 : "l"(a), "l"(b), "r"(int(add)), "n"(int(A_TRANSPOSED)),
                   "n"(int(!B_TRANSPOSED)));
}

// After the last batch, naming the sums keeps the compiler from reading them before the
// wait.
template <int PENDING> __device__ void wait_for_batches(Sums& sums) {
    wait_for_batches<PENDING>();
    if constexpr (PENDING == 0) asm volatile("" : ALL_SUMS(TILE_COLUMNS) : : "memory");
}

// Call this before the first batch. The zeros are never used, but unless it sees the
// sums made in one place, a compiler as old as 12.0 waits after every `wgmma`.
__device__ inline void clear(Sums& sums) {
#pragma unroll
    for (int i = 0; i < WGMMA_N / 2; ++i) sums[i / 4][i % 4] = 0;
    asm volatile("" : ALL_SUMS(TILE_COLUMNS) : : "memory");
}
