// A warp's strip of rows on the tensor cores, with everything about them in registers.
#pragma once
#include "attention/running.cuh"
#include "attention/squares.cuh"

constexpr int KEYS = 64; // In a tile.
// A weight may reach 2 to this power before the top is raised. An f16 holds 2^15.
constexpr int SLACK = 8;

// Sums come in pieces of 16 × 8. Of each, a lane holds two neighbours in the row
// `lane / 4`, which is its half 0, and the two that are 8 rows below, its half 1.
template <int SQUARES, int TILE_KEYS = KEYS, int COLUMNS = 16 * pieces(HEAD, 16)>
struct Strip {
    using Scores = float[SQUARES][TILE_KEYS / 8][4];

    float sums[SQUARES][COLUMNS / 8][4] = {};
    Running rows[SQUARES][2]; // A total covers only this lane's columns.

    __device__ static int first_row() {
        return threadIdx.x / WARP * 16 * SQUARES;
    }

    // Calls `visit(y, half, row)` for each row that this lane has a share of.
    template <typename Visit> __device__ static void for_each_row(Visit visit) {
#pragma unroll
        for (int i = 0; i < 2 * SQUARES; ++i)
            visit(i / 2, i % 2, first_row() + 8 * i + threadIdx.x % WARP / 4);
    }

    // The first of this lane's two columns in piece x.
    __device__ static int column_in(int x) {
        return 8 * x + threadIdx.x % 4 * 2;
    }

    // ANCHOR: score
    template <int ROWS>
    __device__ static void score(Scores& scores, const Tile<ROWS>& queries,
                                 const Tile<KEYS>& keys) {
        memset(scores, 0, sizeof scores);
#pragma unroll
        for (int i = 0; i < HEAD; i += 16) {
            Square q[SQUARES];
            for (int y = 0; y < SQUARES; ++y)
                q[y] = queries.template square<QUERY>(first_row() + 16 * y, i);
#pragma unroll
            for (int x = 0; x < KEYS / 8; x += 2) {
                Square k = keys.square<KEY>(8 * x, i);
                for (int y = 0; y < SQUARES; ++y)
                    for (int h = 0; h < 2; ++h) mma(scores[y][x + h], q[y], k, h);
            }
        }
    }
    // ANCHOR_END: score

    // Hides the keys that each row may not see, in the tile that starts at `first`. As
    // an unsigned number, a key before 0 is beyond them all.
    __device__ static void mask(Scores& scores, const Job& job, int first) {
        for_each_row([&](int y, int half, int row) {
            unsigned seen = job.seen_by(row), key = first + column_in(0);
#pragma unroll
            for (int x = 0; x < TILE_KEYS / 8; ++x)
                for (int i = 0; i < 2; ++i)
                    if (key + 8 * x + i >= seen) scores[y][x][2 * half + i] = hidden();
        });
    }

    // ANCHOR: raise
    // Raises the rows' tops, but only if some score has left its own far behind.
    __device__ void raise(const Scores& scores, float scale, int slack = SLACK) {
        float tops[SQUARES][2];
        bool is_behind = false;
        for_each_row([&](int y, int half, int) {
            float& top = tops[y][half] = hidden();
#pragma unroll
            for (auto& piece : scores[y])
                top = fmaxf(top, fmaxf(piece[2 * half], piece[2 * half + 1]));
            is_behind |= (top - rows[y][half].top) * scale > slack;
        });
        if (!__any_sync(kit::FULL_WARP, is_behind)) return;
        for_each_row([&](int y, int half, int) {
            float factor = rows[y][half].raise(max_across<4>(tops[y][half]), scale);
#pragma unroll
            for (auto& piece : sums[y])
                for (int i = 0; i < 2; ++i) piece[2 * half + i] *= factor;
        });
    }
    // ANCHOR_END: raise

    // ANCHOR: add
    // Two pieces of scores side by side are a square of weights, lane for lane.
    __device__ Square weights_of(const Scores& scores, int y, int x, float scale) {
        Square weights;
#pragma unroll
        for (int quarter = 0; quarter < 4; ++quarter) {
            Running& row = rows[y][quarter % 2];
            const float* pair = &scores[y][x + quarter / 2][quarter % 2 * 2];
            float left = row.weight(pair[0], scale), right = row.weight(pair[1], scale);
            row.total += left + right;
            weights.quarters[quarter] = kit::narrow_pair<Element>(left, right);
        }
        return weights;
    }

    __device__ void add(const Scores& scores, const Tile<KEYS>& values, float scale) {
#pragma unroll
        for (int x = 0; x < KEYS / 8; x += 2) {
            Square p[SQUARES];
            for (int y = 0; y < SQUARES; ++y) p[y] = weights_of(scores, y, x, scale);
#pragma unroll
            for (int i = 0; i < HEAD; i += 16) {
                Square v = values.square<VALUE>(8 * x, i);
                for (int y = 0; y < SQUARES; ++y)
                    for (int h = 0; h < 2; ++h) mma(sums[y][i / 8 + h], p[y], v, h);
            }
        }
    }
    // ANCHOR_END: add

    // Divides by the totals, and writes the result. Neighbouring lanes swap pairs, so
    // that each stores four elements of one piece, and every sector is written whole.
    __device__ void store(Element* out, const Job& job) const {
        bool is_odd = threadIdx.x % 2;
        for_each_row([&](int y, int half, int row) {
            float inverse = kit::fast_reciprocal(sum_across<4>(rows[y][half].total));
            bool sees = job.seen_by(row) > 0;
            auto rounded = [&](int x) {
                const float* pair = &sums[y][x][2 * half];
                return sees ? kit::narrow_pair<Element>(pair[0] * inverse,
                                                        pair[1] * inverse)
                            : 0;
            };
            Element* to = out + job.place_of_row(row);
#pragma unroll
            for (int x = 0; x < HEAD / 8; x += 2) {
                unsigned left = rounded(x), right = rounded(x + 1);
                unsigned got =
                    __shfl_xor_sync(kit::FULL_WARP, is_odd ? left : right, 1);
                int column = column_in(x + is_odd) - 2 * is_odd;
                if (row < job.rows && column < HEAD)
                    *reinterpret_cast<uint2*>(to + column) = {is_odd ? got : left,
                                                              is_odd ? right : got};
            }
        });
    }
};
