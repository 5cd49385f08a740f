// The rotary embedding and the write to the cache, as a launch of their own.
//
// Launch: a thread for each pair of elements of `qkv`, in blocks of THREADS.
#include "language-model/heads.cuh"
#include "language-model/pairs.cuh"

constexpr int THREADS = 128;

extern "C" __global__ void rotate(const float* qkv, Heads heads) {
    unsigned gap = heads.head_dim / 2;
    unsigned row = first_of_pair(blockIdx.x * THREADS + threadIdx.x, gap);
    if (row < heads.query_width + 2 * heads.kv_width) {
        place(heads, row, qkv[row], qkv[row + gap]);
    }
}
