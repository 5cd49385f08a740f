// A small piece of an operand, which one warp loads for itself from rows of any
// alignment.
#pragma once
#include "tensor-cores/common.cuh"

// LENGTH neighbours in a row, which one load can fetch. A lone element has a register
// to itself, since packing two together would wait for both.
template <int LENGTH> struct Run {
    using Words = kit::Vector<unsigned, (LENGTH + 1) / 2>;
    Words words = {};

    __device__ void load(const void* from) {
        if constexpr (LENGTH == 1)
            words.at[0] = __ldg(static_cast<const unsigned short*>(from));
        else if constexpr (LENGTH == 2)
            words.at[0] = __ldg(static_cast<const unsigned*>(from));
        else if constexpr (LENGTH == 4)
            reinterpret_cast<uint2&>(words) = __ldg(static_cast<const uint2*>(from));
        else
            reinterpret_cast<uint4&>(words) = __ldg(static_cast<const uint4*>(from));
    }

    __device__ void store(void* to) const {
        if constexpr (LENGTH == 1)
            *static_cast<unsigned short*>(to) = words.at[0];
        else
            *static_cast<Words*>(to) = words;
    }
};

// ANCHOR: slab
// A chunk of padding puts the same chunk of eight successive rows in different banks.
template <int ROWS, int COLUMNS> struct alignas(16) Slab {
    bf16 at[ROWS][COLUMNS + CHUNK];

    // A lane's share of a slab, in its registers. The lanes take runs in turn.
    template <int LENGTH> struct Share {
        static constexpr int RUNS = ROWS * COLUMNS / (WARP * LENGTH);
        Run<LENGTH> runs[RUNS];
    };

    __device__ static Corner place(int element) {
        return {element / COLUMNS, element % COLUMNS};
    }

    // Starts all of a lane's loads. What lies beyond the matrix's edges is zero.
    template <int LENGTH>
    __device__ static Share<LENGTH> fetch(Operand matrix, Corner from) {
        Corner own = place(threadIdx.x % WARP * LENGTH);
        int row = from.row + own.row, column = from.column + own.column;
        auto first = reinterpret_cast<const char*>(matrix.address(row, column));
        asm("" : "+l"(first)); // Or the compiler works it out afresh for every load.
        Share<LENGTH> share;
#pragma unroll
        for (int i = 0; i < share.RUNS; ++i) {
            auto [y, x] = place(i * WARP * LENGTH);
            if (y < matrix.rows - row && x < matrix.columns - column)
                share.runs[i].load(first + sizeof(bf16) * y * unsigned(matrix.pitch) +
                                   sizeof(bf16) * x);
        }
        return share;
    }

    template <int LENGTH> __device__ void fill(const Share<LENGTH>& share) {
        Corner own = place(threadIdx.x % WARP * LENGTH);
#pragma unroll
        for (int i = 0; i < share.RUNS; ++i) {
            auto [y, x] = place(i * WARP * LENGTH);
            share.runs[i].store(&at[own.row + y][own.column + x]);
        }
    }
    // ANCHOR_END: slab

    // As for a `Panel`.
    __device__ unsigned square_at(int row, int column) {
        int lane = threadIdx.x % WARP;
        return shared_address(&at[row + lane % 16][column + lane / 16 * CHUNK]);
    }
};

// The slab for ROWS by COLUMNS of an operand that may be stored transposed.
template <int ROWS, int COLUMNS, bool TRANSPOSED>
using SlabOf = Slab<TRANSPOSED ? COLUMNS : ROWS, TRANSPOSED ? ROWS : COLUMNS>;
