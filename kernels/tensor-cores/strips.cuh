// Loads for a tile that may overhang C. The copy engine takes several times as long to
// make up a row of zeros as to fetch a real one, so it is not asked for them. That part
// of the stage then holds rubbish, but only for sums that C does not have.
#pragma once
#include "tensor-cores/stage.cuh"

// An operand's map, and a second if the last tile's box is shorter than the others'. A
// launch takes longer for each map that it carries.
template <int COUNT> struct Maps {
    TensorMap of[COUNT];
};

// ANCHOR: strip
// A tile's SIDE rows of A or columns of B, from `first`, of which `count` exist.
template <int SIDE, bool ALONG_K> struct Strip {
    int first, count;

    __device__ Strip(int first, int end) : first(first), count(min(SIDE, end - first)) {
    }

    __device__ int bytes() const {
        int panels = (count + PANEL - 1) / PANEL;
        return (ALONG_K ? count : panels * TILE_K) * PANEL * sizeof(bf16);
    }

    // Stored rows that run along k come in one box, and the last tile's is shorter.
    // Others come in a box for each panel.
    template <int MAPS>
    __device__ void load(Panel<PANEL>* to, const Maps<MAPS>& maps, int step,
                         Barrier& landed) const {
        if constexpr (ALONG_K) {
            load_box(to, maps.of[count < SIDE ? MAPS - 1 : 0], {first, step * TILE_K},
                     landed);
        } else {
            for (int x = 0; x < SIDE; x += PANEL)
                if (x == 0 || x < count)
                    load_box(to++, maps.of[0], {step * TILE_K, first + x}, landed);
        }
    }
};
// ANCHOR_END: strip
