// A bf16 matrix times one vector. Memory is the limit, so it needs no tensor cores.
// Launch: blocks of THREADS threads. The grid's x counts tiles of 1 by OUTPUTS, its y
// the vectors, and its z the parts. Row v of `c` is the product with vector v. If the
// tiling has parts, their depth is a multiple of RUN; follow with `split_k.cu`.
#include "tensor-cores/bf16.cuh"

#include "matmul/one_vector.cu"
