// Weights and vectors as the pairs of bf16 that a tensor core takes.
#pragma once

#include "quantised-product/job.cuh"

// An octet, with columns 2i and 2i + 1 in word i.
struct Pairs {
    unsigned of[OCTET / 2];
};

// Two floats as a pair of bf16, rounded towards zero.
__device__ inline unsigned upper_halves(float low, float high) {
    return __byte_perm(__float_as_uint(low), __float_as_uint(high), 0x7632);
}

// ANCHOR: nibbles
// The codes at bits 0 and 16 of `bits`, each less the group's zero.
__device__ inline unsigned pair_of_nibbles(unsigned bits, Group group) {
    constexpr unsigned BOTH_128 = 0x43004300, BOTH_1 = 0x3f803f80;
    unsigned minus_128_and_zero = __byte_perm(group.word, 0xc3, 0x4040), pair;
    asm("lop3.b32 %0, %1, 0x000f000f, %2, 0xea;" // (a & b) | c
        : "=r"(pair)
        : "r"(bits), "r"(BOTH_128));
    asm("fma.rn.bf16x2 %0, %0, %1, %2;"
        : "+r"(pair)
        : "r"(BOTH_1), "r"(minus_128_and_zero));
    return pair;
}
// ANCHOR_END: nibbles

// One of a parcel's octets, before its scale. Nothing is rounded.
__device__ inline Pairs pairs_of(const Parcel& parcel, int octet, Group group) {
    Pairs pairs;
#pragma unroll
    for (int i = 0; i < OCTET / 2; i++) {
        if constexpr (WEIGHT_BITS == 4) {
            pairs.of[i] = pair_of_nibbles(parcel.words[octet] >> 4 * i, group);
        } else if constexpr (WEIGHT_BITS == 8) {
            pairs.of[i] = upper_halves(parcel.at(octet, 2 * i, group),
                                       parcel.at(octet, 2 * i + 1, group));
        } else {
            pairs.of[i] = parcel.words[i];
        }
    }
    return pairs;
}

// How many bf16 it takes to stand for an element of a vector.
template <typename T> constexpr int PARTS = 2;
template <> constexpr int PARTS<kit::bf16> = 1;

template <int N> struct Parts {
    Pairs of[N];
};

// ANCHOR: split
// An octet of a vector as the sum of its leading bits and what they leave.
__device__ inline Parts<PARTS<Input>> split(const Octet& x) {
    Parts<PARTS<Input>> parts;
#pragma unroll
    for (int i = 0; i < OCTET / 2; i++) {
        if constexpr (PARTS<Input> == 1) {
            parts.of[0].of[i] = x.packs[0].words[i];
        } else {
            auto rest = [](float value) {
                return value - __uint_as_float(__float_as_uint(value) & 0xffff0000);
            };
            float low = x[2 * i], high = x[2 * i + 1];
            parts.of[0].of[i] = upper_halves(low, high);
            parts.of[PARTS<Input> - 1].of[i] =
                kit::narrow_pair<kit::bf16>(rest(low), rest(high));
        }
    }
    return parts;
}
// ANCHOR_END: split

// ANCHOR: mma
// Adds 32 columns of 16 rows, times 8 vectors, to `sums`. Squad q brings rows q and
// q + 8 and vector q, and each of its lanes the same octet of all three.
__device__ inline void multiply_octets(float (&sums)[4], const Pairs& upper,
                                       const Pairs& lower, const Pairs& x) {
#pragma unroll
    for (int i = 0; i < OCTET / 2; i += 2) {
        asm("mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32"
            " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
            : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
            : "r"(upper.of[i]), "r"(lower.of[i]), "r"(upper.of[i + 1]),
              "r"(lower.of[i + 1]), "r"(x.of[i]), "r"(x.of[i + 1]));
    }
}
// ANCHOR_END: mma
