//! The norms in `f64`, and how far a kernel may be from them.

use anyhow::{Context, Result};
use float_kit::{Float, Team, check};
use harness::check::exact_sum;

use crate::{Kind, Variant};

/// Everything about a norm but its input, on the host.
#[derive(Clone, Copy)]
pub struct Reference<'a, T> {
    /// Which norm.
    pub kind: Kind,
    /// What is added to the variance.
    pub epsilon: f32,
    /// One row's scale.
    pub scale: &'a [T],
    /// Its shift, if it has one.
    pub shift: Option<&'a [T]>,
}

/// The elements of `a + b`, each rounded once.
pub fn added<T: Float>(a: &[T], b: &[T]) -> Vec<T> {
    a.iter().zip(b).map(|(a, b)| T::from_f32(a.to_f32() + b.to_f32())).collect()
}

impl<T: Float> Reference<'_, T> {
    /// Requires `got` to be what `variant` may make of the rows of `x`.
    pub fn check(&self, got: &[T], x: &[T], variant: Variant) -> Result<()> {
        let columns = self.scale.len().max(1);
        // The most roundings in a sum: a thread's items, the team's tree, and a few
        // more to make each term and to divide. A cluster's threads can add more items,
        // but are held to the same bound.
        let looped = columns.div_ceil(Team::FOR_PIECE.threads());
        let depth = if variant == Variant::Passes { looped } else { 32 } + 10 + 4;
        let rows = got.chunks(columns).zip(x.chunks(columns));
        rows.enumerate().try_for_each(|(row, (got, x))| {
            self.check_row(got, x, depth as f64 * f32::ROUNDING).with_context(|| {
                format!("in row {row}, of {columns} {}, for {:?}", T::NAME, self.kind)
            })
        })
    }

    fn check_row(&self, got: &[T], x: &[T], in_sum: f64) -> Result<()> {
        let average = |term: &dyn Fn(f64) -> f64| {
            exact_sum(x.iter().map(|x| term(x.to_f64()))) / x.len() as f64
        };
        let is_centred = self.kind == Kind::Layer;
        let mean = if is_centred { average(&|x| x) } else { 0.0 };
        let variance = average(&|x| (x - mean).powi(2));
        if !variance.is_finite() {
            return check::all_close(got, |_| (f64::NAN, 0.0));
        }
        let spread = (variance + f64::from(self.epsilon)).sqrt();
        // The deviations are measured from a guess that is this far out. So the mean's
        // size reaches the result only through two sums' errors, multiplied together.
        let guess = if is_centred { in_sum * average(&f64::abs) / spread } else { 0.0 };
        let in_mean = if is_centred { in_sum * (1.0 + guess) } else { 0.0 };
        let in_factor = 1.5 * in_sum * (1.0 + guess * guess) + 10.0 * f32::ROUNDING;
        check::all_close(got, |i| {
            let (z, scale) = ((x[i].to_f64() - mean) / spread, self.scale[i].to_f64());
            let want = z * scale + self.shift.map_or(0.0, |shift| shift[i].to_f64());
            let error = (in_mean + z.abs() * in_factor) * scale.abs();
            (want, error + want.abs() * f32::ROUNDING + f32::SMALLEST)
        })
    }
}
