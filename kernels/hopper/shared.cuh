// Shared memory as Hopper's instructions take it.
#pragma once

// PTX names a place in shared memory by a 32-bit offset.
__device__ inline unsigned shared_address(const void* pointer) {
    return unsigned(__cvta_generic_to_shared(pointer));
}

// The block's dynamic shared memory, as a T. The host must ask for sizeof(T) bytes.
template <typename T> __device__ T& dynamic_shared() {
    extern __shared__ __align__(1024) unsigned char bytes[];
    return *reinterpret_cast<T*>(bytes);
}
