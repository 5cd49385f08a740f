//! Softmax in `f64`, and how far a kernel may be from it.

use anyhow::{Context, Result};
use float_kit::{Float, Team, check};

use crate::Variant;

/// Requires `got` to be what `variant` may make of `scores`, in which whatever is
/// masked is already minus infinity.
pub fn check_rows<T: Float>(
    got: &[T],
    scores: &[T],
    columns: usize,
    scale: f32,
    variant: Variant,
) -> Result<()> {
    let rows = got.chunks(columns.max(1)).zip(scores.chunks(columns.max(1)));
    rows.enumerate().try_for_each(|(row, (got, scores))| {
        check_row(got, scores, scale.into(), sum_roundings(columns, variant))
            .with_context(|| format!("in row {row}, of {columns} {}", T::NAME))
    })
}

/// An exponential is within five roundings, and a product and a sum follow it.
const MERGE: usize = 7;

/// The most roundings between a weight and the row's sum.
fn sum_roundings(columns: usize, variant: Variant) -> usize {
    let (threads, piece) = (Team::FOR_PIECE.threads(), Team::FOR_PIECE.capacity());
    match variant {
        Variant::ThreePasses => columns.div_ceil(threads) + 8,
        Variant::Online => MERGE * (columns.div_ceil(threads) + 8),
        // A thread's items, the team's tree, the merges, and the tree of the pieces.
        // A cluster's threads can add more items, but are held to the same bound.
        _ => 32 + 10 + MERGE * (columns.div_ceil(piece * threads) + 1) + 8,
    }
}

fn check_row<T: Float>(
    got: &[T],
    scores: &[T],
    scale: f64,
    in_sum: usize,
) -> Result<()> {
    let largest = scores.iter().map(|x| x.to_f64()).fold(f64::MIN, f64::max);
    let gaps = Vec::from_iter(scores.iter().map(|x| (largest - x.to_f64()) * scale));
    let sum = harness::check::exact_sum(gaps.iter().map(|gap| (-gap).exp()));
    let probability = |gap: f64| if sum == 0.0 { 0.0 } else { (-gap).exp() / sum };
    // An exponent is rounded four times, and its error is multiplied by its size. The
    // sum inherits the average of those errors.
    let in_weight = |gap: f64| 5.0 + 4.0 * gap.min(1e3);
    let inherited: f64 =
        gaps.iter().map(|&gap| probability(gap) * in_weight(gap)).sum();
    check::all_close(got, |i| {
        // A piece's own factor, the reciprocal, and the last product.
        let roundings = in_weight(gaps[i]) + inherited + (in_sum + MERGE + 3) as f64;
        let want = probability(gaps[i]);
        let flushed = if gaps[i].is_finite() { f32::MIN_POSITIVE.into() } else { 0.0 };
        (want, want * roundings * f32::ROUNDING + flushed)
    })
}
