// What can come before a product, and the plainest thing that can come after.
#pragma once

// An RMS norm's weights, and what it adds to the mean square.
struct Norm {
    const float* gains;
    float epsilon;
};

// Stores a pair of results, except for any that is past the last row.
struct Store {
    float* y;
    unsigned rows, gap;

    __device__ void operator()(unsigned row, float a, float b) const {
        if (row < rows) y[row] = a;
        if (row + gap < rows) y[row + gap] = b;
    }
};
