// The pipelined rung for any layout, with a tile that the host chooses to fit the
// shape. A block does one job, which may be only part of a tile's steps along k.
// Rungs: spread-copies, uneven-split, auto
// Launch: a block of THREADS threads for each of `tiling.jobs()`, in one row, with
// `sizeof(Shared)` of dynamic shared memory. The tiling's tile is ROWS by COLUMNS. If
// it has parts, follow with `split_k.cu`.
#include "matmul/feed.cuh"
#include "matmul/pipeline.cuh"
#include "matmul/store.cuh"
#include "matmul/warp_patch.cuh"

// The block's tile, a thread's patch, and the blocks that an SM should hold.
#ifndef TILE_ROWS
#define TILE_ROWS 64
#define TILE_COLUMNS 64
#define PATCH_ROWS 8
#define PATCH_COLUMNS 4
#define RESIDENT 4
#endif
// The steps in a stage, the stages, and when a stage's copies start: see
// `pipeline.cuh`.
#ifndef STAGE_DEPTH
#define STAGE_DEPTH 16
#define STAGE_COUNT 3
#define COPY_PIECES 1
#define COPY_DELAY 0
#endif
// The floats in one copy. It may be 4 for a transposed A, or a B that is not, if every
// stored row is whole quads and starts on a multiple of 16 bytes, and a stage has a
// quad for each thread.
#ifndef A_WIDTH
#define A_WIDTH 1
#endif
#ifndef B_WIDTH
#define B_WIDTH 1
#endif
// It may be 0 if the rows of C are whole quads too, and start in the same way.
#ifndef C_RAGGED
#define C_RAGGED 1
#endif

// ANCHOR: kernel
constexpr int ROWS = TILE_ROWS, COLUMNS = TILE_COLUMNS, PADDING = 4;
constexpr int THREADS = ROWS * COLUMNS / (PATCH_ROWS * PATCH_COLUMNS);

// Either tile may be transposed on its way in, so both are padded.
struct alignas(16) Stage {
    float a[STAGE_DEPTH][ROWS + PADDING], b[STAGE_DEPTH][COLUMNS + PADDING];
    static constexpr int depth = STAGE_DEPTH;
};
using Shared = Stage[STAGE_COUNT];
static_assert(STAGE_COUNT >= 2, "the pipeline needs two");
static_assert(!C_RAGGED || sizeof(Shared) >= sizeof(float[BAND][COLUMNS + 4]));

extern "C" __global__ void __launch_bounds__(THREADS, RESIDENT)
matmul(Operand a, Operand b, Output c, Tiling tiling) {
    extern __shared__ float4 memory[];
    Job job = tiling.job(blockIdx.x);
    Corner at = job.corner;
    Feed<THREADS, STAGE_DEPTH, ROWS, !A_TRANSPOSED, A_WIDTH> left(a, at.row, job);
    Feed<THREADS, STAGE_DEPTH, COLUMNS, B_TRANSPOSED, B_WIDTH> right(b, at.column, job);
    auto fill = [&](Stage& stage, int start, int piece) {
        left.start_copies<COPY_PIECES>(stage.a, start, piece);
        right.start_copies<COPY_PIECES>(stage.b, start, piece);
        if (piece == COPY_PIECES - 1) kit::commit_copies();
    };

    auto patch = warp_patch<PATCH_ROWS, PATCH_COLUMNS, COLUMNS>();
    multiply_in_stages<STAGE_COUNT, COPY_PIECES, COPY_DELAY>(
        reinterpret_cast<Stage*>(memory), job.steps, patch, fill);
    let_next_start();
    if (job.part) {
        store_patch(patch, tiling.part_of(job, c), {0, 0});
        return;
    }
    store_tile<THREADS, ROWS, COLUMNS, C_RAGGED>(patch, memory, c, at);
}
// ANCHOR_END: kernel
