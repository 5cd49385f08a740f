// What the kernels for a matrix times vectors share.
#pragma once
#include "matmul/layout.cuh"

// Whether the matrix is too large to stay in the L2.
#ifndef LARGE
#define LARGE 0
#endif

// The type in which to load so many bytes.
template <int BYTES> struct Unsigned;
template <> struct Unsigned<2> {
    using Type = unsigned short;
};
template <> struct Unsigned<4> {
    using Type = unsigned;
};
template <> struct Unsigned<8> {
    using Type = uint2;
};
template <> struct Unsigned<16> {
    using Type = uint4;
};

// ANCHOR: run
// COUNT neighbouring elements, as they were loaded, or else zeros. Converting one would
// wait for its load, so that is left until every load has been started.
template <int COUNT> struct Run {
    static constexpr int IN_WORD = sizeof(unsigned) / sizeof(Element);
    unsigned words[(COUNT + IN_WORD - 1) / IN_WORD] = {};

    // If they are only `passing`, the caches drop them first.
    __device__ void fill(const Element* from, bool passing) {
        using All = typename Unsigned<COUNT * sizeof(Element)>::Type;
        const All* address = reinterpret_cast<const All*>(from);
        All all = passing ? __ldcs(address) : *address;
        if constexpr (COUNT == 1)
            words[0] = all;
        else
            memcpy(words, &all, sizeof all);
    }
    // ANCHOR_END: run

    __device__ float at(int i) const {
        unsigned bits = words[i / IN_WORD] >> i % IN_WORD * 16;
        Element element;
        memcpy(&element, &bits, sizeof(Element));
        return float(element);
    }
};

// A few rows of A, or a few columns of B.
struct Vectors {
    const Element* data;
    int count, pitch, stride;

    __device__ const Element* address(int v, int step) const {
        return data + size_t(v) * pitch + size_t(step) * stride;
    }
};
