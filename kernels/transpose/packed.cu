// The wide kernel for elements of any size. A thread moves squares of PACK × PACK, and
// turns each in registers. Both sides must be multiples of PACK, and both pointers
// multiples of a word, so with a PACK of 1 it takes any matrix.
//
// Launch: blocks of THREADS threads, in a grid of one row with a block for each tile of
// PACK * TALL rows and PACK * WIDE columns, rounding up along each side.
// Rungs: auto

#include "common/corner.cuh"
#include "transpose/turn.cuh"

#ifndef THREADS
#define THREADS 512
#define TALL 64 // In squares, as is WIDE.
#define WIDE 32
#endif

// ANCHOR: kernel
extern "C" __global__ void __launch_bounds__(THREADS)
transpose(const Element* __restrict__ input, Element* __restrict__ output, int rows,
          int columns) {
    __shared__ Word tile[PACK][TALL][WIDE + PAD];
    int3 corner = kit::tile_corner<PACK * TALL, PACK * WIDE>(rows, columns);
#pragma unroll
    for (int down = 0; down < TALL; down += THREADS / WIDE) {
        int x = threadIdx.x % WIDE, y = threadIdx.x / WIDE + down;
        int row = corner.x + PACK * y, column = corner.y + PACK * x;
        bool inside = row < rows && column < columns;
        Word turned[PACK];
        turn(input + size_t(row) * columns + column, columns, inside, turned);
#pragma unroll
        for (int k = 0; k < PACK; k++) tile[k][y][x] = turned[k];
    }
    __syncthreads(); // Each thread is about to read squares that others stored.
#pragma unroll
    for (int across = 0; across < WIDE; across += THREADS / TALL) {
        int y = threadIdx.x % TALL, x = threadIdx.x / TALL + across;
        int row = corner.x + PACK * y, column = corner.y + PACK * x;
        if (row >= rows || column >= columns) continue;
#pragma unroll
        for (int k = 0; k < PACK; k++) {
            store_word(output + size_t(column + k) * rows + row, tile[k][y][x]);
        }
    }
}
// ANCHOR_END: kernel
