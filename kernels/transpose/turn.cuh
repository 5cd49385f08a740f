// Turning a square of PACK × PACK elements in registers.
#pragma once

#include "transpose/word.cuh"

// ANCHOR: turn
// Loads the square at `from`, and gives its columns.
__device__ void turn(const Element* from, size_t pitch, bool inside,
                     Word (&columns)[PACK]) {
#pragma unroll
    for (int i = 0; i < PACK; i++) {
        Word row = inside ? load_word(from + i * pitch) : Word();
#pragma unroll
        for (int k = 0; k < PACK; k++) columns[k].at[i] = row.at[k];
    }
}
// ANCHOR_END: turn
