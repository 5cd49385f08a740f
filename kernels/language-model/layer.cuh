// A layer's products, each with the norm that comes before it and the small operation
// that comes after. Include a header with `product` first.
#pragma once

#include "floats/fast.cuh"
#include "language-model/heads.cuh"

// ANCHOR: kernels
// The matrix has the queries' rows, then the keys' and then the values'.
extern "C" __global__ void __launch_bounds__(MOST_THREADS, BLOCKS)
to_heads(Matrix matrix, const float* x, Norm norm, Heads heads) {
    product<true>(matrix, x, norm, heads.head_dim / 2,
                  [=](unsigned row, float a, float b) { place(heads, row, a, b); });
}

// The matrix has the gate's rows, and then those that they gate.
extern "C" __global__ void __launch_bounds__(MOST_THREADS, BLOCKS)
to_inner(Matrix matrix, const float* x, Norm norm, float* inner) {
    product<true>(matrix, x, norm, matrix.rows / 2,
                  [=](unsigned row, float gate, float up) {
                      inner[row] = kit::fast_silu(gate) * up;
                  });
}

// The matrix has a multiple of 8 rows.
extern "C" __global__ void __launch_bounds__(MOST_THREADS, BLOCKS)
onto_residual(Matrix matrix, const float* from, float* x) {
    unsigned gap = matrix.rows / 2;
    product<false>(matrix, from, {}, gap, [=](unsigned row, float a, float b) {
        float first = x[row], second = x[row + gap];
        x[row] = first + a;
        x[row + gap] = second + b;
    });
}
// ANCHOR_END: kernels

extern "C" __global__ void __launch_bounds__(MOST_THREADS, BLOCKS)
to_logits(Matrix matrix, const float* x, Norm norm, float* logits) {
    product<true>(matrix, x, norm, PAIRS, Store{logits, matrix.rows, PAIRS});
}
