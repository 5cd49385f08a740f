// A cluster of blocks holds one row in its shared memory, and takes each sum together.
// The row is read once.
// Needs compute capability 9.0.
// Needs NVRTC 12.1.
// Launch: BLOCKS blocks of BLOCK threads for each row. `part` is whole packs, and
// BLOCKS of them cover a row. Dynamic shared memory holds `part` and 128 bytes more. A
// wide kernel needs the rows and the weights to start on multiples of 16 bytes.

#include "floats/cluster.cuh"
#include "floats/staged.cuh"
#include "normalisation/moments.cuh"

// ANCHOR: values
template <bool WIDE> struct InCluster {
    Cluster& cluster;
    const Element* staged;
    int length; // Of this block's part.
    int count;  // Of the whole row.

    template <typename Visit> __device__ void each(Visit visit) const {
        each_staged<WIDE>(staged, length, visit);
    }
    template <typename T> __device__ T total(T own) const {
        return cluster.reduce(team_reduce(own, Add()), Add());
    }
};
// ANCHOR_END: values

__device__ void add_residual(Element* staged, Element* residual, int length) {
    auto pack = [&](int i) {
        Pack old = kit::load_pack(residual + i), x = kit::load_pack(staged + i);
        Pack sum = Pack::of([&](int j) { return old[j] + x[j]; });
        Access<true>::store(residual + i, sum);
        kit::store_pack(staged + i, sum);
    };
    deal(residual, staged, length, pack, [&](int i) {
        float sum = kit::widen(residual[i]) + kit::widen(staged[i]);
        residual[i] = staged[i] = kit::narrow<Element>(sum);
    });
    __syncthreads(); // The passes deal the values out differently.
}

// Where a row is skewed and its weights are not, they are gathered singly.
template <bool WIDE> __device__ Pack weights_at(const Element* from) {
    if (!WIDE) return Pack::of([&](int j) { return kit::widen(from[j]); });
    // A read-only load may be moved ahead of the stores of earlier packs.
    uint4 words = __ldg(reinterpret_cast<const uint4*>(from));
    return {words.x, words.y, words.z, words.w};
}

template <bool WIDE, bool SHIFTS>
__device__ void finish(const Job& job, const Element* staged, Stretch own,
                       Moments moments) {
    Standardise standardise(moments, job.epsilon);
    Element* y = job.y + own.start;
    const Element* scales = job.scale + own.column;
    const Element* shifts = job.shift + (SHIFTS ? own.column : 0);
    auto pack = [&](int i) {
        Pack x = kit::load_pack(staged + i), scale = weights_at<WIDE>(scales + i);
        Pack shift = SHIFTS ? weights_at<WIDE>(shifts + i) : Pack{};
        auto result = [&](int j) {
            return fmaf(standardise(x[j]), scale[j], shift[j]);
        };
        Access<true>::store(y + i, Pack::of(result));
    };
    deal(y, staged, own.length, pack, [&](int i) {
        float x = kit::widen(staged[i]), shift = SHIFTS ? kit::widen(shifts[i]) : 0.0f;
        y[i] = kit::narrow<Element>(fmaf(standardise(x), kit::widen(scales[i]), shift));
    });
}

template <bool WIDE> __device__ void normalise_in_cluster(const Job& job, int part) {
    Stretch own = own_part(job.rows, part);
    Element* staged = start_staging(job.x + own.start, own.length);
    Cluster cluster;
    finish_staging();
    if (job.residual) add_residual(staged, job.residual + own.start, own.length);

    Moments moments =
        measure(InCluster<WIDE>{cluster, staged, own.length, job.rows.columns});
    if (job.shift) {
        finish<WIDE, true>(job, staged, own, moments);
    } else {
        finish<WIDE, false>(job, staged, own, moments);
    }
}

extern "C" __global__ void HOLDS_A_ROW normalise_wide(Job job, int part) {
    normalise_in_cluster<true>(job, part);
}
extern "C" __global__ void HOLDS_A_ROW normalise_narrow(Job job, int part) {
    normalise_in_cluster<false>(job, part);
}
