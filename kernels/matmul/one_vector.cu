// A matrix times one vector, with no barrier until the end. The host chooses how many
// threads share a sum, so that short rows and long ones alike keep the card busy.
// Launch: blocks of THREADS threads. The grid's x counts tiles of 1 by OUTPUTS, its y
// the vectors, and its z the parts. Row v of `c` is the product with vector v. If the
// tiling has parts, their depth is a multiple of RUN; follow with `split_k.cu`.
#include "common/warp.cuh"
#include "matmul/tiling.cuh"
#include "matmul/vectors.cuh"

#ifndef SHARERS
#define SHARERS 32 // The threads that share an output, which are a power of two.
#define GROUPS 8   // The sets of those in a block. Likewise.
#define ALONG_K 1  // Whether the matrix's stored rows run along k.
// The elements in a load, a power of two up to 16 bytes' worth. The stored rows must be
// whole, aligned runs. So must the vectors, if the rows run along k.
#define RUN 1
#define AT_ONCE 4 // The runs that a thread asks for before it uses any.
#endif

using kit::WARP;

// ANCHOR: lanes
// Along k, a run is RUN steps of one output. Otherwise it is one step of RUN outputs.
constexpr int STEPS = ALONG_K ? RUN : 1, OWN = RUN / STEPS;
constexpr int THREADS = SHARERS * GROUPS, OUTPUTS = GROUPS * OWN;
// Neighbouring lanes read neighbouring runs, so sharers are this many threads apart.
constexpr int APART = ALONG_K ? 1 : GROUPS;
// ANCHOR_END: lanes
static_assert(APART <= WARP);

// Adds up the sums of the threads that share an output, and calls `store` with each of
// the block's outputs. The whole block must call.
template <typename Store>
__device__ void add_up(float (&sums)[OWN], int group, int sharer, Store store) {
    constexpr int IN_WARP = SHARERS * APART < WARP ? SHARERS : WARP / APART;
    for (float& sum : sums) {
#pragma unroll
        for (int i = 1; i < IN_WARP; i *= 2) {
            sum += __shfl_xor_sync(kit::FULL_WARP, sum, i * APART);
        }
    }
    if constexpr (IN_WARP == SHARERS && OWN == 1) {
        if (sharer == 0) store(group, sums[0]);
    } else {
        __shared__ float shares[SHARERS / IN_WARP][OUTPUTS];
        if (sharer % IN_WARP == 0) {
            for (int i = 0; i < OWN; i++)
                shares[sharer / IN_WARP][group * OWN + i] = sums[i];
        }
        __syncthreads(); // Every warp's share is there.
        for (int i = threadIdx.x; i < OUTPUTS; i += THREADS) {
            float sum = 0;
            for (auto& share : shares) sum += share[i];
            store(i, sum);
        }
    }
}

// ANCHOR: kernel
extern "C" __global__ void __launch_bounds__(THREADS)
matmul(Vectors vectors, Operand matrix, Output c, Tiling tiling) {
    int sharer = threadIdx.x / APART % SHARERS;
    int group = ALONG_K ? threadIdx.x / SHARERS : threadIdx.x % GROUPS;
    int first = blockIdx.x * OUTPUTS, own = first + group * OWN;
    unsigned start = blockIdx.z * tiling.depth;
    unsigned end = own < c.columns ? min(start + tiling.depth, tiling.k) : 0;

    constexpr int PASS = SHARERS * STEPS;
    float sums[OWN] = {};
#pragma unroll 1
    for (unsigned at = start + sharer * STEPS; at < end; at += AT_ONCE * PASS) {
        Run<RUN> runs[AT_ONCE];
        Run<STEPS> factors[AT_ONCE];
#pragma unroll
        for (int r = 0; r < AT_ONCE; r++) {
            unsigned step = at + r * PASS;
            if (step >= end) continue;
            int row = ALONG_K ? own : step, column = ALONG_K ? step : own;
            runs[r].fill(matrix.address(row, column), LARGE);
            factors[r].fill(vectors.address(blockIdx.y, step), false);
        }
#pragma unroll
        for (int i = 0; i < AT_ONCE * RUN; i++) {
            sums[i % OWN] += runs[i / RUN].at(i % RUN) * factors[i / RUN].at(i % STEPS);
        }
    }
    let_next_start();
    add_up(sums, group, sharer, [&](int output, float sum) {
        if (gridDim.z == 1) return c.store(blockIdx.y, first + output, sum);
        size_t slot = (blockIdx.z * gridDim.x + blockIdx.x) * gridDim.y + blockIdx.y;
        tiling.scratch[slot * OUTPUTS + output] = sum;
    });
}
// ANCHOR_END: kernel
