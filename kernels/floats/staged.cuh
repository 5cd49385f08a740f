// A stretch of a row that a block keeps in its dynamic shared memory.
#pragma once

#include "common/async_copy.cuh"
#include "floats/share.cuh"

using Pack = kit::Pack<Element>;
constexpr int PACK = Pack::LENGTH;
constexpr int LINE = 128 / sizeof(Element);

// ANCHOR: deal
// How many elements lie between the start of a cache line and `address`.
__device__ inline int skew(const Element* address) {
    return size_t(address) / sizeof(Element) % LINE;
}

// Deals out the indices of a stretch that is both at `global` and at `staged`. Packs
// start at the first cache line. What lies before that, or after the last whole pack,
// goes singly, and so does everything if no pack could be aligned in both places.
template <typename OnPack, typename OnSingle>
__device__ void deal(const Element* global, const Element* staged, int length,
                     OnPack on_pack, OnSingle on_single) {
    bool can_pack = (skew(global) - skew(staged)) % PACK == 0;
    int head = can_pack ? min((LINE - skew(global)) % LINE, length) : length;
    int body = (length - head) / PACK * PACK;
#pragma unroll 2
    for (int i = threadIdx.x * PACK; i < body; i += BLOCK * PACK) on_pack(head + i);
#pragma unroll 1
    for (int i = threadIdx.x; i < length - body; i += BLOCK) {
        on_single(i < head ? i : i + body);
    }
}
// ANCHOR_END: deal

// ANCHOR: start
// Starts copying to shared memory. With the same skew, whole lines land on whole lines.
__device__ inline Element* start_staging(const Element* from, int length) {
    extern __shared__ __align__(128) unsigned char room[];
    Element* staged = reinterpret_cast<Element*>(room) + skew(from);
    auto pack = [&](int i) { kit::copy_async<16>(staged + i, from + i, true); };
    deal(from, staged, length, pack, [&](int i) { staged[i] = from[i]; });
    kit::commit_copies();
    return staged;
}
// ANCHOR_END: start

__device__ inline void finish_staging() {
    kit::wait_for_copies<0>();
    __syncthreads(); // A thread reads what others have copied.
}

// Calls `visit` with each of this thread's values. Unless WIDE, they are dealt out
// singly, so that the order of a sum does not depend on the skew.
template <bool WIDE, typename Visit>
__device__ void each_staged(const Element* staged, int length, Visit visit) {
    constexpr int RUN = Access<WIDE>::Run::LENGTH;
#pragma unroll(WIDE ? 2 : 8)
    for (int i = threadIdx.x * RUN; i < length; i += BLOCK * RUN) {
        auto run = Access<WIDE>::load(staged + i);
#pragma unroll
        for (int j = 0; j < RUN; j++) visit(run[j]);
    }
}
