//! A problem with its buffers on the GPU, for the demonstration and the benchmark.

use std::sync::Arc;

use anyhow::Result;
use attention::reference::Data;
use attention::{Attention, Float, Inputs, Problem, Variant};
use cuda_kit::upload;
use cudarc::driver::{CudaSlice, CudaStream};
use float_kit::data::repeated;
use harness::Run;
use harness::data::poisoned;
use rayon::prelude::*;

pub struct Trial<T: Float> {
    data: Data<T>,
    q: CudaSlice<T>,
    k: CudaSlice<T>,
    v: CudaSlice<T>,
    lengths: [Option<CudaSlice<u32>>; 2],
}

impl<T: Float> Trial<T> {
    pub fn new(stream: &Arc<CudaStream>, data: Data<T>) -> Result<Self> {
        let [of_queries, of_keys] = data.problem.lengths()?;
        let lengths = |lengths: &Option<Vec<u32>>| {
            lengths.as_ref().map(|lengths| upload(stream, lengths)).transpose()
        };
        Ok(Self {
            q: repeated(stream, &data.q, of_queries)?,
            k: repeated(stream, &data.k, of_keys)?,
            v: repeated(stream, &data.v, of_keys)?,
            lengths: [lengths(&data.query_lengths)?, lengths(&data.key_lengths)?],
            data,
        })
    }

    /// The bytes in a problem's four buffers.
    pub fn bytes(problem: &Problem) -> usize {
        let [of_queries, of_keys] = problem.lengths().unwrap_or([usize::MAX; 2]);
        of_queries.saturating_add(of_keys).saturating_mul(2 * size_of::<T>())
    }

    pub fn inputs(&self) -> Inputs<'_, T> {
        let inputs = Inputs::new(self.q.as_view(), self.k.as_view(), self.v.as_view());
        match &self.lengths {
            [Some(queries), Some(keys)] => inputs
                .with_query_lengths(queries.as_view())
                .with_key_lengths(keys.as_view()),
            _ => inputs,
        }
    }

    pub fn problem(&self) -> Problem {
        self.data.problem
    }

    pub fn keys(&self) -> &CudaSlice<T> {
        &self.k
    }

    pub fn output(&self) -> Result<CudaSlice<T>> {
        poisoned(self.q.stream(), self.q.len())
    }

    /// Makes a plan for each of `variants` that can run here, and checks it on up to
    /// `rows` rows. The checks are labelled with `prefix` and the variant's name.
    pub fn plans(
        &self,
        run: &mut Run,
        prefix: &str,
        variants: &[Variant],
        rows: usize,
    ) -> Result<Vec<(Variant, Attention<T>)>> {
        let (stream, problem) = (self.q.stream(), self.data.problem);
        let label = |variant| format!("{prefix}{}", harness::name(variant));
        let scores = [problem.batch, problem.heads, problem.queries, problem.keys];
        let scores_fit =
            run.fits([scores.into_iter().fold(4, usize::saturating_mul), 0])?;
        let mut runnable = Vec::new();
        for &variant in variants {
            let is_too_big = variant == Variant::Plain && !scores_fit;
            let too_big =
                is_too_big.then(|| "its scores do not fit in memory".to_owned());
            match variant.obstacle(stream.context())?.or(too_big) {
                Some(why) => run.say(format!("{:<28} skipped: {why}", label(variant))),
                None => runnable.push(variant),
            }
        }
        // Each takes up to a second to compile, so they are compiled side by side.
        let plan = |variant| Ok((variant, Attention::new(stream, problem, variant)?));
        let mut plans =
            runnable.into_par_iter().map(plan).collect::<Result<Vec<_>>>()?;
        for (variant, plan) in &mut plans {
            run.check(&label(*variant), self.check(plan, rows))?;
        }
        Ok(plans)
    }

    /// Checks every row, or else `most` that are spread from the first to the last.
    fn check(&self, plan: &mut Attention<T>, most: usize) -> Result<()> {
        let mut out = self.output()?;
        plan.launch(&self.inputs(), &mut out.as_view_mut())?;
        let size = self.data.problem.head_size;
        let rows = out.len() / size;
        let count = rows.min(most);
        let fetch = |i| {
            let row = i * (rows - 1) / (count - 1).max(1);
            Ok((
                row,
                out.stream().clone_dtoh(&out.slice(row * size..(row + 1) * size))?,
            ))
        };
        let sample = (0..count).map(fetch).collect::<Result<Vec<_>>>()?;
        let (data, rung) = (&self.data, plan.rung());
        sample.par_iter().try_for_each(|(row, got)| data.check_row(rung, *row, got))
    }
}
