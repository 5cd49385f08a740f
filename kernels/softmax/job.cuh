// What every rung is given, and which scores of a row the mask lets it see.
#pragma once

#include "common/operators.cuh"
#include "floats/rows.cuh"

struct Job {
    const Element* x;
    Element* y; // It may be x.
    // At most one of the three masks is given. It repeats every `period` rows.
    const unsigned* lengths;
    const unsigned char* keep;
    unsigned is_causal, period;
    Rows rows;
    float rate; // The caller's scale, times log2(e).
};

// ANCHOR: visible
// A column is visible if it is below `length`, and `keep` has no zero for it.
struct Visible {
    int length;
    const unsigned char* keep; // Or null.
};

__device__ inline Visible visible_in(const Job& job, unsigned row) {
    int columns = job.rows.columns;
    if (job.period == 0) return {columns, nullptr};
    unsigned line = row % job.period;
    if (job.is_causal) return {max(columns - int(job.period - 1 - line), 0), nullptr};
    if (job.lengths) return {int(min(job.lengths[line], unsigned(columns))), nullptr};
    return {columns, job.keep + size_t(line) * columns};
}

__device__ inline float score(const Element* row, Visible visible, int column) {
    bool is_seen = column < visible.length && (!visible.keep || visible.keep[column]);
    return is_seen ? kit::widen(row[column]) : kit::lowest<float>();
}
// ANCHOR_END: visible

// The same for a stretch of a row, with columns counted from the stretch's first.
__device__ inline Visible visible_in(const Job& job, Stretch stretch) {
    auto [end, keep] = visible_in(job, stretch.row);
    return {min(max(end - stretch.column, 0), stretch.length),
            keep ? keep + stretch.column : nullptr};
}
