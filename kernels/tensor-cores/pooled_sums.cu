// A split along k with no second kernel. The blocks of a cluster each do a part of one
// tile, and add up their sums through one another's shared memory.
// Needs compute capability 9.0a.
// Launch: PARTS blocks of THREADS threads for each tile, with `sizeof(Shared)` of
// dynamic shared memory. Every tile of the tiling is in PARTS parts. The tile, the
// stages and the maps of A and B are as in `fitted_tiles.cu`.
#ifndef TILE_ROWS
#define TILE_ROWS 64
#define TILE_COLUMNS 64
#endif
#include "tensor-cores/ring.cuh"
#include "tensor-cores/strips.cuh"

#ifndef PARTS
#define PARTS 2 // From 2 to 8.
#endif

// ANCHOR: inbox
// Piece i of a thread's sums is added up by the same thread of block i % PARTS.
constexpr int PIECES = TILE_N / 8, OWN = (PIECES + PARTS - 1) / PARTS;

struct Shared {
    Ring<1> ring;
    float4 inbox[OWN][PARTS][CONSUMERS];
};

// Writes to the twin of `place` in block `rank` of the cluster.
__device__ void post(float4& place, int rank, const float (&sums)[4]) {
    asm volatile("{ .reg .b32 twin;"
                 "  mapa.shared::cluster.u32 twin, %0, %1;"
                 "  st.shared::cluster.v4.f32 [twin], {%2, %3, %4, %5}; }"
                 :
                 : "r"(shared_address(&place)), "r"(rank), "f"(sums[0]), "f"(sums[1]),
                   "f"(sums[2]), "f"(sums[3])
                 : "memory");
}
// ANCHOR_END: inbox

// The two halves of `sync_cluster`, between which a thread can do other work.
__device__ void arrive_in_cluster() {
    asm volatile("barrier.cluster.arrive;" ::: "memory");
}

__device__ void wait_in_cluster() {
    asm volatile("barrier.cluster.wait;" ::: "memory");
}

// Adds up one piece's parts, always in the same order, and writes it to C.
__device__ void add_up(const float4 (&parts)[PARTS][CONSUMERS], Output c, Corner at) {
    float sums[4] = {};
#pragma unroll
    for (auto& part : parts) {
        float4 term = part[threadIdx.x];
        sums[0] += term.x, sums[1] += term.y, sums[2] += term.z, sums[3] += term.w;
    }
    store_sums(sums, c, at);
}

// ANCHOR: kernel
extern "C" __global__ void __cluster_dims__(PARTS, 1, 1) __launch_bounds__(THREADS, 1)
multiply(const __grid_constant__ Maps<A_MAPS> a, const __grid_constant__ Maps<B_MAPS> b,
         Output c, Tiling tiling) {
    auto& [ring, inbox] = dynamic_shared<Shared>();
    auto load = strip_loader<1>(a, b, {c.rows, c.columns});
    Corner tile = tiling.corner(blockIdx.x / PARTS);
    int rank = blockIdx.x % PARTS, start = rank * tiling.depth;
    int steps = steps_along(min(tiling.depth, tiling.k - start));
    unsigned warp = uniform_warp();
    ring.init();
    arrive_in_cluster();

    if (warp == PRODUCER) {
        wait_for_previous();
#pragma unroll 1
        for (int step = 0; step < steps; ++step)
            ring.produce(step, load, tile, start / TILE_K + step);
    }
    if (warp >= PRODUCER) { // These have no sums, but the barriers count them.
        wait_in_cluster();
        return sync_cluster();
    }
    Sums sums;
    clear(sums);
#pragma unroll 1
    for (int step = 0; step < steps; ++step) ring.consume(step, sums, step, warp);
    wait_for_batches<0>(sums);

    wait_in_cluster(); // Every block has started, so its inbox exists.
    // Rows that C lacks hold rubbish.
    bool is_inside = tile.row + warp_row() < c.rows;
#pragma unroll
    for (int i = 0; i < PIECES; ++i)
        if (is_inside) post(inbox[i / PARTS][rank][threadIdx.x], i % PARTS, sums[i]);
    sync_cluster(); // Every inbox is full.
#pragma unroll
    for (int i = 0; i < OWN; ++i)
        if (int piece = i * PARTS + rank; is_inside && piece < PIECES)
            add_up(inbox[i], c, {tile.row + warp_row(), tile.column + 8 * piece});
}
// ANCHOR_END: kernel
