// One pass finds the maximum of each chunk of a row. The k largest elements lie in the
// k chunks with the largest maxima, so only those are read again.
// Launch: `survey` has, for each row, a block of 256 for every 16 KiB. Then `choose`
// has a block of 256 for each row, with k from 1 to the columns. Both `best_chunks` and
// `chosen` hold k keys for each row.
// Rungs: auto
#include "common/vector.cuh"
#include "top-k/select.cuh"

#ifndef LANES
#define LANES 32 // The lanes that load one chunk: a power of two, up to a warp.
#endif

using Pack = kit::Pack<Element>;

constexpr int CHUNK = LANES * Pack::LENGTH;
constexpr int SPAN = kit::WARP * Pack::LENGTH; // What a warp takes in one load.
constexpr int LOADS = 4;
constexpr int BLOCK_BYTES = THREADS * LOADS * kit::VECTOR_BYTES;
constexpr int MOST_SURVIVORS = 2048;

// ANCHOR: load_chunks
// A lane's maximum in each of its warp's spans, of which `left` elements exist. Like
// `ordered`, fmaxf prefers any number to a NaN.
__device__ inline void load_spans(float (&most)[LOADS], const Element* from,
                                  unsigned left) {
    Pack packs[LOADS];
    unsigned lane = kit::lane_id();
    if (left >= LOADS * SPAN && kit::is_aligned(from)) {
#pragma unroll
        for (int s = 0; s < LOADS; s++)
            packs[s] = kit::load_pack(from + s * SPAN + lane * Pack::LENGTH);
    } else {
#pragma unroll
        for (int s = 0; s < LOADS; s++) {
            unsigned first = s * SPAN + lane / LANES * CHUNK + lane % LANES;
            packs[s] = Pack::of([&](int i) {
                return kit::widen(from[min(first + i * LANES, left - 1)]);
            });
        }
    }
#pragma unroll
    for (int s = 0; s < LOADS; s++) {
        most[s] = packs[s][0];
#pragma unroll
        for (int i = 1; i < Pack::LENGTH; i++) most[s] = fmaxf(most[s], packs[s][i]);
    }
}
// ANCHOR_END: load_chunks

// ANCHOR: survey
extern "C" __global__ void survey(const Element* x, unsigned* maxima,
                                  unsigned columns) {
    constexpr unsigned EACH = BLOCK_BYTES / sizeof(Element);
    unsigned chunks = (columns + CHUNK - 1) / CHUNK;
    unsigned blocks = (columns + EACH - 1) / EACH;
    size_t row = blockIdx.x / blocks;
    unsigned first = blockIdx.x % blocks * EACH + kit::warp_id() * LOADS * SPAN;
    if (first >= columns) return;
    float most[LOADS];
    load_spans(most, x + row * columns + first, columns - first);
#pragma unroll
    for (int s = 0; s < LOADS; s++) {
#pragma unroll
        for (int distance = 1; distance < LANES; distance *= 2)
            most[s] = fmaxf(most[s], kit::shuffle_down(most[s], distance));
        unsigned chunk = (first + s * SPAN) / CHUNK + kit::lane_id() / LANES;
        if (kit::lane_id() % LANES == 0 && chunk < chunks)
            maxima[row * chunks + chunk] = ordered(most[s]);
    }
}
// ANCHOR_END: survey

// ANCHOR: choose
extern "C" __global__ void choose(const Element* x, Key* chosen, unsigned columns,
                                  unsigned k, const unsigned* maxima,
                                  Key* best_chunks) {
    __shared__ Key survivors[MOST_SURVIVORS];
    size_t row = blockIdx.x;
    unsigned chunks = (columns + CHUNK - 1) / CHUNK, kept = min(k, chunks);
    x += row * columns, maxima += row * chunks;
    chosen += row * k, best_chunks += row * k;

    auto chunk_keys = [=](unsigned i) { return key_of(maxima[i], i * CHUNK); };
    Key bar = select_largest(chunk_keys, chunks, kept, best_chunks);
    bar = bar >> 32 << 32; // At least k elements have this value, or a larger one.

    auto keys = [=](unsigned i) {
        unsigned at = position_of(best_chunks[i / CHUNK]) + i % CHUNK;
        Key key = key_at(x, min(at, columns - 1));
        return at < columns && key >= bar ? key : 0;
    };
    unsigned n = collect(keys, kept * CHUNK, bar, survivors, MOST_SURVIVORS);
    if (n <= MOST_SURVIVORS) {
        select_largest([&](unsigned i) { return survivors[i]; }, n, k, chosen);
    } else {
        select_largest(keys, kept * CHUNK, k, chosen);
    }
}
// ANCHOR_END: choose
