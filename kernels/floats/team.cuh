// A team is the threads that share one row of a matrix: a few lanes, a warp or a block.
#pragma once

#include "common/warp.cuh"

#ifndef TEAM_THREADS // A power of two, up to 1024.
#define TEAM_THREADS 256
#endif

// The value of the lane whose number differs from this one's in `bit`.
__device__ inline float from_partner(float value, int bit) {
    return __shfl_xor_sync(kit::FULL_WARP, value, bit);
}
__device__ inline float2 from_partner(float2 value, int bit) {
    return {from_partner(value.x, bit), from_partner(value.y, bit)};
}

// ANCHOR: team
constexpr int TEAM = TEAM_THREADS;
// A team of several warps has a block to itself. Smaller teams share one.
constexpr int BLOCK = TEAM > kit::WARP ? TEAM : 128;

__device__ inline int member() {
    return threadIdx.x % TEAM;
}

// Lanes swap values with partners ever closer, until all of each LANES have the result.
template <int LANES, typename T, typename Op> __device__ T butterfly(T value, Op op) {
#pragma unroll
    for (int bit = LANES / 2; bit > 0; bit /= 2) {
        value = op(value, from_partner(value, bit));
    }
    return value;
}

// Gives each thread the result for its own team. The whole block must call it.
template <typename T, typename Op> __device__ T team_reduce(T value, Op op) {
    if constexpr (TEAM <= kit::WARP) {
        return butterfly<TEAM>(value, op);
    } else {
        constexpr int WARPS = BLOCK / kit::WARP;
        __shared__ T of_warp[WARPS];
        value = butterfly<kit::WARP>(value, op);
        if (threadIdx.x % kit::WARP == 0) of_warp[threadIdx.x / kit::WARP] = value;
        __syncthreads(); // Every warp reads what every warp has written.
        value = of_warp[threadIdx.x % WARPS];
        __syncthreads(); // The next call overwrites it.
        return butterfly<WARPS>(value, op);
    }
}
// ANCHOR_END: team
