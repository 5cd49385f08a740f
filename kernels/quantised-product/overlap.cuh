// Starting a kernel before the one in front of it has ended.
#pragma once

#ifndef OVERLAP // Whether the host launches early, which needs compute capability 9.0.
#define OVERLAP (__CUDA_ARCH__ >= 900)
#endif

// ANCHOR: overlap
// Once every block has called this, the next kernel's may take any room that is free.
__device__ inline void let_next_start() {
#if OVERLAP
    asm volatile("griddepcontrol.launch_dependents;");
#endif
}

// Until a thread has called this, the weights are all the global memory it may use.
// Later calls return at once.
__device__ inline void wait_for_previous() {
#if OVERLAP
    asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}
// ANCHOR_END: overlap
