// How a product is cut into jobs: C into tiles, and some tiles into parts along k.
#pragma once
#include "hopper/overlap.cuh"
#include "matmul/layout.cuh"

// A position in a matrix.
struct Corner {
    int row, column;
};

// ANCHOR: job
// The steps from `start` to `start + steps`, for the tile of C at `corner`.
struct Job {
    Corner corner;
    int start, steps;
    float* part; // Where the sums go if they are only a part. Otherwise it is null.
};
// ANCHOR_END: job

// With no splitting, `whole` is `down * across`, `parts` is 1 and `depth` is k.
struct Tiling {
    float* scratch;    // Room for a tile of floats from each job that is a part.
    int rows, columns; // Of a tile.
    int down, across;  // The tiles in a column and in a row of C.
    int band;          // From 1 to `down`: see `corner`.
    int k;
    int whole;        // The tiles that are one job each. They come first.
    int parts, depth; // Each of the others is `parts` jobs, of at most `depth` steps.

    // ANCHOR: corner
    // Tiles are numbered down each column of a band of C, `band` tiles high, so those
    // that run at the same time cover a near square and share their loads in the L2.
    __device__ Corner corner(unsigned tile) const {
        unsigned top = tile / (band * across) * band, within = tile % (band * across);
        unsigned height = min(band, int(down - top));
        return {int(top + within % height) * rows, int(within / height) * columns};
    }
    // ANCHOR_END: corner

    // ANCHOR: jobs
    __device__ int split_tiles() const {
        return down * across - whole;
    }
    __device__ int jobs() const {
        return whole + split_tiles() * parts;
    }

    __device__ Job job(int number) const {
        if (number < whole) return {corner(number), 0, k, nullptr};
        unsigned slot = number - whole;
        int start = slot / split_tiles() * depth;
        return {corner(whole + slot % split_tiles()), start, min(depth, k - start),
                scratch + size_t(slot) * rows * columns};
    }
    // ANCHOR_END: jobs

    // A job's part, cut down to the quads that hold some element of `c`.
    __device__ OutputOf<float> part_of(Job job, Output c) const {
        int height = min(rows, c.rows - job.corner.row);
        int width = min(columns, (c.columns - job.corner.column + 3) / 4 * 4);
        return {job.part, height, width, columns, 1, true, 1, 0};
    }
};
