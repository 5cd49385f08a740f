// The fused products, for matrices of 4-bit codes.
//
// Launch: a block for each ROWS rows, of whole warps up to MOST_THREADS. Define
// WEIGHT_BITS as 4, and WEIGHT_GROUP.
#include "language-model/coded_product.cuh"

#include "language-model/layer.cuh"
