// The warpgroups that multiply, and make the weights in between.
#pragma once
#include "attention/hatch.cuh"

// The same in every lane, and now the compiler knows it.
__device__ inline int uniform(int value) {
    return __shfl_sync(kit::FULL_WARP, value, 0);
}

// Adds the tile of values that is next in the ring if ADDS, and then scores the next
// tile of keys if SCORES.
// ANCHOR: multiply
template <bool ADDS, bool SCORES>
__device__ void multiply(GroupStrip& strip, GroupStrip::Scores& scores, Hatch& hatch,
                         Cursor& cursor) {
    unsigned values = ADDS ? hatch.wait_for(cursor.advance()) : 0;
    unsigned keys = SCORES ? hatch.wait_for(cursor.advance()) : 0;
    if (ADDS) pin(strip.sums[0]);
    begin_batch();
    if (ADDS) strip.start_adding(hatch.ring[values]);
    if (SCORES) strip.start_scoring(scores, hatch.ring[keys]);
    end_batch();
    wait_for_batches<0>();
    if (ADDS) pin(strip.sums[0]), hatch.release(values);
    if (SCORES) pin(scores[0]), hatch.release(keys);
}
// ANCHOR_END: multiply

// ANCHOR: sweep
template <bool GUESSES>
__device__ void sweep(GroupStrip& strip, Hatch& hatch, Cursor& cursor, const Job& job,
                      float scale) {
    int end = uniform(job.most_seen()), seen_by_all = uniform(job.seen_by(0));
    if (end == 0) return;
    int first = first_key(end);
    GroupStrip::Scores scores;
    multiply<false, true>(strip, scores, hatch, cursor);
    if (first < 0 || first + LONG_KEYS > seen_by_all) strip.mask(scores, job, first);
    strip.weigh(scores, scale, 0);

    for (first += LONG_KEYS; first < end; first += LONG_KEYS) {
        multiply<true, true>(strip, scores, hatch, cursor);
        if (first + LONG_KEYS > seen_by_all) strip.mask(scores, job, first);
        if (!GUESSES)
            strip.weigh(scores, scale, SLACK);
        else if (!strip.guess(scores, scale))
            strip.weigh(scores, scale, 0);
    }
    multiply<true, false>(strip, scores, hatch, cursor);
}
// ANCHOR_END: sweep

template <bool GUESSES>
__device__ void consume(Hatch& hatch, Element* out, float scale) {
    Cursor cursor;
    for (unsigned parity = 0;; parity ^= 1) {
        hatch.posted.wait(parity);
        const Job& job = hatch.jobs[parity];
        if (uniform(job.rows) == 0) return;
        GroupStrip strip;
        strip.take_queries(hatch.queries);
        hatch.taken.arrive();
        sweep<GUESSES>(strip, hatch, cursor, job, scale);
        strip.store(out, job);
    }
}
