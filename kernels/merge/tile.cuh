// A block merges one piece of the path in shared memory.
#pragma once

#include "merge/lists.cuh"
#include "merge/stage.cuh"

// The places of each thread. An odd number spreads them over the banks.
#ifndef ITEMS
#define ITEMS 23
#endif
constexpr int TILE = THREADS * ITEMS;

// Room for both stretches, each with a vector to spare at either end.
template <typename T, int LENGTH> constexpr int ROOM = LENGTH + 4 * path::PER_VECTOR<T>;

// A piece's stretches of both lists' keys, or of their values, in shared memory.
template <typename T> struct Both {
    const T *a, *b;
};

template <typename T>
__device__ Both<T> stage_both(T* room, const T* a, size_t m, const T* b, size_t n,
                              path::Piece piece) {
    auto first = path::stage<THREADS>(room, a, m, piece.a_start, piece.a_length);
    auto second = path::stage<THREADS>(first.free, b, n, piece.b_start, piece.b_length);
    return {first.first, second.first};
}

// ANCHOR: walk
// Takes ITEMS steps from `diagonal`, or as many as are left. The next key of each list
// is kept in a register, so a step reads only the one that replaces the key it took.
__device__ inline void walk(Both<Key> keys, Both<Value> values, int m, int n,
                            int diagonal, Key (&own_keys)[ITEMS],
                            Value (&own_values)[ITEMS]) {
    int rank = path::co_rank(diagonal, m, n, Leads{keys.a, keys.b});
    // Both lists are indexed from the start of the first, so one load serves either.
    int b_start = keys.b - keys.a, b_end = b_start + n;
    int i = rank, j = b_start + diagonal - rank;
    auto key = [&](int at, int end) { return at < end ? ordered(keys.a[at]) : FILLER; };
    Key a_key = key(i, m), b_key = key(j, b_end);
#pragma unroll
    for (int step = 0; step < ITEMS; step++) {
        // A real key can equal the filler. Only its value could tell them apart.
        bool from_a = a_key <= b_key && (!PAIRS || i < m);
        own_keys[step] = original(from_a ? a_key : b_key);
        if (PAIRS && diagonal + step < m + n) {
            own_values[step] = *(from_a ? values.a + i : values.b + (j - b_start));
        }
        i += from_a, j += !from_a;
        Key next = key(from_a ? i : j, from_a ? m : b_end);
        a_key = from_a ? next : a_key;
        b_key = from_a ? b_key : next;
    }
}
// ANCHOR_END: walk

// Lays out each thread's items where `unstage` will look for them.
template <typename T>
__device__ void lay_out(T* room, const T* to, const T (&own)[ITEMS]) {
    T* first = room + path::skew(to) + threadIdx.x * ITEMS;
#pragma unroll
    for (int step = 0; step < ITEMS; step++) first[step] = own[step];
}

// ANCHOR: tile
// A piece of up to MOST steps, of which the first `before` and the last `after` are
// other blocks' to write.
template <int MOST = TILE>
__device__ void merge_piece(List a, List b, Merged merged, path::Piece piece,
                            int before = 0, int after = 0) {
    __shared__ __align__(16) Key key_room[ROOM<Key, MOST>];
    __shared__ __align__(16) Value value_room[PAIRS ? ROOM<Value, MOST> : 1];
    if (!piece.is_sound) return;
    size_t m = a.length(), n = b.length();
    size_t start = piece.a_start + piece.b_start + before;
    Both<Key> keys = stage_both(key_room, a.keys, m, b.keys, n, piece);
    Both<Value> values{};
    if (PAIRS) values = stage_both(value_room, a.values, m, b.values, n, piece);
    path::wait_for_stages();

    Key own_keys[ITEMS];
    Value own_values[ITEMS] = {};
    int length = piece.a_length + piece.b_length - before - after;
    int diagonal = before + min(int(threadIdx.x) * ITEMS, length);
    walk(keys, values, piece.a_length, piece.b_length, diagonal, own_keys, own_values);
    __syncthreads(); // The output is about to take the place of the input.

    lay_out(key_room, merged.keys + start, own_keys);
    if (PAIRS) lay_out(value_room, merged.values + start, own_values);
    __syncthreads(); // Threads write out what others have merged.
    path::unstage<THREADS>(merged.keys + start, key_room, length);
    if (PAIRS) path::unstage<THREADS>(merged.values + start, value_room, length);
}
// ANCHOR_END: tile
