// Hopper's `wgmma` and copy engine. Two warpgroups share the tensor cores, and each
// makes its weights while the other multiplies. A third fetches for them.
// Needs compute capability 9.0a.
// Launch: at most one block of BLOCK_THREADS threads for each of the `jobs` jobs of
// ROWS rows, with `sizeof(Shared)` of dynamic shared memory. `tickets` is one zero. The
// maps have the 128-byte swizzle, and boxes of PANEL elements by LONG_KEYS tokens. The
// buffers start on multiples of 16 bytes, and a head has a multiple of 8 elements, up
// to 128.
#include "attention/roles.cuh"

extern "C" __global__ void __launch_bounds__(BLOCK_THREADS, 1)
attend(const Element* q, const __grid_constant__ TensorMap k,
       const __grid_constant__ TensorMap v, Element* out, const unsigned* query_lengths,
       const unsigned* key_lengths, Problem problem, unsigned jobs, unsigned* tickets) {
    take_roles<false>(q, k, v, out,
                      {problem, query_lengths, key_lengths, jobs, tickets});
}
