// A lane's share of one stretch of a band, and its product on tensor cores. A lane has
// OWN of the band's rows, which is two for each tile of 16.
#pragma once

#include "quantised-product/fragments.cuh"

constexpr int SQUADS = kit::WARP / SQUAD;
// A run is those octets of a parcel that share a scale.
constexpr int RUNS = STRETCH > WEIGHT_GROUP ? STRETCH / WEIGHT_GROUP : 1;
constexpr int RUN = OCTETS / RUNS;

template <int OWN> struct Share {
    Parcel parcels[OWN];
    Group groups[RUNS][OWN];
};

// A lane's rows, and its parcel of the first stretch of each.
template <int OWN> struct OwnRows {
    unsigned numbers[OWN], starts[OWN];

    // `rows(r)` is the matrix's row for row r of the band.
    template <typename Rows> __device__ OwnRows(Matrix w, Rows rows) {
#pragma unroll
        for (int r = 0; r < OWN; r++) {
            numbers[r] = rows(r * SQUADS + threadIdx.x % kit::WARP / SQUAD);
            starts[r] = w.first_parcel(numbers[r]) + threadIdx.x % SQUAD;
        }
    }
};

template <int OWN>
__device__ Share<OWN> fetch(Matrix w, const OwnRows<OWN>& own, unsigned stretch) {
    Share<OWN> share;
#pragma unroll
    for (int r = 0; r < OWN; r++) {
        share.parcels[r] = load_parcel(&w.codes[own.starts[r] + stretch * SQUAD]);
#pragma unroll
        for (int run = 0; run < RUNS; run++) {
            unsigned column = stretch * STRETCH + run * WEIGHT_GROUP;
            share.groups[run][r] = w.group(own.numbers[r], column);
        }
    }
    return share;
}

// ANCHOR: add_run
// `x(octet)` is the lane's octet of its squad's vector, in parts.
template <int OWN, typename PartsOf>
__device__ void add_run(float (&sums)[OWN][2], const Share<OWN>& share, int run,
                        PartsOf x) {
    const Group(&groups)[OWN] = share.groups[run];
    float tiles[OWN / 2][4] = {};
#pragma unroll
    for (int octet = run * RUN; octet < (run + 1) * RUN; octet++) {
        auto parts = x(octet);
#pragma unroll
        for (int r = 0; r < OWN; r += 2) {
            Pairs upper = pairs_of(share.parcels[r], octet, groups[r]);
            Pairs lower = pairs_of(share.parcels[r + 1], octet, groups[r + 1]);
#pragma unroll
            for (Pairs& part : parts.of)
                multiply_octets(tiles[r / 2], upper, lower, part);
        }
    }
#pragma unroll
    for (int i = 0; i < 2 * OWN; i++)
        sums[i / 2][i % 2] += groups[i / 2].scale() * tiles[i / 4][i % 4];
}
// ANCHOR_END: add_run
