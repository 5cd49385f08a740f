// A block that stays on its SM and works through many tiles, alone or in a cluster.
#pragma once
#include "tensor-cores/outbox.cuh"
#include "tensor-cores/ring.cuh"

// Whether any job is only a part of its tile.
#ifndef SPLIT
#define SPLIT 0
#endif

// With two warpgroups of consumers, every thread starts with 168 registers. The
// producers give up what the consumers need for 128 sums and an outbox of 64. With
// three, they start with 128, and need room for 96 and 48.
constexpr int PRODUCER_REGISTERS = TILE_M == 3 * WGMMA_M ? 32 : 40;
constexpr int CONSUMER_REGISTERS = TILE_M == 3 * WGMMA_M ? 160 : 232;
constexpr bool SHORT_OF_REGISTERS = TILE_M > WGMMA_M&& TILE_N > 128;
// Steps between one panel of the outbox and the next, so that stores do not come in a
// burst that holds up the loads.
constexpr int STEPS_A_PANEL = 4;

// ANCHOR: schedule
// Calls `work` with each of this block's jobs. The BLOCKS blocks of a cluster share
// each of the tiling's tiles, one above another.
template <int BLOCKS, typename Work>
__device__ void for_each_job(const Tiling& tiling, Work work) {
    for (int i = blockIdx.x / BLOCKS; i < tiling.jobs(); i += gridDim.x / BLOCKS) {
        Job job = SPLIT ? tiling.job(i) : Job{tiling.corner(i), 0, tiling.k, nullptr};
        job.corner.row += blockIdx.x % BLOCKS * TILE_M;
        work(job);
    }
}
// ANCHOR_END: schedule

// ANCHOR: producer
template <int BLOCKS, typename Load>
__device__ void run_producer(Ring<BLOCKS>& ring, const Tiling& tiling, Load load) {
    unsigned turn = 0;
    for_each_job<BLOCKS>(tiling, [&](Job job) {
        wait_for_previous();
#pragma unroll 1
        for (int step = 0; step < steps_along(job.steps); ++step)
            ring.produce(turn++, load, job.corner, job.start / TILE_K + step);
    });
    // The block must not end while another may yet arrive at its barriers.
    if (BLOCKS > 1)
        for (int i = 0; i < STAGES; ++i) ring.wait_until_empty(turn++);
}
// ANCHOR_END: producer

// ANCHOR: consumer
template <typename Box, int BLOCKS>
__device__ void run_consumer(Ring<BLOCKS>& ring, const Tiling& tiling, Trays* trays,
                             const Output& c, const TensorMap& c_map, unsigned warp) {
    unsigned turn = 0;
    Sums sums;
    clear(sums);
    Box outbox;
    outbox.warp = warp;
    for_each_job<BLOCKS>(tiling, [&](Job job) {
        int step = 0, steps = steps_along(job.steps);
        auto multiply_until = [&](int end) {
#pragma unroll 1
            for (; step < end; ++step) ring.consume(turn++, sums, step, warp);
        };
        // The previous tile leaves during the first steps of this one.
#pragma unroll
        for (int p = 0; p < PANELS; ++p) {
            multiply_until(min(steps, (p + 1) * STEPS_A_PANEL));
            outbox.send(p, trays, c, c_map);
        }
        multiply_until(steps);
        wait_for_batches<0>(sums);
        ring.release(turn - 1);
        outbox.fill(sums, job.corner);
        if (job.part) {
            let_next_start();
            outbox.filled = false;
            store_tile(sums, tiling.part_of(job, c), {0, 0});
        }
    });
#pragma unroll
    for (int p = 0; p < PANELS; ++p) outbox.send(p, trays, c, c_map);
    wait_for_stores<0>(); // The trays must outlive the copies.
}
// ANCHOR_END: consumer

template <int BLOCKS> struct Resident {
    Ring<BLOCKS> ring;
    Trays trays[CONSUMERS / WARP];
};

// ANCHOR: roles
template <int BLOCKS, typename Box = Outbox, typename Load>
__device__ void multiply_resident(Load load, const Output& c, const Tiling& tiling,
                                  const TensorMap& c_map) {
    auto& [ring, trays] = dynamic_shared<Resident<BLOCKS>>();
    if (C_IN_CHUNKS && threadIdx.x == CONSUMERS) prefetch(c_map);
    unsigned warp = uniform_warp();
    ring.init();
    if (warp < PRODUCER) {
        if constexpr (SHORT_OF_REGISTERS) grow_registers<CONSUMER_REGISTERS>();
        run_consumer<Box>(ring, tiling, trays, c, c_map, warp);
    } else {
        if constexpr (SHORT_OF_REGISTERS) shrink_registers<PRODUCER_REGISTERS>();
        if (warp == PRODUCER) run_producer(ring, tiling, load);
    }
}
// ANCHOR_END: roles
