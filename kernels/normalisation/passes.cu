// A block reads its row once for each moment, and once more to write it. A residual is
// added by a launch of its own.
// Launch: blocks of BLOCK threads, one for each row. No dynamic shared memory.

#include "normalisation/moments.cuh"

// ANCHOR: kernel
struct InMemory {
    const Element* row;
    int count;

    template <typename Visit> __device__ void each(Visit visit) const {
        for (int i = threadIdx.x; i < count; i += BLOCK) visit(kit::widen(row[i]));
    }
    template <typename T> __device__ T total(T own) const {
        return team_reduce(own, Add());
    }
};

extern "C" __global__ void normalise(Job job) {
    int columns = job.rows.columns;
    const Element* x = job.x + size_t(blockIdx.x) * columns;
    Element* y = job.y + size_t(blockIdx.x) * columns;
    Standardise standardise(measure(InMemory{x, columns}), job.epsilon);
    for (int i = threadIdx.x; i < columns; i += BLOCK) {
        float value = standardise(kit::widen(x[i])) * kit::widen(job.scale[i]);
        if (job.shift) value += kit::widen(job.shift[i]);
        y[i] = kit::narrow<Element>(value);
    }
}
// ANCHOR_END: kernel

extern "C" __global__ void add(Job job) {
    int columns = job.rows.columns;
    const Element* x = job.x + size_t(blockIdx.x) * columns;
    Element* residual = job.residual + size_t(blockIdx.x) * columns;
    for (int i = threadIdx.x; i < columns; i += BLOCK) {
        residual[i] = kit::narrow<Element>(kit::widen(residual[i]) + kit::widen(x[i]));
    }
}
