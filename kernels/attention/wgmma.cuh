// Hopper's matrix instruction, with its left operand in registers.
#pragma once
#include "attention/squares.cuh"
#include "hopper/shared.cuh"
#include "hopper/warpgroup.cuh"

// A swizzled tile, as `wgmma` takes it.
template <int COUNT> __device__ unsigned long long describe(const Tile<COUNT>& tile) {
    return descriptor(shared_address(&tile) / 16, COUNT * PANEL / CHUNK);
}

// What to add to that for the square at `row` and `column`.
template <int COUNT> __device__ constexpr unsigned offset_of(int row, int column) {
    return ((column / PANEL * COUNT + row) * PANEL + column % PANEL) / CHUNK;
}

#define PIECE(i) "+f"(sums[i][0]), "+f"(sums[i][1]), "+f"(sums[i][2]), "+f"(sums[i][3])
#define HALF(i) PIECE(i), PIECE(i + 1), PIECE(i + 2), PIECE(i + 3)
#define SUMS_64 HALF(0), HALF(4)
#define SUMS_128 SUMS_64, HALF(8), HALF(12)
#define OTHERS_64 "{%32, %33, %34, %35}, %36, %37, 1, 1, %38;"
#define OTHERS_128 "{%64, %65, %66, %67}, %68, %69, 1, 1, %70;"
#define WGMMA(WIDTH, TYPE)                                                             \
    asm volatile("wgmma.mma_async.sync.aligned.m64n" #WIDTH "k16.f32." TYPE "." TYPE   \
                 " {" NAMES_##WIDTH "}, " OTHERS_##WIDTH                               \
                 : SUMS_##WIDTH                                                        \
                 : "r"(a.quarters[0]), "r"(a.quarters[1]), "r"(a.quarters[2]),         \
                   "r"(a.quarters[3]), "l"(b), "n"(int(ADD)), "n"(int(ROLE == VALUE)))

// Starts sums = a·b, or sums += a·b if ADD. Each warp of the four gives a square of a,
// and b is 16 columns of a tile of keys or 16 rows of a tile of values.
template <Role ROLE, bool ADD, int PIECES>
__device__ void wgmma(float (&sums)[PIECES][4], Square a, unsigned long long b) {
    if constexpr (PIECES == 8 && IS_BF16<Element>) WGMMA(64, "bf16");
    if constexpr (PIECES == 8 && !IS_BF16<Element>) WGMMA(64, "f16");
    if constexpr (PIECES == 16 && IS_BF16<Element>) WGMMA(128, "bf16");
    if constexpr (PIECES == 16 && !IS_BF16<Element>) WGMMA(128, "f16");
}

// Keeps the compiler from moving any use of the sums across this point.
template <int PIECES> __device__ void pin(float (&sums)[PIECES][4]) {
    if constexpr (PIECES == 8) asm volatile("" : SUMS_64 : : "memory");
    if constexpr (PIECES == 16) asm volatile("" : SUMS_128 : : "memory");
}

#undef WGMMA
#undef OTHERS_128
#undef OTHERS_64
#undef SUMS_128
#undef SUMS_64
#undef HALF
#undef PIECE
