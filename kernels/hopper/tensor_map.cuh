// What every user of the copy engine needs, whatever the shape of its boxes.
#pragma once

// ANCHOR: tensor_map
// The host's description of a matrix and of the box to be copied. Only the hardware
// reads it.
struct alignas(64) TensorMap {
    unsigned long long opaque[16];
};
// ANCHOR_END: tensor_map

// Starts fetching a map, so that the first box need not wait for it.
__device__ inline void prefetch(const TensorMap& map) {
    asm volatile("prefetch.tensormap [%0];" : : "l"(&map) : "memory");
}

// Waits until at most PENDING of this thread's stores have yet to read their boxes.
template <int PENDING> __device__ void wait_for_stores() {
    asm volatile("cp.async.bulk.wait_group.read %0;" : : "n"(PENDING) : "memory");
}

// Makes this thread's writes to shared memory visible to the copy engine, which an
// ordinary barrier does not.
__device__ inline void publish_to_copy_engine() {
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}
