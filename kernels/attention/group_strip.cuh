// A warp's strip of 16 rows, when four warps multiply together.
#pragma once
#include "attention/strip.cuh"
#include "attention/wgmma.cuh"

constexpr int LONG_KEYS = 128; // In a tile.
using LongTile = Tile<LONG_KEYS>;

// Beyond this, rounding `top * scale` would show in the weights.
constexpr float LARGEST_SHIFT = 1024;

struct GroupStrip : Strip<1, LONG_KEYS, PANEL * pieces(HEAD, PANEL)> {
    Square queries[pieces(HEAD, 16)], weights[LONG_KEYS / 16];
    // Each row's `-top * scale`. Infinity fails every guess.
    float shifts[2];

    template <int ROWS> __device__ void take_queries(const Tile<ROWS>& tile) {
#pragma unroll
        for (int i = 0; i < HEAD; i += 16)
            queries[i / 16] = tile.template square<QUERY>(first_row(), i);
    }

    // ANCHOR: products
    __device__ void start_scoring(Scores& scores, const LongTile& keys) const {
        auto tile = describe(keys);
        wgmma<KEY, false>(scores[0], queries[0], tile);
#pragma unroll
        for (int i = 16; i < HEAD; i += 16)
            wgmma<KEY, true>(scores[0], queries[i / 16],
                             tile + offset_of<LONG_KEYS>(0, i));
    }

    __device__ void start_adding(const LongTile& values) {
        auto tile = describe(values);
#pragma unroll
        for (int key = 0; key < LONG_KEYS; key += 16)
            wgmma<VALUE, true>(sums[0], weights[key / 16],
                               tile + offset_of<LONG_KEYS>(key, 0));
    }
    // ANCHOR_END: products

    // ANCHOR: guess
    // Makes the weights on the guess that no top needs raising. Returns whether the
    // guess held in the whole warp. If not, only the weights have changed.
    __device__ bool guess(const Scores& scores, float scale) {
        float totals[2] = {};
#pragma unroll
        for (int i = 0; i < LONG_KEYS / 4; ++i) {
            const float* pair = &scores[0][i / 2][i % 2 * 2];
            float left = kit::fast_exp2(fmaf(pair[0], scale, shifts[i % 2]));
            float right = kit::fast_exp2(fmaf(pair[1], scale, shifts[i % 2]));
            totals[i % 2] += left + right;
            weights[i / 4].quarters[i % 4] = kit::narrow_pair<Element>(left, right);
        }
        bool held = totals[0] <= 1 << SLACK && totals[1] <= 1 << SLACK;
        if (!__all_sync(kit::FULL_WARP, held)) return false;
        for (int half = 0; half < 2; ++half) rows[0][half].total += totals[half];
        return true;
    }
    // ANCHOR_END: guess

    // Makes the weights as the earlier rungs do, and gets ready for the next guess.
    __device__ void weigh(const Scores& scores, float scale, int slack) {
        raise(scores, scale, slack);
#pragma unroll
        for (int x = 0; x < LONG_KEYS / 8; x += 2)
            weights[x / 2] = weights_of(scores, 0, x, scale);
        for (int half = 0; half < 2; ++half) {
            float shift = -rows[0][half].top * scale;
            shifts[half] = fabsf(shift) <= LARGEST_SHIFT ? shift : -hidden();
        }
    }
};
