//! One input, and the checks and timings that are made on it.

use anyhow::Result;
use cudarc::driver::CudaSlice;
use float_kit::{Float, data};
use harness::data::poisoned;
use harness::{Case, Role, Run, Torch};
use top_k::{Sampler, Sampling, TopK, Variant, reference};

/// The rows repeat after this many, so that the CPU can check them all.
pub const PERIOD: usize = 7;

pub struct Problem<T> {
    shape: [usize; 2],
    block: Vec<T>,
    x: CudaSlice<T>,
}

impl<T: Float> Problem<T> {
    pub fn new(run: &mut Run, shape @ [rows, columns]: [usize; 2]) -> Result<Self> {
        // A sum of four even draws is bell-shaped, as logits are.
        let block = harness::data::random(1, rows.min(PERIOD) * columns, |rng| {
            T::from_f32((0..4).map(|_| 6.0 * rng.f32() - 3.0).sum())
        });
        Ok(Self {
            shape,
            x: data::repeated(&run.open()?, &block, rows * columns)?,
            block,
        })
    }

    /// The least that a selection can move: each element read once.
    pub fn case(&self, name: &str) -> Case {
        Case::bytes(name, self.x.num_bytes())
    }

    /// Checks a selection from the first rows, and times it if there is a case.
    pub fn select(
        &self,
        run: &mut Run,
        variant: Variant,
        shape @ [rows, columns]: [usize; 2],
        k: usize,
        case: Option<&Case>,
    ) -> Result<()> {
        let (stream, name) = (run.open()?, harness::name(variant));
        let mut plan = TopK::new(&stream, variant, shape, k)?;
        let (mut values, mut positions) =
            (poisoned(&stream, rows * k)?, poisoned(&stream, rows * k)?);
        let x = self.x.slice(..rows * columns);
        let mut launch =
            || plan.launch(&x, &mut values.as_view_mut(), &mut positions.as_view_mut());
        match case {
            Some(case) => run.time(case, &name, launch)?,
            None => launch()?,
        }
        let (values, positions) =
            (stream.clone_dtoh(&values)?, stream.clone_dtoh(&positions)?);
        let block = &self.block[..rows.min(PERIOD) * columns];
        match reference::check((&values, &positions), block, columns, k) {
            Ok(()) if case.is_some() => Ok(()),
            verdict => run.check(&name, verdict),
        }
    }

    /// Times `torch.topk` on the same shape.
    pub fn time_peer(
        run: &mut Run,
        torch: &mut Torch,
        case: &Case,
        [rows, columns]: [usize; 2],
        k: usize,
    ) -> Result<()> {
        torch.time(
            run,
            case,
            "largest",
            &[("rows", &rows), ("columns", &columns), ("k", &k), ("type", &T::NAME)],
        )
    }

    /// Copies half of the input, which moves as many bytes.
    pub fn time_copy(&self, run: &mut Run, name: &str) -> Result<()> {
        let (stream, from) = (run.open()?, self.x.slice(..self.x.len() / 2));
        let mut to = cuda_kit::zeros::<T>(&stream, from.len())?;
        let copy = || Ok(stream.memcpy_dtod(&from, &mut to)?);
        run.time_as(Role::Reference, &self.case(name), "copy", copy)
    }

    /// Other values of k, fewer rows, and each kind of draw from one row.
    pub fn sweeps(&self, run: &mut Run, torch: &mut Torch) -> Result<()> {
        let (stream, [rows, columns]) = (run.open()?, self.shape);
        let mut compare = |case: Case, shape, k| {
            for variant in [Variant::Radix, Variant::Maxima, Variant::Auto] {
                self.select(run, variant, shape, k, Some(&case))?;
            }
            Self::time_peer(run, torch, &case, shape, k)
        };
        for k in [1, 8, 64, 512, 4096, 16_384].into_iter().filter(|&k| k <= columns) {
            compare(self.case("by k").at(k), self.shape, k)?;
        }
        for few in [1, 8, 64].into_iter().filter(|&few| few <= rows) {
            let case = Case::bytes("by rows", few * columns * size_of::<T>());
            compare(case.at(few), [few, columns], columns.min(50))?;
        }
        let plain = Sampling::default();
        for (name, sampling) in [
            ("greedy", Sampling { temperature: 0.0, ..plain }),
            ("top-k and top-p", Sampling { top_k: Some(50), top_p: 0.9, ..plain }),
            ("temperature alone", plain),
            ("top-p alone", Sampling { top_p: 0.9, ..plain }),
        ] {
            let mut sampler = Sampler::new(&stream, [1, columns], sampling)?;
            let mut token = poisoned(&stream, 1)?;
            run.time(&Case::rate("a draw", 1e-3, "thousand/s"), name, || {
                sampler.launch(&self.x.slice(..columns), &mut token.as_view_mut())
            })?;
            let chances = reference::probabilities(&self.block[..columns], sampling);
            if let Err(error) =
                reference::check_draws(&stream.clone_dtoh(&token)?, &chances)
            {
                run.check(name, Err(error))?;
            }
        }
        Ok(())
    }
}
