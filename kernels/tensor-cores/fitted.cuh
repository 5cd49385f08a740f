// The persistent kernel, for any tile.
#pragma once
#include "tensor-cores/resident.cuh"
#include "tensor-cores/strips.cuh"

// The blocks whose tiles lie one above another, and share their loads of B.
#ifndef CLUSTER
#define CLUSTER 1
#endif
#if CLUSTER > 1
#define IN_CLUSTERS __cluster_dims__(CLUSTER, 1, 1)
#else
#define IN_CLUSTERS
#endif

using Shared = Resident<CLUSTER>;

// The product has `sides` rows and columns, and each tile of it leaves through a Box.
template <typename Box>
__device__ void multiply_fitted(const Maps<A_MAPS>& a, const Maps<B_MAPS>& b,
                                Corner sides, const Output& c, const Tiling& tiling,
                                const TensorMap& c_map) {
    multiply_resident<CLUSTER, Box>(strip_loader<CLUSTER>(a, b, sides), c, tiling,
                                    c_map);
}
