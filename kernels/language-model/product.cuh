// A matrix times one vector, with a choice of what comes before and after. A block
// takes two pairs of rows, and its threads share out the columns.
#pragma once

#include "common/warp.cuh"
#include "floats/element.cuh"
#include "language-model/ends.cuh"
#include "language-model/pairs.cuh"
#include "hopper/overlap.cuh"

constexpr int PAIRS = 2;
constexpr int ROWS = 2 * PAIRS;
constexpr int MOST_THREADS = 256;
// For each SM, which allows 64 registers. Left to itself, the compiler saves some by
// waiting for one row's load before it issues the next.
constexpr int BLOCKS = 4;

using Weights = kit::Pack<Element>;
using Floats = kit::Pack<float>;

// Row after row. Each row starts on a multiple of 16 bytes.
struct Matrix {
    const Element* weights;
    unsigned rows, columns;
};

// A weight is used once for each token, so the caches are told to drop it first.
__device__ inline Weights stream_pack(const Element* from) {
    uint4 words = __ldcs(reinterpret_cast<const uint4*>(from));
    return {words.x, words.y, words.z, words.w};
}

// Adds one pack of columns to each row's sum, and their squares to sums[ROWS].
// ANCHOR: accumulate
template <bool NORMED>
__device__ void accumulate(float* sums, const Element* const* rows, const float* x,
                           const float* gains, unsigned column) {
    Weights packs[ROWS];
#pragma unroll
    for (int r = 0; r < ROWS; r++) packs[r] = stream_pack(rows[r] + column);
    wait_for_previous();
#pragma unroll
    for (int start = 0; start < Weights::LENGTH; start += Floats::LENGTH) {
        Floats xs = kit::load_pack(x + column + start);
        Floats gs = NORMED ? kit::load_pack(gains + column + start) : Floats{};
#pragma unroll
        for (int i = 0; i < Floats::LENGTH; i++) {
            if constexpr (NORMED) sums[ROWS] += xs[i] * xs[i];
            float value = NORMED ? xs[i] * gs[i] : xs[i];
#pragma unroll
            for (int r = 0; r < ROWS; r++) sums[r] += packs[r][start + i] * value;
        }
    }
}
// ANCHOR_END: accumulate

// Leaves each warp's totals in shared memory, for any thread to read.
template <int N> __device__ void share(float (&sums)[N], float (*of_warp)[N]) {
#pragma unroll
    for (int distance = kit::WARP / 2; distance > 0; distance /= 2) {
#pragma unroll
        for (float& sum : sums) sum += __shfl_xor_sync(kit::FULL_WARP, sum, distance);
    }
    if (threadIdx.x % kit::WARP == 0) {
#pragma unroll
        for (int i = 0; i < N; i++) of_warp[threadIdx.x / kit::WARP][i] = sums[i];
    }
    __syncthreads();
}

// Calls finish(row, a, b) once for each of the block's pairs, with the results for
// `row` and for `row + gap`. The gap is a multiple of PAIRS. Either row may be past the
// end.
// ANCHOR: product
template <bool NORMED, typename Finish>
__device__ void product(Matrix matrix, const float* x, Norm norm, unsigned gap,
                        Finish finish) {
    let_next_start();
    unsigned first = first_of_pair(blockIdx.x * PAIRS, gap);
    const Element* rows[ROWS];
#pragma unroll
    for (int r = 0; r < ROWS; r++) {
        unsigned row = min(first + r / 2 + r % 2 * gap, matrix.rows - 1);
        rows[r] = matrix.weights + size_t(row) * matrix.columns;
    }

    float sums[ROWS + NORMED] = {};
#pragma unroll 1 // Other blocks hide the latency, so registers are better left to them.
    for (unsigned column = threadIdx.x * Weights::LENGTH; column < matrix.columns;
         column += blockDim.x * Weights::LENGTH) {
        accumulate<NORMED>(sums, rows, x, norm.gains, column);
    }
    wait_for_previous(); // A thread may have had no columns.
    __shared__ float of_warp[MOST_THREADS / kit::WARP][ROWS + NORMED];
    share(sums, of_warp);

    if (threadIdx.x >= PAIRS) return;
    float a = 0, b = 0, squares = 0;
#pragma unroll
    for (unsigned warp = 0; warp < MOST_THREADS / kit::WARP; warp++) {
        if (warp >= blockDim.x / kit::WARP) break;
        a += of_warp[warp][2 * threadIdx.x];
        b += of_warp[warp][2 * threadIdx.x + 1];
        if constexpr (NORMED) squares += of_warp[warp][ROWS];
    }
    float scale = NORMED ? rsqrtf(squares / matrix.columns + norm.epsilon) : 1.0f;
    finish(first + threadIdx.x, a * scale, b * scale);
}
// ANCHOR_END: product
