// Blocks that share one row, and reduce through each other's shared memory.
#pragma once

#include "floats/rows.cuh"
#include "hopper/barrier.cuh"

#ifndef CLUSTER_BLOCKS // From 1 to 8.
#define CLUSTER_BLOCKS 8
#endif
constexpr int BLOCKS = CLUSTER_BLOCKS;

// Asking for room for 1536 threads on an SM keeps each to 40 registers.
#define HOLDS_A_ROW                                                                    \
    __cluster_dims__(BLOCKS, 1, 1) __launch_bounds__(BLOCK, 1536 / BLOCK)

// This block's part of its cluster's row. `part` is the length of all but the last.
__device__ inline Stretch own_part(Rows rows, int part) {
    unsigned row = blockIdx.x / BLOCKS;
    int column = min(int(blockIdx.x % BLOCKS) * part, rows.columns);
    return {row, column, min(rows.columns - column, part),
            size_t(row) * rows.columns + column};
}

// ANCHOR: send
// Stores `value` in block `rank`'s twin of `slot`, and counts its bytes at that block's
// twin of `barrier`.
template <typename T>
__device__ void send(int rank, T value, T* slot, Barrier* barrier) {
    unsigned words[sizeof(T) / 4];
    memcpy(words, &value, sizeof(T));
#pragma unroll
    for (int w = 0; w < sizeof(T) / 4; w++) {
        asm volatile("{ .reg .b32 slot, barrier;"
                     "  mapa.shared::cluster.u32 slot, %0, %2;"
                     "  mapa.shared::cluster.u32 barrier, %1, %2;"
                     "  st.async.shared::cluster.mbarrier::complete_tx::bytes.b32"
                     "      [slot], %3, [barrier]; }"
                     :
                     : "r"(shared_address(slot) + 4 * w), "r"(shared_address(barrier)),
                       "r"(rank), "r"(words[w])
                     : "memory");
    }
}
// ANCHOR_END: send

// ANCHOR: cluster
// A block can be one reduction ahead of another, so there are two of everything.
__shared__ Barrier landed[2];

class Cluster {
    unsigned turn = 0;

  public:
    // Nothing may be sent to a block until it has started, and made its barriers.
    __device__ Cluster() {
        if (BLOCKS == 1) return;
        if (threadIdx.x == 0) {
            landed[0].init(1);
            landed[1].init(1);
        }
        asm volatile("fence.mbarrier_init.release.cluster;" ::: "memory");
        asm volatile("barrier.cluster.arrive.relaxed;" ::: "memory");
        asm volatile("barrier.cluster.wait;" ::: "memory");
    }

    // Combines a value from each block, and gives every thread the result. There must
    // be a `__syncthreads` between one call and the next.
    template <typename T, typename Op> __device__ T reduce(T own, Op op) {
        if (BLOCKS == 1) return own;
        __shared__ T boards[2][BLOCKS];
        T* board = boards[turn % 2];
        Barrier* barrier = &landed[turn % 2];
        if (threadIdx.x == 0) barrier->arrive_expecting(BLOCKS * sizeof(T));
        T* slot = board + blockIdx.x % BLOCKS;
        if (threadIdx.x < BLOCKS) send(threadIdx.x, own, slot, barrier);
        barrier->wait(turn++ / 2 % 2);

        T all = board[0];
#pragma unroll
        for (int rank = 1; rank < BLOCKS; rank++) all = op(all, board[rank]);
        return all;
    }
};
// ANCHOR_END: cluster
