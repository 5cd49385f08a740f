// The part of a row that one thread of a team holds in its registers.
#pragma once

#include "floats/element.cuh"
#include "floats/team.cuh"

#ifndef TEAM_ITEMS // The elements that a thread holds: whole packs, and at most 32.
#define TEAM_ITEMS 32
#endif
constexpr int ITEMS = TEAM_ITEMS;

// Asking for room for 1024 threads on an SM keeps each to 64 registers.
#define HOLDS_SHARES __launch_bounds__(BLOCK, 1024 / BLOCK)

// What one access moves. A wide one needs an address that is a multiple of 16.
template <bool WIDE> struct Access;

template <> struct Access<true> {
    using Run = kit::Pack<Element>;
    __device__ static Run load(const Element* from) {
        return kit::load_pack(from);
    }
    __device__ static void store(Element* to, Run run) {
        // The compiler may break a plain assignment into words, but not this.
        asm volatile("st.global.v4.b32 [%0], {%1, %2, %3, %4};" ::"l"(
                         __cvta_generic_to_global(to)),
                     "r"(run.words[0]), "r"(run.words[1]), "r"(run.words[2]),
                     "r"(run.words[3])
                     : "memory");
    }
};

template <> struct Access<false> {
    struct Run {
        static constexpr int LENGTH = 1;
        Element element;
        __device__ float operator[](int) const {
            return kit::widen(element);
        }
        template <typename Value> __device__ static Run of(Value value) {
            return {kit::narrow<Element>(value(0))};
        }
    };
    __device__ static Run load(const Element* from) {
        return {*from};
    }
    __device__ static void store(Element* to, Run run) {
        *to = run.element;
    }
};

// ANCHOR: share
// The row is dealt out to the team in runs, which are packs if WIDE and otherwise
// single elements. A run is moved whole if it starts before `length`.
template <bool WIDE> struct Share {
    using Run = typename Access<WIDE>::Run;
    static constexpr int RUN = Run::LENGTH;
    Run runs[ITEMS / RUN];

    // Item i lies in the column first() + offset(i).
    __device__ static int first() {
        return member() * RUN;
    }
    __device__ static int offset(int i) {
        return i / RUN * RUN * TEAM + i % RUN;
    }
    __device__ static bool holds(int i, int length) {
        return offset(i) < length - first();
    }

    // No load depends on another, so they are all in flight together.
    __device__ static Share load(const Element* row, int length, float spare = 0.0f) {
        Share share = of([&](int) { return spare; });
#pragma unroll
        for (int i = 0; i < ITEMS; i += RUN) {
            const Element* from = row + first() + offset(i);
            if (holds(i, length)) share.runs[i / RUN] = Access<WIDE>::load(from);
        }
        return share;
    }

    __device__ float operator[](int i) const {
        return runs[i / RUN][i % RUN];
    }
    // ANCHOR_END: share

    // The share whose item i is `value(i)`, rounded.
    template <typename Value> __device__ static Share of(Value value) {
        Share share;
#pragma unroll
        for (int i = 0; i < ITEMS; i += RUN) {
            share.runs[i / RUN] = Run::of([&](int j) { return value(i + j); });
        }
        return share;
    }

    __device__ void store(Element* row, int length) const {
#pragma unroll
        for (int i = 0; i < ITEMS; i += RUN) {
            Element* to = row + first() + offset(i);
            if (holds(i, length)) Access<WIDE>::store(to, runs[i / RUN]);
        }
    }
};
