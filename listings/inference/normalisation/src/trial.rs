//! Checking and timing the rungs on one norm of one shape.

use std::sync::Arc;

use anyhow::Result;
use cudarc::driver::{CudaSlice, CudaStream};
use float_kit::{Float, check, data};
use harness::{Case, Role, Run, Torch};
use normalisation::reference::{Reference, added};
use normalisation::{Kind, Norm, Variant, Weights};

const EPSILON: f32 = 1e-5;

pub struct Trial {
    pub kind: Kind,
    pub has_residual: bool,
    pub shape: [usize; 2],
    pub is_sweep: bool,
}

/// Room for the largest trial.
pub struct Buffers<T> {
    x: CudaSlice<T>,
    residual: CudaSlice<T>,
    y: CudaSlice<T>,
}

impl<T: Float> Buffers<T> {
    pub fn new(stream: &Arc<CudaStream>, n: usize) -> Result<Self> {
        let random = |seed| {
            data::repeated(stream, &data::random(seed, n.min(1_000_003), 2.0), n)
        };
        Ok(Self { x: random(1)?, residual: random(2)?, y: cuda_kit::zeros(stream, n)? })
    }
}

impl Trial {
    pub fn plan<T: Float>(
        &self,
        stream: &Arc<CudaStream>,
        variant: Variant,
    ) -> Result<Norm<T>> {
        Norm::new(stream, variant, self.kind, self.shape, EPSILON)
    }

    /// It is a benchmark if it is given `torch`.
    pub fn run<T: Float>(
        &self,
        run: &mut Run,
        plans: &mut [(Variant, Norm<T>)],
        buffers: &mut Buffers<T>,
        torch: Option<&mut Torch>,
    ) -> Result<()> {
        let (stream, [rows, columns]) = (run.open()?, self.shape);
        let n = rows * columns;
        let [scales, shifts] = [3, 4].map(|seed| data::random::<T>(seed, columns, 1.0));
        let scale = cuda_kit::upload(&stream, &scales)?;
        let shift = cuda_kit::upload(&stream, &shifts)?;
        let (kind, is_layer) = (self.kind, self.kind == Kind::Layer);
        let (scale, shift) = (scale.as_view(), shift.as_view());
        let weights = Weights { scale: &scale, shift: is_layer.then_some(&shift) };
        let shift = is_layer.then_some(&shifts[..]);
        let reference = Reference { kind, epsilon: EPSILON, scale: &scales, shift };
        let checked = check::rows_to_check(rows.min(n), torch.is_some());
        let fetch = |buffer: &CudaSlice<T>| -> Result<Vec<T>> {
            let row = |row| {
                stream.clone_dtoh(&buffer.slice(row * columns..(row + 1) * columns))
            };
            Ok(checked
                .iter()
                .copied()
                .map(row)
                .collect::<Result<Vec<_>, _>>()?
                .concat())
        };

        run.say(format!("{} of {rows} rows of {columns} {}", self.name(), T::NAME));
        for (variant, plan) in plans.iter_mut() {
            let mut x = fetch(&buffers.x)?;
            if self.has_residual {
                x = added(&x, &fetch(&buffers.residual)?);
            }
            harness::data::poison(&mut buffers.y)?;
            self.launch(plan, weights, buffers)?;
            let mut verdict = reference.check(&fetch(&buffers.y)?, &x, *variant);
            if self.has_residual {
                verdict = verdict.and(check::identical(&fetch(&buffers.residual)?, &x));
            }
            run.check(&harness::name(variant), verdict)?;
        }

        if let Some(torch) = torch {
            let case = self.case::<T>(if self.has_residual { 4 } else { 2 });
            for (variant, plan) in plans {
                let work = || self.launch(plan, weights, buffers);
                run.time(&case, &harness::name(variant), work)?;
            }
            let (x, mut y) = (buffers.x.slice(..n), buffers.y.slice_mut(..n));
            let copy = || Ok(stream.memcpy_dtod(&x, &mut y)?);
            run.time_as(Role::Reference, &self.case::<T>(2), "copy", copy)?;
            torch.time(
                run,
                &case,
                "norm",
                &[
                    ("rows", &rows),
                    ("columns", &columns),
                    ("type", &T::NAME),
                    ("is_layer", &is_layer),
                    ("has_residual", &self.has_residual),
                ],
            )?;
        }
        Ok(())
    }

    fn launch<T: Float>(
        &self,
        plan: &mut Norm<T>,
        weights: Weights<T>,
        Buffers { x, residual, y }: &mut Buffers<T>,
    ) -> Result<()> {
        let n = self.shape[0] * self.shape[1];
        let (x, y) = (&x.slice(..n), &mut y.slice_mut(..n));
        if self.has_residual {
            plan.launch_with_residual(x, &mut residual.slice_mut(..n), weights, y)
        } else {
            plan.launch(x, weights, y)
        }
    }

    fn name(&self) -> String {
        let norm = if self.kind == Kind::Rms { "RMS norm" } else { "layer norm" };
        format!("{norm}{}", if self.has_residual { " with a residual" } else { "" })
    }

    /// The experiment, credited with reading or writing `matrices` matrices.
    fn case<T: Float>(&self, matrices: usize) -> Case {
        let [rows, columns] = self.shape;
        let sweep = if self.is_sweep { " by row" } else { "" };
        let name = format!("{}{sweep}, {}", self.name(), T::NAME);
        let case = Case::bytes(&name, matrices * rows * columns * size_of::<T>());
        if self.is_sweep { case.at(columns) } else { case }
    }
}
