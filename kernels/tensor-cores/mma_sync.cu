// The instructions beneath WMMA, used directly. Knowing which lane holds what allows
// swizzled tiles, copied ahead of time, and sums written straight from the registers.
// Needs compute capability 8.0.
// Launch: a block of THREADS threads for each of `tiling.jobs()`, in one row, with
// `sizeof(Shared)` of dynamic shared memory. The tiling's tile is TILE_M by TILE_N. If
// it has parts, their depth is a multiple of TILE_K; follow with `split_k.cu`. The
// stored rows of A must be whole, aligned runs of A_RUN elements, and those of B of
// B_RUN.
#include "common/async_copy.cuh"
#include "tensor-cores/mma.cuh"

#ifndef A_RUN
#define A_RUN 8 // 8 or 2.
#define B_RUN 8
#endif

// Four warps, two down and two across, each own 64 × 64 sums.
constexpr int TILE_M = 128, TILE_N = 128, TILE_K = PANEL, THREADS = 128;
constexpr int OWN = PANEL, SQUARES = OWN / 16, PIECES = OWN / 8;
// Three stages take 96 KiB, which every card with these instructions can give a block.
constexpr int STAGES = 3;

struct Stage {
    Panel<PANEL> a[TILE_M / PANEL], b[TILE_N / PANEL];
};
using Shared = Stage[STAGES];

// Starts copying from a matrix, with zeros beyond its edges.
template <int RUN>
__device__ void load_panel(Panel<PANEL>& panel, Operand matrix, Corner from) {
    constexpr int ROWS_AT_ONCE = THREADS * RUN / PANEL;
    int top = threadIdx.x * RUN / PANEL, x = threadIdx.x * RUN % PANEL;
    const bf16* source = matrix.address(from.row + top, from.column + x);
#pragma unroll
    for (int y = 0; y < PANEL; y += ROWS_AT_ONCE)
        kit::copy_async<RUN * sizeof(bf16)>(
            panel.chunk_at(top + y, x) + x % CHUNK, source + size_t(y) * matrix.pitch,
            matrix.contains(from.row + top + y, from.column + x));
}

// ANCHOR: multiply_stage
// Adds a stage's product to the sums of a warp whose corner is `own`.
__device__ void multiply_stage(float (&sums)[SQUARES][PIECES][4], Stage& stage,
                               Corner own) {
#pragma unroll
    for (int i = 0; i < TILE_K; i += 16) {
        unsigned a[SQUARES][2][2], b[SQUARES][2][2];
        for (int s = 0; s < SQUARES; ++s) {
            load_quarters<!A_TRANSPOSED>(a[s], stage.a[own.row / PANEL], 16 * s, i);
            load_quarters<B_TRANSPOSED>(b[s], stage.b[own.column / PANEL], 16 * s, i);
        }
        // A square of B is two pieces side by side, of two registers each.
        for (int y = 0; y < SQUARES; ++y)
            for (int x = 0; x < PIECES; ++x) mma(sums[y][x], a[y], b[x / 2][x % 2]);
    }
}
// ANCHOR_END: multiply_stage

template <typename T>
__device__ void store_own(const float (&sums)[SQUARES][PIECES][4], OutputOf<T> to,
                          Corner at) {
#pragma unroll
    for (int y = 0; y < SQUARES; ++y)
#pragma unroll
        for (int x = 0; x < PIECES; ++x)
            store_sums(sums[y][x], to, {at.row + 16 * y, at.column + 8 * x});
}

extern "C" __global__ void __launch_bounds__(THREADS, 2)
multiply(Operand a, Operand b, Output c, Tiling tiling) {
    auto& stages = dynamic_shared<Shared>();
    Job job = tiling.job(blockIdx.x);
    int warp = threadIdx.x / WARP, steps = (job.steps + TILE_K - 1) / TILE_K;
    Corner tile = job.corner, own = {warp / 2 * OWN, warp % 2 * OWN};

    // A step past the last makes an empty group, so that every step has one.
    auto load = [&](int step) {
        if (step < steps) {
            Stage& stage = stages[step % STAGES];
            int depth = job.start + step * TILE_K;
            for (int p = 0; p < TILE_M / PANEL; ++p)
                load_panel<A_RUN>(stage.a[p], a,
                                  stored<A_TRANSPOSED>(tile.row + p * PANEL, depth));
            for (int p = 0; p < TILE_N / PANEL; ++p)
                load_panel<B_RUN>(stage.b[p], b,
                                  stored<B_TRANSPOSED>(depth, tile.column + p * PANEL));
        }
        kit::commit_copies();
    };

    // ANCHOR: steps
    float sums[SQUARES][PIECES][4] = {};
    for (int step = 0; step < STAGES - 1; ++step) load(step);
    for (int step = 0; step < steps; ++step) {
        kit::wait_for_copies<STAGES - 2>();
        __syncthreads(); // This stage is whole, and nobody is reading the one before.
        load(step + STAGES - 1);
        multiply_stage(sums, stages[step % STAGES], own);
    }
    // ANCHOR_END: steps
    let_next_start();
    if (job.part)
        store_own(sums, tiling.part_of(job, c), own);
    else
        store_own(sums, c, {tile.row + own.row, tile.column + own.column});
}
