// The steps of softmax, for a stretch of a row that a team holds in registers.
#pragma once

#include "softmax/job.cuh"
#include "softmax/summary.cuh"

// A bit for each of this thread's items that is below `length`, and that `keep` keeps.
template <bool WIDE>
__device__ unsigned seen_items(int length, const unsigned char* keep) {
    using S = Share<WIDE>;
    unsigned seen = 0;
#pragma unroll
    for (int i = 0; i < ITEMS; i += S::RUN) {
        int in_run = min(max(length - S::first() - S::offset(i), 0), S::RUN);
        seen |= ((1u << in_run) - 1) << i;
    }
    if (!keep || length <= 0) return seen;
#pragma unroll 8
    for (int i = 0; i < ITEMS; i++) {
        // Clamping the column needs no branch, so the loads can overlap.
        int column = min(S::first() + S::offset(i), length - 1);
        seen &= ~(unsigned(__ldg(keep + column) == 0) << i);
    }
    return seen;
}

// Whatever is masked, or lies past the stretch, becomes minus infinity.
template <bool WIDE>
__device__ void load_scores(float (&items)[ITEMS], const Job& job, Stretch stretch) {
    auto [length, keep] = visible_in(job, stretch);
    auto share = Share<WIDE>::load(job.x + stretch.start, length, kit::lowest<float>());
#pragma unroll
    for (int i = 0; i < ITEMS; i++) items[i] = share[i];
    if (length % Share<WIDE>::RUN == 0 && !keep) return; // Nothing hidden was loaded.

    unsigned seen = seen_items<WIDE>(length, keep);
#pragma unroll
    for (int i = 0; i < ITEMS; i++) {
        if (!(seen >> i & 1)) items[i] = kit::lowest<float>();
    }
}

// ANCHOR: weigh
// Replaces each score with its weight, and gives every thread the team's summary.
__device__ inline Summary weigh(float (&items)[ITEMS], float rate) {
    float largest = kit::lowest<float>(), sum = 0.0f;
#pragma unroll
    for (float item : items) largest = fmaxf(largest, item);
    largest = team_reduce(largest, kit::Max<float>());
#pragma unroll
    for (float& item : items) {
        item = weight(item, largest, rate);
        sum += item;
    }
    return {largest, team_reduce(sum, kit::Sum<float>())};
}
// ANCHOR_END: weigh

// Merges one summary from each thread of the team.
__device__ inline Summary team_merge(Summary own, float rate) {
    float largest = team_reduce(own.largest, kit::Max<float>());
    float sum = own.sum * weight(own.largest, largest, rate);
    return {largest, team_reduce(sum, kit::Sum<float>())};
}

template <bool WIDE>
__device__ void store_scaled(const float (&items)[ITEMS], float factor, const Job& job,
                             Stretch stretch) {
    auto scaled = [&](int i) { return items[i] * factor; };
    Share<WIDE>::of(scaled).store(job.y + stretch.start, stretch.length);
}
