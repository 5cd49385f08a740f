// Filling a stage from an operand that may lie either way round.
#pragma once
#include "common/async_copy.cuh"
#include "matmul/tiling.cuh"

// `kit::copy_async` for one float. A warp may want only 32 bytes of each row, so the L2
// is asked to fetch the rest of the line too, for the stages that follow.
__device__ inline void copy_one(float* to, const float* from, bool inside) {
#if __CUDA_ARCH__ >= 800
    unsigned address = __cvta_generic_to_shared(to), read = inside ? 4 : 0;
    asm volatile("cp.async.ca.shared.global.L2::128B [%0], [%1], 4, %2;"
                 :
                 : "r"(address), "l"(from), "r"(read)
                 : "memory");
#else
    kit::copy_async<4>(to, from, inside);
#endif
}

// Starts copying WIDTH floats, or zeros unless `inside`.
template <int WIDTH> __device__ void copy(float* to, const float* from, bool inside) {
    if constexpr (WIDTH == 1)
        copy_one(to, from, inside);
    else
        kit::copy_async<4 * WIDTH>(to, from, inside);
}

// A narrower element has to pass through a register, to be widened.
template <int WIDTH, typename T>
__device__ void copy(float* to, const T* from, bool inside) {
    static_assert(WIDTH == 1);
    *to = inside ? float(*from) : 0;
}

// Whether `copy` is asynchronous.
constexpr bool COPIES_OVERLAP = __CUDA_ARCH__ >= 800 && sizeof(Element) == 4;

__device__ constexpr int smaller(int a, int b) {
    return a < b ? a : b;
}

// ANCHOR: feed
// One thread's share of the copies for SIDE rows of A, or SIDE columns of B. If the
// operand's stored rows run ALONG_K, they are transposed a float at a time. Otherwise
// they lie as the stage does, and go WIDTH floats at a time.
template <int THREADS, int DEPTH, int SIDE, bool ALONG_K, int WIDTH> struct Feed {
    // The lanes that share a stored row. For quads, they are few enough to give a
    // thread only one row in each stage, so long as they read 128 bytes together.
    static constexpr int FEW = THREADS / DEPTH < 8 ? 8 : THREADS / DEPTH;
    static constexpr int LANES = ALONG_K ? 8 : WIDTH == 1 ? 32 : smaller(SIDE / 4, FEW);
    // What the whole block covers with one copy from each thread.
    static constexpr int STEPS = ALONG_K ? LANES : THREADS / LANES;
    static constexpr int SPAN = ALONG_K ? THREADS / LANES : LANES * WIDTH;
    static_assert(DEPTH % STEPS == 0 && SIDE % SPAN == 0);

    int step, x;         // The place in a stage of this thread's first copy.
    int steps, room;     // How far the job goes on from there, in each direction.
    const Element* from; // Its first element in the stored row that it has reached.
    size_t pitch;

    __device__ Feed(Operand it, int first, Job job) : pitch(unsigned(it.pitch)) {
        int row = threadIdx.x / LANES, lane = threadIdx.x % LANES;
        step = ALONG_K ? lane : row, x = ALONG_K ? row : lane * WIDTH;
        steps = job.steps - step;
        room = (ALONG_K ? it.rows : it.columns) - first - x;
        from = ALONG_K ? it.address(first + x, job.start + step)
                       : it.address(job.start + step, first + x);
    }

    // Starts one of PIECES shares of the copies for the steps from `start`. Each call
    // goes on from where the last one stopped.
    template <int PIECES, int PADDED>
    __device__ void start_copies(float (&tile)[DEPTH][PADDED], int start, int piece) {
        constexpr int COPIES = DEPTH / STEPS * (SIDE / SPAN);
        constexpr int IN_ROW = ALONG_K ? DEPTH / STEPS : SIDE / SPAN;
#pragma unroll
        for (int n = 0; n < COPIES; n++) {
            if (n * PIECES / COPIES != piece) continue;
            int row = n / IN_ROW, along = n % IN_ROW;
            int i = (ALONG_K ? along : row) * STEPS, j = (ALONG_K ? row : along) * SPAN;
            copy<WIDTH>(&tile[step + i][x + j], from + (ALONG_K ? i : j),
                        start + i < steps && j < room);
            if (along == IN_ROW - 1) next_row(n == COPIES - 1);
        }
    }

    __device__ void next_row(bool ends_stage) {
        if constexpr (ALONG_K) {
            from += ends_stage ? DEPTH - (SIDE - SPAN) * pitch : SPAN * pitch;
        } else {
            from += STEPS * pitch;
        }
        // Hides the sum, or the compiler would spend registers on an address a row. But
        // an ordinary load from a hidden address waits for the store before it.
        if constexpr (COPIES_OVERLAP) asm volatile("" : "+l"(from));
    }
};
// ANCHOR_END: feed
