// A block that takes a band of rows, and shares their columns among its warps.
#pragma once

#include "quantised-product/job.cuh"
#include "hopper/overlap.cuh"

// Each warp's sums, for each vector and each row of the band.
template <int ROWS, int WARPS, int VECTORS> struct Partials {
    float of[WARPS][VECTORS][ROWS + 4]; // Padded against bank conflicts.

    __device__ float total(int vector, int row) const {
        float sum = 0;
#pragma unroll 4
        for (int warp = 0; warp < blockDim.x / kit::WARP; warp++)
            sum += of[warp][vector][row];
        return sum;
    }
};

// ANCHOR: band
// A gated band has half of its rows in each half of the matrix.
template <int ROWS> struct Band {
    Job job;

    __device__ int outputs() const {
        return job.ending == GATED ? ROWS / 2 : ROWS;
    }

    // The matrix's row for one of the band's. Past the end, the last is read again.
    __device__ int operator()(int row) const {
        bool is_up = row >= outputs();
        int output = blockIdx.x * outputs() + (is_up ? row - ROWS / 2 : row);
        return min(output, job.outputs() - 1) + (is_up ? job.outputs() : 0);
    }

    template <typename Sums> __device__ void end(Output* y, const Sums& sums) const {
        wait_for_previous(); // A thread may have had no columns.
        __syncthreads();     // Every warp has left its sums.
#pragma unroll 1
        for (int i = threadIdx.x; i < job.batch * ROWS; i += blockDim.x) {
            int vector = i / ROWS, row = i % ROWS;
            int output = blockIdx.x * outputs() + row;
            if (row >= outputs() || output >= job.outputs()) continue;
            float up = job.ending == GATED ? sums.total(vector, row + ROWS / 2) : 0;
            job.end(y, vector, output, sums.total(vector, row), up);
        }
    }
};
// ANCHOR_END: band
