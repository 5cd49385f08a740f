// What passes from the producer warpgroup to the two consumers: jobs, their queries,
// and a ring of tiles in which keys and values alternate.
#pragma once
#include "attention/group_strip.cuh"
#include "hopper/barrier.cuh"
#include "hopper/tensor_map.cuh"

constexpr int CONSUMERS = 2 * WARPGROUP, ROWS = 2 * WGMMA_M;
constexpr int SLOTS = 6; // With the queries, all that an SM's shared memory holds.

// What the blocks draw their jobs from.
struct Work {
    Problem problem;
    const unsigned *query_lengths, *key_lengths;
    unsigned jobs, *tickets;
};

// ANCHOR: first_key
// The tiles end where a job's keys do, so that nothing past them is ever read. The
// first may then begin before key 0.
__device__ inline int first_key(int end) {
    return end - pieces(end, LONG_KEYS) * LONG_KEYS;
}
// ANCHOR_END: first_key

// Starts copying the tile of a job's keys or values that begins at key `first`. Keys
// before 0 and columns past the head arrive as zeros.
__device__ inline void load_tile(LongTile& tile, const TensorMap& map, const Job& job,
                                 int first, Barrier& landed) {
    // The map's axes are element, head, token and sequence. If the heads come first,
    // each counts as a sequence.
    bool heads_first = job.problem.of_keys.token == HEAD;
    int head = heads_first ? 0 : job.kv_head;
    int sequence =
        heads_first ? job.sequence * job.problem.kv_heads + job.kv_head : job.sequence;
    landed.arrive_expecting(sizeof tile);
#pragma unroll
    for (int left = 0; left < HEAD; left += PANEL)
        asm volatile("cp.async.bulk.tensor.4d.shared::cluster.global"
                     ".mbarrier::complete_tx::bytes [%0], [%1, {%2, %3, %4, %5}], [%6];"
                     :
                     : "r"(shared_address(tile.chunks[left / PANEL])), "l"(&map),
                       "r"(left), "r"(head), "r"(first), "r"(sequence),
                       "r"(shared_address(&landed))
                     : "memory");
}

// A place in the ring, and the parity of the lap.
struct Cursor {
    unsigned slot = 0, lap = 0;

    __device__ Cursor advance() {
        Cursor before = *this;
        if (++slot == SLOTS) slot = 0, lap ^= 1;
        return before;
    }
};

struct alignas(1024) Hatch {
    LongTile ring[SLOTS];
    Tile<ROWS> queries;
    Barrier full[SLOTS], empty[SLOTS];
    // A job and its queries are there, and the consumers have the queries in registers.
    Barrier posted, taken;
    // The one before is still in use when a job is posted. One with no rows is the end.
    Job jobs[2];
    unsigned drawn[2];

    // Every thread calls this first.
    __device__ void init() {
        if (threadIdx.x == 0) {
            for (int i = 0; i < SLOTS; ++i) {
                full[i].init(1);
                empty[i].init(CONSUMERS / WARP);
            }
            posted.init(WARPGROUP);
            taken.init(CONSUMERS);
            publish_to_copy_engine();
        }
        __syncthreads();
    }

    __device__ void fill(Cursor at, const TensorMap& map, const Job& job, int first) {
        empty[at.slot].wait(at.lap ^ 1);
        load_tile(ring[at.slot], map, job, first, full[at.slot]);
    }

    // Returns the slot, once its tile has landed.
    __device__ unsigned wait_for(Cursor at) {
        full[at.slot].wait(at.lap);
        return at.slot;
    }

    __device__ void release(unsigned slot) {
        if (threadIdx.x % WARP == 0) empty[slot].arrive();
    }
};
