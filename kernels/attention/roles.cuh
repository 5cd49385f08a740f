// A block of two consumer warpgroups and a producer, which stays on its SM.
#pragma once
#include "attention/consumer.cuh"
#include "attention/producer.cuh"

using Shared = Hatch;
constexpr int BLOCK_THREADS = CONSUMERS + WARPGROUP;
// A consumer holds 64 sums, 64 scores, and 32 registers each of queries and weights.
constexpr int PRODUCER_REGISTERS = 40, CONSUMER_REGISTERS = 232;

template <bool GUESSES>
__device__ void take_roles(const Element* q, const TensorMap& k, const TensorMap& v,
                           Element* out, const Work& work) {
    auto& hatch = dynamic_shared<Shared>();
    if (threadIdx.x == CONSUMERS) prefetch(k), prefetch(v);
    hatch.init();
    if (threadIdx.x < CONSUMERS) {
        grow_registers<CONSUMER_REGISTERS>();
        consume<GUESSES>(hatch, out, work.problem.scale);
    } else {
        shrink_registers<PRODUCER_REGISTERS>();
        produce(hatch, q, k, v, work);
    }
}
