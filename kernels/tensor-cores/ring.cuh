// A bounded queue of stages in shared memory, filled by a producer warp and emptied by
// warpgroups of consumers.
#pragma once
#include "tensor-cores/stage.cuh"

// A fifth stage of the largest tile would not fit in an SM's shared memory.
#ifndef STAGE_COUNT
#define STAGE_COUNT 4
#endif

// ANCHOR: ring
constexpr int STAGES = STAGE_COUNT, THREADS = CONSUMERS + WARPGROUP;
constexpr int PRODUCER = CONSUMERS / WARP; // The first warp that is not a consumer.

// BLOCKS is the size of the cluster whose rings move together. Each side counts its own
// turns. Turn t uses stage t % STAGES, in phase t / STAGES of that stage's barriers.
template <int BLOCKS> struct Ring {
    Stage stages[STAGES];
    Barrier full[STAGES], empty[STAGES];

    // The producer waits until the stage's last contents have been used. On the first
    // lap this names the phase before the first, which counts as ended.
    __device__ void wait_until_empty(unsigned turn) {
        empty[turn % STAGES].wait((turn / STAGES + 1) % 2);
    }

    // One of its lanes then calls `load`, which starts the copies.
    template <typename Load>
    __device__ void produce(unsigned turn, Load load, Corner tile, int step) {
        wait_until_empty(turn);
        if (elect_lane()) load(stages[turn % STAGES], tile, step, full[turn % STAGES]);
    }

    // A consumer starts this turn's batch, and only then waits for the one before, so
    // that the tensor cores always have work queued.
    __device__ void consume(unsigned turn, Sums& sums, int step, unsigned warp) {
        full[turn % STAGES].wait(turn / STAGES % 2);
        stages[turn % STAGES].multiply(sums, step, warp);
        wait_for_batches<1>(sums);
        if (step > 0) release(turn - 1);
    }
    // ANCHOR_END: ring

    // ANCHOR: release
    // Each consumer warp tells every producer that writes to this stage.
    __device__ void release(unsigned turn) {
        int lane = threadIdx.x % WARP;
        if (lane >= BLOCKS) return;
        if constexpr (BLOCKS == 1)
            empty[turn % STAGES].arrive();
        else
            empty[turn % STAGES].arrive_in_block(lane);
    }
    // ANCHOR_END: release

    // Every thread calls this first.
    __device__ void init() {
        if (threadIdx.x == 0) {
            for (int i = 0; i < STAGES; ++i) {
                full[i].init(1);
                empty[i].init(BLOCKS * CONSUMERS / WARP);
            }
            publish_to_copy_engine();
        }
        // Nobody may use a barrier, here or in another block, before it is set up.
        if constexpr (BLOCKS == 1)
            __syncthreads();
        else
            sync_cluster();
    }
};
