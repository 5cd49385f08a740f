// What every tensor-core rung shares. All of them compute C = A·B, where A is m × k, B
// is k × n and C is m × n, and ignore the `Output`'s alpha and beta. Unless a rung says
// otherwise, every stored row of A and B must start on a multiple of 16 bytes.
#pragma once
#include "common/warp.cuh"
#include "hopper/shared.cuh"
#include "tensor-cores/bf16.cuh"
#include "matmul/tiling.cuh"

using kit::WARP;

// ANCHOR: common
// The elements in 16 bytes. A rung that loads its own chunks needs each to be wholly
// inside a matrix or wholly outside.
constexpr int CHUNK = 8;

// The first element of this block's tile of C, when each block has one tile.
__device__ inline Corner block_corner(int n, int tile_m, int tile_n) {
    int across = (n + tile_n - 1) / tile_n;
    return {int(blockIdx.x / across) * tile_m, int(blockIdx.x % across) * tile_n};
}
// ANCHOR_END: common

// ANCHOR: stored
// Where an element is stored, in a matrix that may be transposed.
template <bool TRANSPOSED> __device__ Corner stored(int row, int column) {
    return TRANSPOSED ? Corner{column, row} : Corner{row, column};
}
// ANCHOR_END: stored
