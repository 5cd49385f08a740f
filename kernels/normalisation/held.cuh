// The steps of a norm, for a stretch of a row that a team holds in registers.
#pragma once

#include "normalisation/moments.cuh"

// ANCHOR: load
template <bool WIDE>
__device__ void load_values(float (&items)[ITEMS], const Job& job, Stretch stretch) {
    using S = Share<WIDE>;
    S share = S::load(job.x + stretch.start, stretch.length);
    if (job.residual) {
        S old = S::load(job.residual + stretch.start, stretch.length);
        share = S::of([&](int i) { return old[i] + share[i]; });
        share.store(job.residual + stretch.start, stretch.length);
    }
#pragma unroll
    for (int i = 0; i < ITEMS; i++) items[i] = share[i];
}
// ANCHOR_END: load

// ANCHOR: values
template <bool WIDE> struct InRegisters {
    const float (&items)[ITEMS];
    int count;

    template <typename Visit> __device__ void each(Visit visit) const {
        using S = Share<WIDE>;
#pragma unroll
        for (int i = 0; i < ITEMS; i += S::RUN) {
            if (CENTRED && !S::holds(i, count)) continue;
#pragma unroll
            for (int j = 0; j < S::RUN; j++) visit(items[i + j]);
        }
    }
    template <typename T> __device__ T total(T own) const {
        return team_reduce(own, Add());
    }
};
// ANCHOR_END: values

template <bool WIDE>
__device__ void store_normalised(float (&items)[ITEMS], Moments moments, const Job& job,
                                 Stretch stretch) {
    using S = Share<WIDE>;
    Standardise standardise(moments, job.epsilon);
    S scale = S::load(job.scale + stretch.column, stretch.length);
#pragma unroll
    for (int i = 0; i < ITEMS; i++) items[i] = standardise(items[i]) * scale[i];
    if (job.shift) {
        S shift = S::load(job.shift + stretch.column, stretch.length);
#pragma unroll
        for (int i = 0; i < ITEMS; i++) items[i] += shift[i];
    }
    S::of([&](int i) { return items[i]; }).store(job.y + stretch.start, stretch.length);
}
