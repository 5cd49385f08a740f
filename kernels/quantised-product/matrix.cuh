// How a matrix of weights lies in memory, and how to read it.
#pragma once

#include "floats/pack.cuh"

#ifndef WEIGHT_BITS
#define WEIGHT_BITS 4    // 16 for bf16, and otherwise the bits of a code.
#define WEIGHT_GROUP 128 // The columns that share a scale: 32, 64 or 128.
#endif

// ANCHOR: layout
constexpr int OCTET = 8;          // Neighbouring columns, which always stay together.
constexpr int SQUAD = 4;          // Neighbouring lanes, which read a stretch together.
constexpr int STRETCH_BYTES = 64; // A row is padded to a whole number of stretches.
constexpr int STRETCH = 8 * STRETCH_BYTES / WEIGHT_BITS; // Its columns: 32, 64 or 128.
constexpr int OCTETS = STRETCH / (SQUAD * OCTET); // In a parcel, which is 16 bytes.

// The first column of an octet. The four parcels of a stretch take its octets in turn.
__device__ inline unsigned column_of(unsigned parcel, unsigned octet) {
    return parcel / SQUAD * STRETCH + (octet * SQUAD + parcel % SQUAD) * OCTET;
}

// Where column i of an octet starts. Four-bit neighbours are half a word apart.
__device__ constexpr unsigned bit_in_octet(unsigned i) {
    return WEIGHT_BITS == 4 ? i / 2 * 4 + i % 2 * 16 : i * WEIGHT_BITS;
}
// ANCHOR_END: layout

// The other way round: a column's parcel, and where it starts in that.
__device__ inline unsigned parcel_of(unsigned column) {
    return column / STRETCH * SQUAD + column / OCTET % SQUAD;
}

__device__ inline unsigned bit_in_parcel(unsigned column) {
    unsigned octet = column % STRETCH / (SQUAD * OCTET);
    return octet * OCTET * WEIGHT_BITS + bit_in_octet(column % OCTET);
}

// ANCHOR: group
// A weight is scale() * (code - zero()). A bf16 weight needs neither.
struct Group {
    unsigned word;

    __device__ float scale() const {
        return WEIGHT_BITS == 16 ? 1.0f : __uint_as_float(word & 0xffff0000);
    }
    __device__ unsigned zero() const {
        return word & 0xff;
    }
};
// ANCHOR_END: group

// ANCHOR: steps
// A weight before its scale, from the bits that start with its own.
__device__ inline float unscaled(unsigned bits, Group group) {
    if constexpr (WEIGHT_BITS == 16) {
        return __uint_as_float(bits << 16);
    } else {
        constexpr unsigned TWO_TO_23 = 0x4b000000, MASK = (1 << WEIGHT_BITS) - 1;
        return __uint_as_float(TWO_TO_23 | (bits & MASK)) -
               __uint_as_float(TWO_TO_23 | group.zero());
    }
}
// ANCHOR_END: steps

struct alignas(16) Parcel {
    unsigned words[4];

    // The weight of column i of an octet, before its scale.
    __device__ float at(int octet, int i, Group group) const {
        int bit = octet * OCTET * WEIGHT_BITS + bit_in_octet(i);
        return unscaled(words[bit / 32] >> bit % 32, group);
    }
};

// ANCHOR: parcel
// A parcel is read once, so `.cs` has the caches drop it first and keep the vectors.
// The rest of its 128 bytes will be wanted next, so L2 is to fetch them too.
__device__ inline Parcel load_parcel(const Parcel* from) {
    Parcel parcel;
    unsigned* to = parcel.words;
    asm volatile("ld.global.cs.L2::128B.v4.u32 {%0, %1, %2, %3}, [%4];"
                 : "=r"(to[0]), "=r"(to[1]), "=r"(to[2]), "=r"(to[3])
                 : "l"(from));
    return parcel;
}
// ANCHOR_END: parcel

// It has at most 2^32 parcels, and no more groups than parcels.
struct Matrix {
    const Parcel* codes; // Row after row. The padding decodes to zero.
    const Group* groups; // The first group of every row, then the second, and so on.
    unsigned rows, columns;

    __device__ unsigned stretches() const {
        return (columns + STRETCH - 1) / STRETCH;
    }

    __device__ unsigned first_parcel(unsigned row) const {
        return row * stretches() * SQUAD;
    }

    __device__ unsigned first_group(unsigned column) const {
        return column / WEIGHT_GROUP * rows;
    }

    __device__ Group group(unsigned row, unsigned column) const {
        return WEIGHT_BITS == 16 ? Group{} : groups[first_group(column) + row];
    }

    __device__ float weight(unsigned row, unsigned column) const {
        const Parcel& parcel = codes[first_parcel(row) + parcel_of(column)];
        unsigned bit = bit_in_parcel(column);
        Group own = group(row, column);
        return own.scale() * unscaled(parcel.words[bit / 32] >> bit % 32, own);
    }
};
