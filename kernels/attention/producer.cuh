// The warpgroup that draws jobs, and fetches what the other two need for them.
#pragma once
#include "attention/hatch.cuh"

// `__syncthreads` for the producers alone, on another of the block's 16 barriers.
__device__ inline void sync_producers() {
    __syncwarp();
    asm volatile("bar.sync 1, %0;" : : "n"(WARPGROUP) : "memory");
}

// Hands over a job, once the consumers have taken the last one's queries.
__device__ inline void post(Hatch& hatch, unsigned parity, const Job& job,
                            const Element* q) {
    hatch.taken.wait(parity ^ 1);
    if (threadIdx.x == CONSUMERS) hatch.jobs[parity] = job;
    int top = hatch.queries.top();
    hatch.queries.load([&](int down) { return q + job.place_of_row(top + down); },
                       [&](int down) { return job.seen_by(top + down) > 0; });
    kit::commit_copies();
    kit::wait_for_copies<0>();
    hatch.posted.arrive();
}

// ANCHOR: produce
__device__ inline void produce(Hatch& hatch, const Element* q, const TensorMap& k,
                               const TensorMap& v, const Work& work) {
    bool leads = threadIdx.x == CONSUMERS;
    Cursor cursor;
    unsigned parity = 0;
    for (unsigned number = blockIdx.x; number < work.jobs; parity ^= 1) {
        Job job(work.problem, number, ROWS, work.query_lengths, work.key_lengths);
        int end = job.most_seen(), first = first_key(end);
        if (leads && end > 0) hatch.fill(cursor.advance(), k, job, first);
        post(hatch, parity, job, q);
        if (leads) {
            while (first < end) {
                hatch.fill(cursor.advance(), v, job, first);
                first += LONG_KEYS;
                if (first < end) hatch.fill(cursor.advance(), k, job, first);
            }
            // Each job draws once, so the last draw leaves 0 for the next launch.
            hatch.drawn[parity] = gridDim.x + atomicInc(work.tickets, work.jobs - 1);
        }
        sync_producers();
        number = hatch.drawn[parity];
    }
    hatch.taken.wait(parity ^ 1);
    if (leads) hatch.jobs[parity].rows = 0;
    hatch.posted.arrive();
}
// ANCHOR_END: produce
