// Each product does the norm that comes before it and the small operation that comes
// after, so a layer is four of these and attention.
//
// Launch: a block for each ROWS rows, of whole warps up to MOST_THREADS. Define ELEMENT
// as the weights' type.
// Rungs: graph, overlapped
#include "language-model/product.cuh"

#include "language-model/layer.cuh"
