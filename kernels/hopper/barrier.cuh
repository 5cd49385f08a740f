// Hopper's barrier in shared memory, which counts bytes as well as threads.
#pragma once
#include "hopper/shared.cuh"

// ANCHOR: barrier
// A phase ends once every expected thread has arrived and every expected byte has
// landed. The next phase then begins by itself.
struct Barrier {
    unsigned long long state;

    __device__ void init(int arrivals) {
        asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;"
                     :
                     : "r"(shared_address(this)), "r"(arrivals)
                     : "memory");
    }

    // Arrives, and makes this phase wait for `bytes` from the copy engine too.
    __device__ void arrive_expecting(int bytes) {
        asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;"
                     :
                     : "r"(shared_address(this)), "r"(bytes)
                     : "memory");
    }

    // Waits for the end of a phase, of which only the parity is given.
    __device__ void wait(unsigned parity) {
        unsigned ended;
        do {
            asm volatile("{ .reg .pred p;"
                         "  mbarrier.try_wait.parity.shared::cta.b64 p, [%1], %2;"
                         "  selp.u32 %0, 1, 0, p; }"
                         : "=r"(ended)
                         : "r"(shared_address(this)), "r"(parity)
                         : "memory");
        } while (!ended);
    }
    // ANCHOR_END: barrier

    __device__ void arrive() {
        asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];"
                     :
                     : "r"(shared_address(this))
                     : "memory");
    }

    // Arrives at this barrier's twin in block `rank` of the cluster.
    __device__ void arrive_in_block(int rank) {
        asm volatile("{ .reg .b32 twin;"
                     "  mapa.shared::cluster.u32 twin, %0, %1;"
                     "  mbarrier.arrive.shared::cluster.b64 _, [twin]; }"
                     :
                     : "r"(shared_address(this)), "r"(rank)
                     : "memory");
    }
};

// `__syncthreads` for every thread of a cluster.
__device__ inline void sync_cluster() {
    asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
}
