// Storing a block's patches, for the kernel whose tile the host chooses.
#pragma once
#include "common/warp.cuh"
#include "matmul/tiling.cuh"

// ANCHOR: store_patch
// What is left of `c` from one of its elements on. A thread that looks at C from its
// own first element finds its others at constant places, which take little arithmetic.
template <typename T>
__device__ OutputOf<T> rest_of(OutputOf<T> c, int row, int column) {
    c.data = c.address(row, column), c.rows -= row, c.columns -= column;
    return c;
}

template <typename Patch, typename T>
__device__ void store_patch(const Patch& patch, OutputOf<T> c, Corner at) {
    OutputOf<T> to = rest_of(c, at.row + patch.y, at.column + patch.x);
    patch.for_each_quad(-patch.y, -patch.x,
                        [&](int row, int column, const float* sums) {
                            to.store_quad(row, column, sums);
                        });
}
// ANCHOR_END: store_patch

constexpr int BAND = 32;

// Stores a tile through shared memory, BAND rows at a time, so that neighbouring lanes
// write neighbouring elements. The whole block must call.
template <int THREADS, int ROWS, int COLUMNS, typename Patch>
__device__ void store_by_rows(const Patch& patch, float4* memory, Output c, Corner at) {
    constexpr int PITCH = COLUMNS + 4, WARPS = THREADS / kit::WARP;
    static_assert(BAND % WARPS == 0 && COLUMNS % kit::WARP == 0);
    int y = threadIdx.x / kit::WARP, x = threadIdx.x % kit::WARP;
    float* band = reinterpret_cast<float*>(memory);
    // Stored just as they are, each four sums would need four registers in a row, and
    // the compiler could no longer choose their banks to suit the multiply-adds.
    float alpha = c.alpha;
    c.alpha = 1;
#pragma unroll 1
    for (int top = 0; top < ROWS; top += BAND) {
        __syncthreads(); // The memory is free.
        patch.for_each_quad(-top, 0, [&](int row, int column, const float* sums) {
            if (row < 0 || row >= BAND) return;
            *reinterpret_cast<float4*>(band + row * PITCH + column) = {
                alpha * sums[0], alpha * sums[1], alpha * sums[2], alpha * sums[3]};
        });
        __syncthreads(); // The band is whole.
        Output to = rest_of(c, at.row + top + y, at.column + x);
#pragma unroll
        for (int i = 0; i < BAND; i += WARPS) {
#pragma unroll
            for (int j = 0; j < COLUMNS; j += kit::WARP) {
                to.store(i, j, band[(y + i) * PITCH + x + j]);
            }
        }
    }
}

// ANCHOR: store_tile
// Unless C is RAGGED, its rows must be whole, aligned quads. The whole block must call.
template <int THREADS, int ROWS, int COLUMNS, bool RAGGED, typename Patch>
__device__ void store_tile(const Patch& patch, float4* memory, Output c, Corner at) {
    auto store = [&](float beta) {
        Output to = {c.data, c.rows, c.columns, c.pitch, 1, !RAGGED, c.alpha, beta};
        if (RAGGED) {
            store_by_rows<THREADS, ROWS, COLUMNS>(patch, memory, to, at);
        } else {
            store_patch(patch, to, at);
        }
    };
    // Asked once and not for each quad, which leaves the usual case with no branches.
    c.beta == 0 ? store(0) : store(c.beta);
}
// ANCHOR_END: store_tile
