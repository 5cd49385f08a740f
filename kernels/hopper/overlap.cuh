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

// Until a thread has called this, or waited for one that has, it may not write global
// memory or read what the kernels in front write. In an ordinary launch neither call
// does anything.
__device__ inline void wait_for_previous() {
#if OVERLAP
    asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}
// ANCHOR_END: overlap
