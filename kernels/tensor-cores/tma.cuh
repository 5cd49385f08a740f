// The tensor memory accelerator, which copies a box of a matrix at one thread's
// request.
#pragma once
#include "hopper/barrier.cuh"
#include "hopper/tensor_map.cuh"
#include "tensor-cores/common.cuh"

// ANCHOR: uniform
// The warp's number. The shuffle proves to the compiler that every lane has the same.
__device__ inline unsigned uniform_warp() {
    return __shfl_sync(kit::FULL_WARP, threadIdx.x / WARP, 0);
}

// True in one lane, which is the same each time. The whole warp must call.
__device__ inline bool elect_lane() {
    unsigned elected;
    asm volatile("{ .reg .pred p; elect.sync _|p, 0xffffffff; selp.u32 %0, 1, 0, p; }"
                 : "=r"(elected));
    return elected;
}
// ANCHOR_END: uniform

// ANCHOR: load_box
// Starts copying the box at `from` to shared memory, and counts its bytes at `landed`.
// Whatever lies outside the matrix arrives as zeros.
__device__ inline void load_box(void* to, const TensorMap& map, Corner from,
                                Barrier& landed) {
    asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global"
                 ".mbarrier::complete_tx::bytes [%0], [%1, {%2, %3}], [%4];"
                 :
                 : "r"(shared_address(to)), "l"(&map), "r"(from.column), "r"(from.row),
                   "r"(shared_address(&landed))
                 : "memory");
}
// ANCHOR_END: load_box

// `load_box`, but the box lands in each of the cluster's `blocks` blocks, and is
// counted at each one's barrier.
__device__ inline void multicast_box(void* to, const TensorMap& map, Corner from,
                                     Barrier& landed, int blocks) {
    unsigned short receivers = (1 << blocks) - 1;
    asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global"
                 ".mbarrier::complete_tx::bytes.multicast::cluster"
                 " [%0], [%1, {%2, %3}], [%4], %5;"
                 :
                 : "r"(shared_address(to)), "l"(&map), "r"(from.column), "r"(from.row),
                   "r"(shared_address(&landed)), "h"(receivers)
                 : "memory");
}

// Starts copying a box from shared memory, leaving out what is outside the matrix.
__device__ inline void store_box(const TensorMap& map, Corner to, const void* from) {
    asm volatile("cp.async.bulk.tensor.2d.global.shared::cta.bulk_group"
                 " [%0, {%1, %2}], [%3];"
                 "cp.async.bulk.commit_group;"
                 :
                 : "l"(&map), "r"(to.column), "r"(to.row), "r"(shared_address(from))
                 : "memory");
}
