// A row's mean and variance, safe from cancellation and from overflow.
#pragma once

#include "normalisation/job.cuh"

// Adds floats, or pairs of them, so that two sums can share one reduction's waits.
struct Add {
    __device__ float operator()(float a, float b) const {
        return a + b;
    }
    __device__ float2 operator()(float2 a, float2 b) const {
        return {a.x + b.x, a.y + b.y};
    }
};

// ANCHOR: moments
// The moments of x × unit. Their mean is guess + correction, or 0 unless CENTRED.
struct alignas(16) Moments {
    float unit, guess, correction, variance;
};

constexpr float MOST_SQUARES = 1e38f; // Past this, a sum of squares is not trusted.

// `values.each(f)` calls f with this thread's values, of `values.count` in all.
// `values.total(x)` adds up an x from each of the threads that have them.
template <typename Values> __device__ Moments moments_in(float unit, Values values) {
    float count = max(values.count, 1);
    float sum = 0.0f, deviations = 0.0f, squares = 0.0f;
    if (CENTRED) values.each([&](float x) { sum += x * unit; });
    float guess = CENTRED ? values.total(sum) / count : 0.0f;

    values.each([&](float x) {
        float deviation = x * unit - guess;
        deviations += deviation;
        squares = fmaf(deviation, deviation, squares);
    });
    float2 totals = CENTRED ? values.total(float2{deviations, squares})
                            : float2{0.0f, values.total(squares)};
    float correction = CENTRED ? totals.x / count : 0.0f;
    squares = totals.y;
    float variance = fmaxf(fmaf(-correction, correction, squares / count), 0.0f);
    return {unit, guess, correction, squares < MOST_SQUARES ? variance : nanf("")};
}
// ANCHOR_END: moments

// ANCHOR: measure
// This brings any float below 2^44, so that 2^31 squared deviations cannot overflow.
constexpr float SMALL_UNIT = 0x1p-84f;

// The variance is NaN only if a value is NaN or infinite.
template <typename Values> __device__ Moments measure(Values values) {
    Moments moments = moments_in(1.0f, values);
    bool has_failed = isnan(moments.variance);
    // Small teams share a warp and its shuffles, so they all try again or none does.
    if (__any_sync(kit::FULL_WARP, has_failed)) {
        moments = moments_in(has_failed ? SMALL_UNIT : 1.0f, values);
    }
    return moments;
}
// ANCHOR_END: measure

// ANCHOR: standardise
// Takes a value to its distance from the mean, in standard deviations.
struct Standardise {
    Moments moments;
    float factor;

    __device__ Standardise(Moments moments, float epsilon) : moments(moments) {
        // In the small unit epsilon underflows, and a constant row would divide by 0.
        float least = fmaxf(epsilon * moments.unit * moments.unit, 0x1p-126f);
        factor = rsqrtf(moments.variance + least);
    }

    __device__ float operator()(float x) const {
        if (!CENTRED) return x * moments.unit * factor;
        return (x * moments.unit - moments.guess - moments.correction) * factor;
    }
};
// ANCHOR_END: standardise
