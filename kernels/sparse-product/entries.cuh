// What every product shares. The host defines ELEMENT as float or double.
#pragma once

#include "common/operators.cuh"
#include "common/warp.cuh"

#ifndef ELEMENT
#define ELEMENT float
#endif
using Value = ELEMENT;

constexpr int THREADS = 256;
constexpr unsigned NO_COLUMN = 0xffffffff;

__device__ inline size_t thread_in_grid() {
    return size_t(blockIdx.x) * THREADS + threadIdx.x;
}

// ANCHOR: products
// Multiplies N entries, whose numbers `entry_of` gives, by their elements of x. Those
// from `end` on give zero.
template <int N, typename Entries>
__device__ void load_products(Value (&products)[N], const unsigned* indices,
                              const Value* values, const Value* x, Entries entry_of,
                              int end) {
    unsigned columns[N], all = NO_COLUMN;
#pragma unroll
    for (int i = 0; i < N; i++) {
        int entry = entry_of(i);
        columns[i] = entry < end ? __ldcs(indices + entry) : NO_COLUMN;
        products[i] = entry < end ? __ldcs(values + entry) : 0;
        all &= columns[i];
    }
    // Without a test that needs every index, the compiler would start on x after the
    // first, and the other loads would queue behind that wait.
    if (all == NO_COLUMN) return;
#pragma unroll
    for (int i = 0; i < N; i++)
        products[i] *= columns[i] != NO_COLUMN ? __ldg(x + columns[i]) : 0;
}
// ANCHOR_END: products

// ANCHOR: lane_sum
// The sum of the products of every 32nd entry from `first` up to `end`.
__device__ inline Value lane_sum(const unsigned* indices, const Value* values,
                                 const Value* x, size_t first, size_t end) {
    constexpr int BATCH = 8, SPAN = BATCH * kit::WARP;
    Value sum = 0;
    for (; first < end; first += SPAN) {
        Value products[BATCH];
        int left = min(end - first, size_t(SPAN));
        auto entry_of = [](int i) { return i * kit::WARP; };
        load_products(products, indices + first, values + first, x, entry_of, left);
#pragma unroll
        for (Value product : products) sum += product;
    }
    return sum;
}
// ANCHOR_END: lane_sum
