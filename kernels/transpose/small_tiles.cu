// The packed kernel for a matrix that fits in the L2 cache, where the time goes on the
// latency of a few blocks and not on DRAM. Its tiles are smaller, and a thread works
// out one address and one limit on each side of the barrier, and steps on from those.
//
// Launch: blocks of THREADS threads, in a grid of one row with a block for each tile of
// PACK * TALL rows and PACK * WIDE columns, rounding up along each side.

#include "transpose/turn.cuh"

#ifndef THREADS
#define THREADS 256
#define TALL 16 // In squares, as is WIDE.
#define WIDE 16
#endif

// ANCHOR: kernel
extern "C" __global__ void __launch_bounds__(THREADS)
transpose(const Element* __restrict__ input, Element* __restrict__ output, int rows,
          int columns) {
    __shared__ Word tile[PACK][TALL][WIDE + PAD];
    unsigned tiles_down = (rows + PACK * TALL - 1u) / (PACK * TALL);
    int top = blockIdx.x % tiles_down * PACK * TALL;
    int left = blockIdx.x / tiles_down * PACK * WIDE;

    int x = threadIdx.x % WIDE, y = threadIdx.x / WIDE;
    int row = top + PACK * y, column = left + PACK * x;
    size_t pitch = unsigned(columns);
    const Element* from = input + unsigned(row) * pitch + column;
    int room = column < columns ? rows - row : 0; // The rows from there to the edge.
#pragma unroll
    for (int down = 0; down < TALL; down += THREADS / WIDE) {
        Word turned[PACK];
        turn(from + PACK * down * pitch, pitch, PACK * down < room, turned);
#pragma unroll
        for (int k = 0; k < PACK; k++) tile[k][y + down][x] = turned[k];
    }

    y = threadIdx.x % TALL, x = threadIdx.x / TALL;
    row = top + PACK * y, column = left + PACK * x;
    pitch = unsigned(rows);
    Element* to = output + unsigned(column) * pitch + row;
    room = row < rows ? columns - column : 0;
    __syncthreads(); // Each thread is about to read squares that others stored.
#pragma unroll
    for (int across = 0; across < WIDE; across += THREADS / TALL) {
#pragma unroll
        for (int k = 0; k < PACK; k++) {
            Word word = tile[k][y][x + across];
            if (PACK * across < room)
                store_word(to + (PACK * across + k) * pitch, word);
        }
    }
}
// ANCHOR_END: kernel
