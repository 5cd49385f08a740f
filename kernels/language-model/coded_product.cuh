// A matrix of 4-bit codes times one vector, with a choice of what comes before and
// after. A block takes a band of rows, and its warps take turns along it.
#pragma once

#include "language-model/ends.cuh"
#include "language-model/pairs.cuh"
#include "hopper/overlap.cuh"
#include "quantised-product/share.cuh"

// One tile. A squad has one pair of rows, so a lane has two rows.
constexpr int PAIRS = SQUADS;
constexpr int ROWS = 2 * PAIRS;
constexpr int MOST_WARPS = 16;
constexpr int MOST_THREADS = MOST_WARPS * kit::WARP;
constexpr int BLOCKS = 2; // For each SM, which allows 64 registers.
// Each half of a warp holds all of a stretch of x, an octet to a lane.
constexpr int HALF = kit::WARP / 2;
static_assert(STRETCH == HALF * OCTET);

// `x` times the norm's gains. Its squares are added to `squares`.
__device__ inline Octet with_gains(Octet x, const Octet& gains, float& squares) {
    constexpr int LENGTH = Octet::Pack::LENGTH;
#pragma unroll
    for (int i = 0; i < OCTET; i++) {
        squares += x[i] * x[i];
        x.packs[i / LENGTH].words[i % LENGTH] = __float_as_uint(x[i] * gains[i]);
    }
    return x;
}

#if __CUDA_ARCH__ >= 800
// ANCHOR: spread
// Squads 0 to 3 bring the leading parts of their octets, and squads 4 to 7 the rest.
__device__ inline void add_stretch(float (&sums)[2][2], const Share<2>& share,
                                   const Octet& x) {
    int squad = threadIdx.x % kit::WARP / SQUAD;
    Parts<2> parts = split(x);
    Pairs own = squad < OCTETS ? parts.of[0] : parts.of[1];
#pragma unroll
    for (int run = 0; run < RUNS; run++) {
        add_run(sums, share, run, [&](int octet) {
            return Parts<1>{octet == squad % OCTETS ? own : Pairs{}};
        });
    }
}
// ANCHOR_END: spread
#else
// With no tensor cores for bf16, a lane takes each element from the lane that has it.
__device__ inline void add_stretch(float (&sums)[2][2], const Share<2>& share,
                                   const Octet& x) {
#pragma unroll
    for (int i = 0; i < OCTETS * OCTET; i++) {
        int octet = i / OCTET, holder = octet * SQUAD + threadIdx.x % SQUAD;
        float value = __shfl_sync(kit::FULL_WARP, x[i % OCTET], holder);
#pragma unroll
        for (int r = 0; r < 2; r++) {
            Group group = share.groups[octet / RUN][r];
            float weight = group.scale() * share.parcels[r].at(octet, i % OCTET, group);
            sums[r][0] += weight * value;
        }
    }
}
#endif

// The sum over each run of LANES lanes.
template <int LANES> __device__ float sum_across(float value) {
#pragma unroll
    for (int distance = LANES / 2; distance > 0; distance /= 2)
        value += __shfl_xor_sync(kit::FULL_WARP, value, distance);
    return value;
}

// One warp's sums, for each of the two rows of each pair.
struct Totals {
    float firsts[PAIRS], seconds[PAIRS], squares;
};

// What the tensor cores took for eight vectors are pieces of one, so a squad adds up
// all of its sums.
__device__ inline void leave(Totals& totals, const float (&sums)[2][2], float squares) {
    int lane = threadIdx.x % kit::WARP;
    float first = sum_across<SQUAD>(sums[0][0] + sums[0][1]);
    float second = sum_across<SQUAD>(sums[1][0] + sums[1][1]);
    squares = sum_across<HALF>(squares);
    if (lane % SQUAD == 0) {
        totals.firsts[lane / SQUAD] = first;
        totals.seconds[lane / SQUAD] = second;
    }
    if (lane == 0) totals.squares = squares;
}

// Calls finish(row, a, b) once for each of the block's pairs whose `row` is in the
// matrix, with the results for that and for `row + gap`.
template <bool NORMED, typename Finish>
__device__ void product(Matrix w, const float* x, Norm norm, unsigned gap,
                        Finish finish) {
    let_next_start();
    unsigned warp = threadIdx.x / kit::WARP, warps = blockDim.x / kit::WARP;
    auto first_of = [=](int pair) {
        return first_of_pair(blockIdx.x * PAIRS + pair, gap);
    };
    OwnRows<2> own(w, [&](unsigned row) {
        return min(first_of(row % PAIRS) + row / PAIRS * gap, w.rows - 1);
    });

    float sums[2][2] = {}, squares = 0;
#pragma unroll 1
    for (unsigned stretch = warp; stretch < w.stretches(); stretch += warps) {
        unsigned column = stretch * STRETCH + threadIdx.x % HALF * OCTET;
        auto octet_of = [&](const float* from) {
            return Vectors<true>{from, w.columns}(0, column);
        };
        Share<2> share = fetch(w, own, stretch);
        Octet gains = NORMED ? octet_of(norm.gains) : Octet{};
        __syncwarp(); // Or the compiler puts off some loads, to save registers.
        wait_for_previous();
        Octet xs = octet_of(x);
        add_stretch(sums, share, NORMED ? with_gains(xs, gains, squares) : xs);
    }
    __shared__ Totals of_warp[MOST_WARPS];
    leave(of_warp[warp], sums, squares);
    unsigned first = first_of(threadIdx.x);
    __syncthreads(); // Every warp has left its sums. The first has also waited.

    if (threadIdx.x >= PAIRS || first >= w.rows) return;
    float a = 0, b = 0, all_squares = 0;
#pragma unroll 4
    for (unsigned i = 0; i < warps; i++) {
        a += of_warp[i].firsts[threadIdx.x];
        b += of_warp[i].seconds[threadIdx.x];
        all_squares += of_warp[i].squares;
    }
    float scale = NORMED ? rsqrtf(all_squares / w.columns + norm.epsilon) : 1.0f;
    finish(first, a * scale, b * scale);
}
