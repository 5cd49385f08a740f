// A cluster of blocks holds one row in its shared memory, and the blocks swap summaries
// without going through global memory. The row is read once.
// Needs compute capability 9.0.
// Needs NVRTC 12.1.
// Launch: BLOCKS blocks of BLOCK threads for each row. `part` is whole packs, and
// BLOCKS of them cover a row. Dynamic shared memory holds `part` and 128 bytes more. A
// wide kernel needs every row to start on a multiple of 16 bytes.

#include "floats/cluster.cuh"
#include "floats/staged.cuh"
#include "softmax/job.cuh"
#include "softmax/summary.cuh"

// Whatever is masked becomes minus infinity.
__device__ void hide(Element* scores, int length, Visible visible) {
    if (visible.length == length && !visible.keep) return;
    for (int i = threadIdx.x; i < length; i += BLOCK) {
        scores[i] = kit::narrow<Element>(score(scores, visible, i));
    }
    __syncthreads(); // The passes deal the scores out differently.
}

template <bool WIDE>
__device__ Summary summarise(const Element* scores, int length, float rate) {
    float largest = kit::lowest<float>(), sum = 0.0f;
    each_staged<WIDE>(scores, length, [&](float x) { largest = fmaxf(largest, x); });
    largest = team_reduce(largest, kit::Max<float>());
    each_staged<WIDE>(scores, length,
                      [&](float x) { sum += weight(x, largest, rate); });
    return {largest, team_reduce(sum, kit::Sum<float>())};
}

__device__ void finish(Element* y, const Element* scores, int length, Summary row,
                       float rate) {
    float factor = normaliser(row.sum);
    auto probability = [&](float x) { return weight(x, row.largest, rate) * factor; };
    auto pack = [&](int i) {
        Pack x = kit::load_pack(scores + i);
        Access<true>::store(y + i, Pack::of([&](int j) { return probability(x[j]); }));
    };
    deal(y, scores, length, pack, [&](int i) {
        y[i] = kit::narrow<Element>(probability(kit::widen(scores[i])));
    });
}

// ANCHOR: kernel
template <bool WIDE> __device__ void softmax_in_cluster(const Job& job, int part) {
    Stretch own = own_part(job.rows, part);
    Visible visible = visible_in(job, own);
    Element* scores = start_staging(job.x + own.start, visible.length);
    Cluster cluster;
    finish_staging();
    hide(scores, own.length, visible);

    Summary summary = summarise<WIDE>(scores, own.length, job.rate);
    Summary row = cluster.reduce(summary, Merge{job.rate});
    finish(job.y + own.start, scores, own.length, row, job.rate);
}

extern "C" __global__ void HOLDS_A_ROW softmax_wide(Job job, int part) {
    softmax_in_cluster<true>(job, part);
}
// ANCHOR_END: kernel
extern "C" __global__ void HOLDS_A_ROW softmax_narrow(Job job, int part) {
    softmax_in_cluster<false>(job, part);
}
