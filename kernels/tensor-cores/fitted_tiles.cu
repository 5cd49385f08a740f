// The persistent kernel with a tile that the host chooses to fit the shape, and as many
// stages as then fit. Define TILE_ROWS (64, 128 or 192), TILE_COLUMNS (64, 128, 192 or
// 256), TILE_DEPTH (16, 32, 48 or 64), STAGE_COUNT and TRAYS. Define either SPLIT if
// the tiling has parts, or CLUSTER (2 or 4) for blocks that share their loads of B.
// Rungs: shared-loads, auto
// Needs compute capability 9.0a.
// Launch: a block of THREADS threads for each SM, with `sizeof(Shared)` of dynamic
// shared memory. The tiling's tile is CLUSTER * TILE_M by TILE_N. If it has parts,
// follow with `split_k.cu`. There are A_MAPS maps of A and B_MAPS of B, with the
// 128-byte swizzle and boxes of TILE_K steps. If an operand's stored rows run along k,
// its first map's box has as many as the first tile's strip, and its last map's as the
// last tile's. Otherwise they are as wide as the first panel and the last, in whole
// chunks. C's box is 16 by PANEL. Define C_IN_CHUNKS as 0 if its rows are not whole,
// aligned chunks, and its map is then not used.
#include "tensor-cores/fitted.cuh"

extern "C" __global__ void IN_CLUSTERS __launch_bounds__(THREADS, 1)
multiply(const __grid_constant__ Maps<A_MAPS> a, const __grid_constant__ Maps<B_MAPS> b,
         Output c, Tiling tiling, const __grid_constant__ TensorMap c_map) {
    multiply_fitted<Outbox>(a, b, {c.rows, c.columns}, c, tiling, c_map);
}
