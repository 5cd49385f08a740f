// Copies matrices of any alignment into ones whose rows are whole chunks, with zeros
// after each row's last element. One launch does both A and B.
// Launch: `first.blocks + second.blocks` blocks of THREADS threads. Either may be 0.
#include "tensor-cores/common.cuh"

constexpr int THREADS = 256;

// ANCHOR: kernel
struct Copy {
    Operand from;
    kit::Vector<bf16>* to;
    int chunks;      // In a row of `to`.
    unsigned blocks; // Enough to give each chunk a thread.
};

__device__ void copy_chunk(const Copy& copy, unsigned block) {
    size_t i = size_t(block) * THREADS + threadIdx.x;
    if (i >= size_t(copy.from.rows) * copy.chunks) return;
    int row = i / copy.chunks, column = i % copy.chunks * CHUNK;
    const bf16* first = copy.from.address(row, column);
    kit::Vector<bf16> chunk = {};
#pragma unroll
    for (int j = 0; j < CHUNK; ++j)
        if (column + j < copy.from.columns) chunk.at[j] = first[j];
    copy.to[i] = chunk;
}

extern "C" __global__ void __launch_bounds__(THREADS) pad(Copy first, Copy second) {
    let_next_start();
    if (blockIdx.x < first.blocks)
        copy_chunk(first, blockIdx.x);
    else
        copy_chunk(second, blockIdx.x - first.blocks);
}
// ANCHOR_END: kernel
