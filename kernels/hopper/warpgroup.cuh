// Four warps that issue Hopper's matrix instructions together.
#pragma once
#include "common/warp.cuh"

constexpr int WARPGROUP = 4 * kit::WARP;
constexpr int WGMMA_M = 64, WGMMA_K = 16;

// Inline PTX must name every register, in its text and again among its operands.
#define NAMES_16 "%0, %1, %2, %3, %4, %5, %6, %7"
#define NAMES_32 NAMES_16 ", %8, %9, %10, %11, %12, %13, %14, %15"
#define NAMES_48 NAMES_32 ", %16, %17, %18, %19, %20, %21, %22, %23"
#define NAMES_64 NAMES_48 ", %24, %25, %26, %27, %28, %29, %30, %31"
#define NAMES_80 NAMES_64 ", %32, %33, %34, %35, %36, %37, %38, %39"
#define NAMES_96 NAMES_80 ", %40, %41, %42, %43, %44, %45, %46, %47"
#define NAMES_112 NAMES_96 ", %48, %49, %50, %51, %52, %53, %54, %55"
#define NAMES_128 NAMES_112 ", %56, %57, %58, %59, %60, %61, %62, %63"
#define NAMES_144 NAMES_128 ", %64, %65, %66, %67, %68, %69, %70, %71"
#define NAMES_160 NAMES_144 ", %72, %73, %74, %75, %76, %77, %78, %79"
#define NAMES_176 NAMES_160 ", %80, %81, %82, %83, %84, %85, %86, %87"
#define NAMES_192 NAMES_176 ", %88, %89, %90, %91, %92, %93, %94, %95"
#define NAMES_208 NAMES_192 ", %96, %97, %98, %99, %100, %101, %102, %103"
#define NAMES_224 NAMES_208 ", %104, %105, %106, %107, %108, %109, %110, %111"
#define NAMES_240 NAMES_224 ", %112, %113, %114, %115, %116, %117, %118, %119"
#define NAMES_256 NAMES_240 ", %120, %121, %122, %123, %124, %125, %126, %127"

// ANCHOR: descriptor
// Tells `wgmma` where an operand starts in shared memory, and how far apart its panels
// are. A panel has swizzled rows of 128 bytes. Both numbers count chunks of 16 bytes.
__device__ inline unsigned long long descriptor(unsigned start, unsigned next_panel) {
    constexpr unsigned NEXT_8_ROWS = 8 * 128 / 16, SWIZZLE_128_BYTES = 1;
    unsigned long long high = NEXT_8_ROWS + (SWIZZLE_128_BYTES << 30);
    return high << 32 | (start + (next_panel << 16));
}
// ANCHOR_END: descriptor

// Goes before a batch of `wgmma`, to order it after other uses of its registers.
__device__ inline void begin_batch() {
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
}

__device__ inline void end_batch() {
    asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

// Waits until at most PENDING batches are still running.
template <int PENDING> __device__ void wait_for_batches() {
    asm volatile("wgmma.wait_group.sync.aligned %0;" : : "n"(PENDING) : "memory");
}

// A warpgroup's threads give up registers, or wait to be given them.
template <int COUNT> __device__ void shrink_registers() {
    asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" : : "n"(COUNT));
}

template <int COUNT> __device__ void grow_registers() {
    asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" : : "n"(COUNT));
}
