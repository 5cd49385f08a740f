//! Attention on the CPU in `f64`, and how far from it a kernel's result may be.

use anyhow::{Context, Result};
use float_kit::{Float, check};
use rayon::prelude::*;

use crate::problem::{Layout, Problem};
use crate::variant::Variant;

/// A problem and its inputs, on the host. A buffer that is shorter than the problem needs
/// stands for itself repeated.
#[allow(missing_docs)]
pub struct Data<T, C = T> {
    pub problem: Problem,
    pub q: Vec<T>,
    pub k: Vec<C>,
    pub v: Vec<C>,
    pub query_lengths: Option<Vec<u32>>,
    pub key_lengths: Option<Vec<u32>>,
}

impl<T: Float, C: Float> Data<T, C> {
    /// Seeded inputs, each of at most `most` elements. The scores have a standard deviation
    /// of 2, so that the weights differ widely and yet many keys count.
    pub fn random(problem: Problem, most: usize) -> Result<Self> {
        let [of_queries, of_keys] = problem.lengths()?.map(|len| len.min(most));
        Ok(Self {
            problem,
            q: float_kit::data::random(1, of_queries, 3.0),
            k: float_kit::data::random(2, of_keys, 2.0),
            v: float_kit::data::random(3, of_keys, 1.0),
            query_lengths: None,
            key_lengths: None,
        })
    }

    /// Gives the sequences these lengths, and fills every token past them with NaN.
    #[must_use]
    pub fn ragged(mut self, queries: &[u32], keys: &[u32]) -> Self {
        self.query_lengths = Some(queries.to_vec());
        self.key_lengths = Some(keys.to_vec());
        let Problem { heads, kv_heads, head_size, .. } = self.problem;
        for row in 0..self.q.len() / head_size {
            let [sequence, token, _] = self.unravel(row, self.problem.queries, heads);
            if token >= queries[sequence] as usize {
                self.q[row * head_size..][..head_size].fill(T::from_f32(f32::NAN));
            }
        }
        for row in 0..self.k.len() / head_size {
            let [sequence, token, _] = self.unravel(row, self.problem.keys, kv_heads);
            if token >= keys[sequence] as usize {
                for buffer in [&mut self.k, &mut self.v] {
                    buffer[row * head_size..][..head_size].fill(C::from_f32(f32::NAN));
                }
            }
        }
        self
    }

    /// Requires `got` to be the whole output of `rung`.
    pub fn check(&self, rung: Variant, got: &[T]) -> Result<()> {
        let rows = got.par_chunks(self.problem.head_size).enumerate();
        rows.try_for_each(|(row, got)| self.check_row(rung, row, got))
    }

    /// Requires `got` to be one head's output for one query, the `row`th in memory.
    pub fn check_row(&self, rung: Variant, row: usize, got: &[T]) -> Result<()> {
        let at = self.unravel(row, self.problem.queries, self.problem.heads);
        let want = self.attend(rung, row, at);
        check::all_close(got, |i| want[i])
            .with_context(|| format!("in sequence, query and head {at:?}"))
    }

    /// Each element of a row, with the most that the arithmetic can miss it by.
    fn attend(&self, rung: Variant, row: usize, at: [usize; 3]) -> Vec<(f64, f64)> {
        let Problem { head_size, heads, kv_heads, keys, .. } = self.problem;
        let [sequence, query, head] = at;
        let kv_head = head / (heads / kv_heads);
        let row_of_key = |key| match self.problem.layout {
            Layout::TokensFirst => (sequence * keys + key) * kv_heads + kv_head,
            Layout::HeadsFirst => (sequence * kv_heads + kv_head) * keys + key,
        };
        let scale = self.problem.scale.map_or((head_size as f64).powf(-0.5), f64::from);
        let q = Vec::from_iter(self.row_of(&self.q, row));

        // Each score, and the sum of the sizes of its terms.
        let scores = Vec::from_iter((0..self.seen_by(sequence, query)).map(|key| {
            let terms =
                self.row_of(&self.k, row_of_key(key)).zip(&q).map(|(k, q)| k * q);
            terms.fold((0.0, 0.0), |(sum, size), term: f64| {
                (sum + scale * term, size + scale * term.abs())
            })
        }));
        let top = scores.iter().map(|it| it.0).fold(f64::MIN, f64::max);
        let total: f64 = scores.iter().map(|it| (it.0 - top).exp()).sum();

        // Tensor cores may cut a sum short where others round it, so a step of f32 counts
        // as a whole unit in the last place. They also round each weight to T.
        let (unit, count) = (2.0 * f32::ROUNDING, scores.len() as f64);
        let (rounding, underflow) = match rung {
            Variant::Plain | Variant::Tiled | Variant::SplitCache => (0.0, 0.0),
            _ => (T::ROUNDING, T::SMALLEST),
        };
        // A weight has the error of its score, and of taking away the top, scaling and
        // raising 2 to the power. The total has the weighted mean of those errors.
        let slip = |&(score, size): &(f64, f64)| {
            unit * (head_size as f64 * size + 4.0 * (top - score + 6.0))
        };
        let weight = |it: &(f64, f64)| (it.0 - top).exp() / total;
        let of_total: f64 = scores.iter().map(|it| weight(it) * slip(it)).sum();
        // Both sums have an addition for each key, and far fewer rescalings.
        let of_sums = unit * (2.0 * count + 16.0);

        let mut want = vec![(0.0, 0.0); head_size];
        for (key, score) in scores.iter().enumerate() {
            let relative = slip(score) + of_total + of_sums + rounding;
            let (weight, values) =
                (weight(score), self.row_of(&self.v, row_of_key(key)));
            let error = weight * relative + underflow + f64::from(f32::MIN_POSITIVE);
            for (want, value) in want.iter_mut().zip(values) {
                *want = (want.0 + weight * value, want.1 + error * value.abs());
            }
        }
        want
    }

    /// The number of keys that a query attends to.
    fn seen_by(&self, sequence: usize, query: usize) -> usize {
        let length = |lengths: &Option<Vec<u32>>, room: usize| {
            lengths
                .as_ref()
                .map_or(room, |lengths| room.min(lengths[sequence] as usize))
        };
        let queries = length(&self.query_lengths, self.problem.queries);
        let keys = length(&self.key_lengths, self.problem.keys);
        match self.problem.causal {
            _ if query >= queries => 0,
            true => (keys + query + 1).saturating_sub(queries),
            false => keys,
        }
    }

    /// The sequence, token and head of a buffer's `row`.
    fn unravel(&self, row: usize, tokens: usize, heads: usize) -> [usize; 3] {
        let sequence = row / (tokens * heads);
        match self.problem.layout {
            Layout::TokensFirst => [sequence, row / heads % tokens, row % heads],
            Layout::HeadsFirst => [sequence, row % tokens, row / tokens % heads],
        }
    }

    fn row_of<F: Float>(&self, buffer: &[F], row: usize) -> impl Iterator<Item = f64> {
        let size = self.problem.head_size;
        let from = buffer[row * size % buffer.len()..].iter();
        from.chain(buffer.iter().cycle()).take(size).map(|value| value.to_f64())
    }
}
