//! Products that only multiply, so that a sum or a gate is one more launch.

use std::sync::Arc;

use anyhow::Result;
use cuda_kit::launch::{ensure_capacity, ensure_length, grid};
use cudarc::driver::{CudaFunction, CudaSlice, CudaStream, PushKernelArg};
use float_maths::Gate;
use quantised_product::Ending;

use crate::fused::Kept;
use crate::matrix::{self, Matrix};
use crate::source::Source;

const THREADS: usize = 256;

pub struct Separate {
    stream: Arc<CudaStream>,
    multiply: CudaFunction,
    add: CudaFunction,
    gate: Gate<f32>,
    /// A product that is waiting for its ending.
    product: CudaSlice<f32>,
}

impl Separate {
    pub fn new(stream: &Arc<CudaStream>, source: Source) -> Result<Self> {
        let (config, kernel) = (source.config(), kernels::language_model::SEPARATE);
        let module = matrix::compile(stream, source.format(), kernel)?;
        Ok(Self {
            stream: stream.clone(),
            multiply: module.load_function("multiply")?,
            add: module.load_function("add")?,
            gate: Gate::new(stream, Default::default())?,
            product: cuda_kit::zeros(stream, config.width.max(2 * config.inner))?,
        })
    }

    /// Queues `matrix` times `x`. `ending` says how the result reaches `y`.
    pub fn apply(
        &mut self,
        matrix: &Arc<Matrix>,
        x: &CudaSlice<f32>,
        y: &mut CudaSlice<f32>,
        ending: Ending,
    ) -> Result<()> {
        let ([rows, columns], argument) = (matrix.sides, matrix.argument());
        let to = if ending == Ending::Store { &mut *y } else { &mut self.product };
        ensure_length("x", x.len(), columns)?;
        ensure_capacity(rows, to.len())?;
        let mut multiply = self.stream.launch_builder(&self.multiply);
        // SAFETY: the arguments match the kernel's, and the lengths have been checked.
        unsafe { multiply.arg(&argument).arg(x).arg(to).launch(matrix.grid()?) }?;

        match ending {
            Ending::Store => {}
            Ending::Add => {
                ensure_length("y", y.len(), rows)?;
                let (n, config) = (rows as u32, grid(rows.div_ceil(THREADS), THREADS)?);
                let mut add = self.stream.launch_builder(&self.add);
                // SAFETY: the arguments match the kernel's, and both buffers hold n.
                unsafe { add.arg(&self.product).arg(y).arg(&n).launch(config) }?;
            }
            Ending::Gated => {
                let gate = self.product.slice(..rows / 2);
                let up = self.product.slice(rows / 2..rows);
                self.gate.launch(&gate, &up, &mut y.as_view_mut())?;
            }
        }
        Ok(())
    }
}
