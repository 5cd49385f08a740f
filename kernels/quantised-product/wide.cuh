// The sums of a band of four rows, from 16-byte loads and ordinary arithmetic.
#pragma once

#include "quantised-product/band.cuh"
#include "hopper/overlap.cuh"

constexpr int WIDE_ROWS = 4;
constexpr int WIDE_WARPS = 8; // At most.

template <int VECTORS> using WideSums = Partials<WIDE_ROWS, WIDE_WARPS, VECTORS>;

// ANCHOR: add_parcel
// Adds one parcel of each row, times each of the vectors, to the caller's sums.
template <int VECTORS, typename Rows, typename Load>
__device__ void add_parcels(float (&sums)[VECTORS][WIDE_ROWS], Matrix w, unsigned index,
                            Rows rows, Load load, int batch) {
    Parcel parcels[WIDE_ROWS];
#pragma unroll
    for (int r = 0; r < WIDE_ROWS; r++)
        parcels[r] = load_parcel(&w.codes[w.first_parcel(rows(r)) + index]);
    wait_for_previous();
#pragma unroll
    for (int octet = 0; octet < OCTETS; octet++) {
        int column = column_of(index, octet);
        float weights[WIDE_ROWS][OCTET];
#pragma unroll
        for (int r = 0; r < WIDE_ROWS; r++) {
            Group group = w.group(rows(r), column);
#pragma unroll
            for (int i = 0; i < OCTET; i++)
                weights[r][i] = group.scale() * parcels[r].at(octet, i, group);
        }
#pragma unroll
        for (int vector = 0; vector < VECTORS; vector++) {
            if (vector > 0 && vector >= batch) break;
            Octet x = load(vector, column);
#pragma unroll
            for (int i = 0; i < OCTET * WIDE_ROWS; i++) {
                int r = i % WIDE_ROWS, at = i / WIDE_ROWS;
                sums[vector][r] += weights[r][at] * x[at];
            }
        }
    }
}
// ANCHOR_END: add_parcel

// `rows(r)` is the matrix's row for row r of the band, and `load(vector, column)` an
// octet. A barrier must come before `partials` is read.
template <int VECTORS, typename Rows, typename Load>
__device__ void sum_wide(WideSums<VECTORS>& partials, Matrix w, Rows rows, Load load,
                         int batch) {
    float sums[VECTORS][WIDE_ROWS] = {};
#pragma unroll 1
    for (int index = threadIdx.x; index < SQUAD * w.stretches(); index += blockDim.x)
        add_parcels(sums, w, index, rows, load, batch);
#pragma unroll
    for (int vector = 0; vector < VECTORS; vector++) {
        if (vector > 0 && vector >= batch) break;
#pragma unroll
        for (int r = 0; r < WIDE_ROWS; r++) {
            float sum = kit::reduce_to_first_lane(sums[vector][r], kit::Sum<float>());
            if (kit::lane_id() == 0) partials.of[kit::warp_id()][vector][r] = sum;
        }
    }
}
