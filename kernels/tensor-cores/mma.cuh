// Ampere's instructions for loading a square and for multiplying.
#pragma once
#include "tensor-cores/fragment.cuh"

// ANCHOR: mma
// Loads a 16 × 16 square as four quarters of 8 × 8, one register of each for each lane.
__device__ inline void load_square(unsigned (&square)[4], unsigned address) {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(square[0]), "=r"(square[1]), "=r"(square[2]), "=r"(square[3])
                 : "r"(address)
                 : "memory");
}

// sums += a·b, for a of 16 × 16 and b of 16 × 8.
__device__ inline void mma(float (&sums)[4], const unsigned (&a)[2][2],
                           const unsigned (&b)[2]) {
    asm("mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32"
        " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
        : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
        : "r"(a[0][0]), "r"(a[1][0]), "r"(a[0][1]), "r"(a[1][1]), "r"(b[0]), "r"(b[1]));
}
// ANCHOR_END: mma

// `load_square`, but each quarter is transposed.
__device__ inline void load_square_transposed(unsigned (&square)[4], unsigned address) {
    asm volatile(
        "ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
        : "=r"(square[0]), "=r"(square[1]), "=r"(square[2]), "=r"(square[3])
        : "r"(address)
        : "memory");
}

// ANCHOR: load_either_way
// Loads the square that starts at `first` across a panel's operand and at `step` along
// k. `mma` wants each register to hold neighbours along k, so a panel whose rows do not
// run ALONG_K is transposed. Quarter [i][j] is in half i across and half j along k.
template <bool ALONG_K, typename AnyPanel>
__device__ void load_quarters(unsigned (&quarters)[2][2], AnyPanel& panel, int first,
                              int step) {
    unsigned square[4];
    if constexpr (ALONG_K)
        load_square(square, panel.square_at(first, step));
    else
        load_square_transposed(square, panel.square_at(step, first));
    for (int i = 0; i < 2; ++i)
        for (int j = 0; j < 2; ++j)
            quarters[i][j] = square[ALONG_K ? i + 2 * j : 2 * i + j];
}
// ANCHOR_END: load_either_way
