// Hopper's matrix instruction, which four warps issue together and which reads its
// operands straight from shared memory.
#pragma once
#include "hopper/warpgroup.cuh"
#include "tensor-cores/fragment.cuh"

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

#define NAMES_144 NAMES_128 ", %64, %65, %66, %67, %68, %69, %70, %71"
#define NAMES_160 NAMES_144 ", %72, %73, %74, %75, %76, %77, %78, %79"
#define NAMES_224                                                                      \
    NAMES_192 ", %96, %97, %98, %99, %100, %101, %102, %103"                           \
              ", %104, %105, %106, %107, %108, %109, %110, %111"
#define PIECE(i) "+f"(sums[i][0]), "+f"(sums[i][1]), "+f"(sums[i][2]), "+f"(sums[i][3])
#define HALF(i) PIECE(i), PIECE(i + 1), PIECE(i + 2), PIECE(i + 3)
#define PIECES(i) HALF(i), HALF(i + 4)
#define INSTRUCTION(width, a, b, add, a_turned, b_turned)                              \
    "{ .reg .pred add; setp.ne.b32 add, %" #add ", 0;"                                 \
    "wgmma.mma_async.sync.aligned.m64n" #width "k16.f32.bf16.bf16 {" NAMES_##width     \
        "}, %" #a ", %" #b ", add, 1, 1, %" #a_turned ", %" #b_turned "; }"

#if TILE_COLUMNS == 64
#define WGMMA INSTRUCTION(64, 32, 33, 34, 35, 36)
#define ALL_SUMS PIECES(0)
#elif TILE_COLUMNS == 128
#define WGMMA INSTRUCTION(128, 64, 65, 66, 67, 68)
#define ALL_SUMS PIECES(0), PIECES(8)
#elif TILE_COLUMNS == 144
#define WGMMA INSTRUCTION(144, 72, 73, 74, 75, 76)
#define ALL_SUMS PIECES(0), PIECES(8), PIECE(16), PIECE(17)
#elif TILE_COLUMNS == 160
#define WGMMA INSTRUCTION(160, 80, 81, 82, 83, 84)
#define ALL_SUMS PIECES(0), PIECES(8), HALF(16)
#elif TILE_COLUMNS == 192
#define WGMMA INSTRUCTION(192, 96, 97, 98, 99, 100)
#define ALL_SUMS PIECES(0), PIECES(8), PIECES(16)
#elif TILE_COLUMNS == 224
#define WGMMA INSTRUCTION(224, 112, 113, 114, 115, 116)
#define ALL_SUMS PIECES(0), PIECES(8), PIECES(16), HALF(24)
#elif TILE_COLUMNS == 256
#define WGMMA INSTRUCTION(256, 128, 129, 130, 131, 132)
#define ALL_SUMS PIECES(0), PIECES(8), PIECES(16), PIECES(24)
#endif

// Starts sums = a·b, or sums += a·b if `add`, for a of 64 × 16 and b of 16 × WGMMA_N.
// The instruction's two 1s say that neither operand is negated. Its last two numbers
// say whether the stored rows of each run across k, and not along it.
__device__ inline void wgmma(Sums& sums, unsigned long long a, unsigned long long b,
                             bool add) {
    asm volatile(WGMMA
                 : ALL_SUMS
                 : "l"(a), "l"(b), "r"(int(add)), "n"(int(A_TRANSPOSED)),
                   "n"(int(!B_TRANSPOSED)));
}

// After the last batch, naming the sums keeps the compiler from reading them before the
// wait.
template <int PENDING> __device__ void wait_for_batches(Sums& sums) {
    wait_for_batches<PENDING>();
    if constexpr (PENDING == 0) asm volatile("" : ALL_SUMS : : "memory");
}

// Call this before the first batch. The zeros are never used, but unless it sees the
// sums made in one place, a compiler as old as 12.0 waits after every `wgmma`.
__device__ inline void clear(Sums& sums) {
#pragma unroll
    for (int i = 0; i < WGMMA_N / 2; ++i) sums[i / 4][i % 4] = 0;
    asm volatile("" : ALL_SUMS : : "memory");
}

#undef ALL_SUMS
#undef WGMMA
#undef INSTRUCTION
#undef PIECES
#undef HALF
#undef PIECE
