// Equal shares of the merge path, whose steps are the entries and the ends of the rows.
// The path depends only on the offsets, so it is traced once and kept, a bit a step.
//
// Launch: blocks of THREADS threads. For `trace` and `multiply`, a block for every TILE
// steps. Run `trace` once. After each `multiply`, run `add_carries` with a thread for
// each tile. `tile_rows` has one more element than there are tiles.
// Rungs: auto

#include "common/block.cuh"
#include "merge/path.cuh"
#include "sparse-product/entries.cuh"

using namespace kit;

// A thread's steps fit in 16 bits. Being odd, they spread a warp over all the banks.
constexpr int STEPS = 15;
constexpr int TILE = THREADS * STEPS;

// ANCHOR: trace
extern "C" __global__ void trace(const size_t* offsets, size_t rows, size_t entries,
                                 unsigned short* row_ends, unsigned* tile_rows) {
    size_t step = min(thread_in_grid() * STEPS, rows + entries);
    auto ends_first = [=](size_t row, size_t entry) {
        return offsets[row + 1] <= entry;
    };
    size_t row = path::co_rank(step, rows, entries, ends_first);
    if (threadIdx.x == 0) tile_rows[blockIdx.x] = row;
    if (thread_in_grid() == 0) tile_rows[gridDim.x] = rows;
    unsigned ends = 0;
    for (int i = 0; i < STEPS && row < rows; i++) {
        if (ends_first(row, step + i - row)) {
            ends |= 1 << i;
            row++;
        }
    }
    row_ends[thread_in_grid()] = ends;
}
// ANCHOR_END: trace

// What some neighbouring threads have added up since the last end of a row.
struct Open {
    Value sum;
    int has_end;
};

struct Carried {
    Value before;      // What earlier threads added to the row that this one began in.
    Value after_block; // What the whole block leaves open.
};

// A segmented scan of each thread's sum since its own last end of a row.
__device__ Carried scan_open_sums(Value sum, bool has_end) {
    unsigned enders = __ballot_sync(FULL_WARP, has_end);
    int nearest = WARP - 1 - __clz((enders & first_lanes(lane_id() + 1)) | 1);
#pragma unroll
    for (int distance = 1; distance < WARP; distance *= 2) {
        Value earlier = shuffle_up(sum, distance);
        if (lane_id() - distance >= nearest) sum += earlier;
    }
    auto join = [](Open a, Open b) {
        return b.has_end ? b : Open{a.sum + b.sum, a.has_end};
    };
    Open of_warp = {shuffle(sum, WARP - 1), enders != 0};
    Scanned<Open> warps = scan_warps<THREADS>(of_warp, join, Open{0, 0});
    Value before = shuffle_up(sum, 1);
    if (lane_id() == 0) before = 0;
    if ((enders & lower_lanes()) == 0) before += warps.before.sum;
    return {before, warps.total.sum};
}

// ANCHOR: stage
// The block leaves the products of `entries` entries in `slots`. The first lies `skew`
// past the start of a cache line. Threads are moved back by as many, so that a warp's
// load is of whole lines, and those that fall off the front take the tile's end.
__device__ inline void stage_products(Value* slots, const unsigned* indices,
                                      const Value* values, const Value* x, int skew,
                                      int entries) {
    int own = int(threadIdx.x) - skew;
    auto entry_of = [=](int i) {
        return own + (i == 0 && own < 0 ? TILE : i * THREADS);
    };
    Value products[STEPS];
    load_products(products, indices, values, x, entry_of, entries);
#pragma unroll
    for (int i = 0; i < STEPS; i++) slots[entry_of(i)] = products[i];
}
// ANCHOR_END: stage

// ANCHOR: kernel
extern "C" __global__ void __launch_bounds__(THREADS)
multiply(const unsigned short* row_ends, const unsigned* tile_rows,
         const unsigned* indices, const Value* values, const Value* x, Value* y,
         size_t steps, Value* carries) {
    __shared__ Value slots[TILE]; // The tile's products, and then its rows' sums.
    size_t first_step = size_t(blockIdx.x) * TILE, first_row = tile_rows[blockIdx.x];
    int rows = tile_rows[blockIdx.x + 1] - first_row;
    int entries = min(steps - first_step, size_t(TILE)) - rows;
    unsigned ends = __ldcs(row_ends + thread_in_grid());

    size_t first = first_step - first_row;
    stage_products(slots, indices + first, values + first, x, first % WARP, entries);
    // The scan's barrier also comes between storing the products and reading them.
    int own_row = block_scan<THREADS>(__popc(ends), Sum<int>(), 0).before;

    Value sum = 0, *sums = slots + entries;
    int row = own_row, entry = threadIdx.x * STEPS - row;
#pragma unroll
    for (int i = 0; i < STEPS; i++) {
        if (ends >> i & 1) {
            sums[row++] = sum;
            sum = 0;
        } else if (entry < entries) {
            sum += slots[entry++];
        }
    }
    Carried open = scan_open_sums(sum, ends != 0);
    if (ends != 0) sums[own_row] += open.before;
    if (threadIdx.x == 0) carries[blockIdx.x] = open.after_block;
    __syncthreads(); // The sums leave by other threads than made them.
#pragma unroll 1
    for (int i = threadIdx.x; i < rows; i += THREADS)
        __stcs(y + first_row + i, sums[i]);
}
// ANCHOR_END: kernel

// Adds to the first row that ends in each tile what earlier tiles left open of it.
extern "C" __global__ void add_carries(const size_t* offsets, const unsigned* tile_rows,
                                       const Value* carries, Value* y, size_t tiles) {
    size_t tile = thread_in_grid(), first = tile, row = 0;
    if (tile < tiles) {
        row = tile_rows[tile];
        if (tile_rows[tile + 1] > row) first = (offsets[row] + row) / TILE;
    }
    double sum = tile - first == 1 ? carries[first] : 0;
    // A row that spans more tiles has the whole warp's help.
    unsigned waiting = __ballot_sync(FULL_WARP, tile - first > 1);
    for (; waiting != 0; waiting &= waiting - 1) {
        int lane = __ffs(waiting) - 1;
        size_t end = tile - lane_id() + lane;
        double part = 0;
#pragma unroll 8
        for (size_t i = shuffle(first, lane) + lane_id(); i < end; i += WARP)
            part += carries[i];
        part = warp_reduce(part, Sum<double>());
        if (lane_id() == lane) sum = part;
    }
    if (first < tile) y[row] += sum;
}
