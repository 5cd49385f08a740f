// A matrix times a few vectors, which is all reading and hardly any arithmetic. The
// vectors wait in shared memory, and the matrix goes straight to registers, once.
// Launch: a block of THREADS threads for each of `tiling.jobs()`, in one row. Row v of
// `c` is the product with vector v, and the tiling's tile is FEW by OUTPUTS. If it has
// parts, their depth is a multiple of 4; follow with `split_k.cu`.
#include "common/warp.cuh"
#include "matmul/tiling.cuh"
#include "matmul/vectors.cuh"

#ifndef FEW
#define FEW 1      // The vectors that a block takes: 1, 2, 4 or 8.
#define ALONG_K 1  // Whether the matrix's stored rows run along k.
#define IN_QUADS 0 // Whether they are whole quads, aligned to their size.
#endif

using kit::WARP;

constexpr int THREADS = 128, WARPS = THREADS / WARP;
// A thread asks for 128 bytes of the matrix before it uses any.
constexpr int QUADS = 128 / (4 * sizeof(Element));

// ANCHOR: lanes
// A thread has OWN outputs. Along k, a warp shares them, and reads their rows together.
// Otherwise they are one quad, and eight lanes read 32 outputs of one step.
constexpr int OWN = ALONG_K && FEW < 4 ? FEW : 4;
constexpr int LANES_ACROSS = ALONG_K ? 1 : 8;
constexpr int OUTPUTS = OWN * (ALONG_K ? WARPS : LANES_ACROSS);
// The steps that the block reads in one pass, and between two barriers.
constexpr int PASS = ALONG_K ? 4 * WARP : THREADS / LANES_ACROSS;
constexpr int CHUNK = PASS * (ALONG_K ? QUADS / OWN : QUADS);
// ANCHOR_END: lanes

// Four neighbours in a stored row, with zeros for those outside the matrix.
struct Quad {
    static constexpr int RUN = IN_QUADS ? 4 : 1;
    Run<RUN> runs[4 / RUN];

    __device__ void fill(Operand matrix, int row, int column) {
        const Element* first = matrix.address(row, column);
#pragma unroll
        for (int i = 0; i < 4; i += RUN) {
            if (matrix.contains(row, column + i)) runs[i / RUN].fill(first + i, LARGE);
        }
    }

    __device__ float at(int i) const {
        return runs[i / RUN].at(i % RUN);
    }
};

// Copies the steps from `start` of the vectors from `first`. The whole block must call.
__device__ void stage_chunk(float (&chunk)[FEW][CHUNK], Vectors vectors, int first,
                            int start, int end) {
    constexpr int EACH = CHUNK / THREADS;
    Run<1> elements[FEW * EACH];
#pragma unroll
    for (int i = 0; i < FEW * EACH; i++) {
        int v = first + i / EACH, step = start + i % EACH * THREADS + threadIdx.x;
        if (v < vectors.count && step < end)
            elements[i].fill(vectors.address(v, step), false);
    }
#pragma unroll
    for (int i = 0; i < FEW * EACH; i++) {
        chunk[i / EACH][i % EACH * THREADS + threadIdx.x] = elements[i].at(0);
    }
}

// ANCHOR: add_chunk
// Adds a chunk to a thread's sums. Its first quad is for `step` of the chunk.
__device__ void add_chunk(float (&sums)[FEW][OWN], const Quad (&quads)[QUADS],
                          const float (&chunk)[FEW][CHUNK], int step) {
#pragma unroll
    for (int q = 0; q < QUADS; q++) {
#pragma unroll
        for (int v = 0; v < FEW; v++) {
#pragma unroll
            for (int i = 0; i < 4; i++) {
                float element = quads[q].at(i);
                if constexpr (ALONG_K) {
                    sums[v][q % OWN] += element * chunk[v][step + q / OWN * PASS + i];
                } else {
                    sums[v][i] += element * chunk[v][step + q * PASS];
                }
            }
        }
    }
}
// ANCHOR_END: add_chunk

constexpr int SHARERS = ALONG_K ? 1 : WARPS; // The warps that share an output.
__shared__ float shares[SHARERS][FEW][OUTPUTS];

// Adds up the sums of the threads that share an output, and stores the block's tile.
// This thread's outputs start at `own`. The whole block must call.
template <typename To>
__device__ void store_tile(const float (&sums)[FEW][OWN], int own, To to, Corner at) {
#pragma unroll
    for (int i = 0; i < FEW * OWN; i++) {
        float sum = sums[i / OWN][i % OWN];
#pragma unroll
        for (int distance = LANES_ACROSS; distance < WARP; distance *= 2) {
            sum += __shfl_xor_sync(kit::FULL_WARP, sum, distance);
        }
        if (threadIdx.x % WARP < LANES_ACROSS) {
            shares[threadIdx.x / WARP % SHARERS][i / OWN][own + i % OWN] = sum;
        }
    }
    __syncthreads(); // Every warp's share is there.
    for (int i = threadIdx.x; i < FEW * OUTPUTS; i += THREADS) {
        float sum = 0;
        for (auto& share : shares) sum += share[i / OUTPUTS][i % OUTPUTS];
        to.store(at.row + i / OUTPUTS, at.column + i % OUTPUTS, sum);
    }
}

// ANCHOR: kernel
extern "C" __global__ void __launch_bounds__(THREADS, 4)
matmul(Vectors vectors, Operand matrix, Output c, Tiling tiling) {
    __shared__ __align__(16) float chunk[FEW][CHUNK];
    Job job = tiling.job(blockIdx.x);
    int end = job.start + job.steps;
    (ALONG_K ? matrix.columns : matrix.rows) = end; // Later steps are another job's.
    int own = OWN * (ALONG_K ? threadIdx.x / WARP : threadIdx.x % LANES_ACROSS);
    int step = ALONG_K ? threadIdx.x % WARP * 4 : threadIdx.x / LANES_ACROSS;

    float sums[FEW][OWN] = {};
    for (int start = job.start; start < end; start += CHUNK) {
        Quad quads[QUADS];
        int x = job.corner.column + own, y = start + step;
#pragma unroll
        for (int q = 0; q < QUADS; q++) {
            if (ALONG_K)
                quads[q].fill(matrix, x + q % OWN, y + q / OWN * PASS);
            else
                quads[q].fill(matrix, y + q * PASS, x);
        }
        stage_chunk(chunk, vectors, job.corner.row, start, end);
        __syncthreads(); // The chunk is whole.
        add_chunk(sums, quads, chunk, step);
        __syncthreads(); // The chunk is free.
    }
    let_next_start();
    if (job.part) {
        store_tile(sums, own, tiling.part_of(job, c), {0, 0});
    } else {
        store_tile(sums, own, c, job.corner);
    }
}
// ANCHOR_END: kernel
