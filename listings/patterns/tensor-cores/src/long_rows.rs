//! A matrix with long rows, times one vector.

use anyhow::Result;
use cudarc::driver::PushKernelArg;
use kernels::tensor_cores::LONG_ROWS;
use kernels::tensor_cores::long_rows::{AT_ONCE, CHUNK, THREADS};
use matmul::Shape;
use matmul::engine::{Operand, Problem, Recipe, Workshop};

/// A problem, recast for `long_rows.cu`.
pub(crate) struct LongRows {
    matrix: Operand,
    vector: u64,
    sums: u64,
    stride: i32,
}

pub(crate) fn recipe() -> Recipe {
    Recipe {
        source: LONG_ROWS,
        entry: "multiply",
        threads: THREADS,
        ..Recipe::default()
    }
}

impl LongRows {
    /// Recasts `problem`, if C is one row or column and both operands lie along k in whole
    /// chunks.
    pub fn new(problem: &Problem) -> Option<Self> {
        let Problem { shape: Shape { m, n, k }, a, b, c, transposed, .. } = *problem;
        let (matrix, vector, stride) = match (m, n, transposed) {
            (_, 1, [false, _]) => (a, b, c.pitch),
            (1, _, [_, true]) => (b, a, 1),
            _ => return None,
        };
        let is_packed = vector.rows == 1 || vector.pitch == 1;
        let in_chunks = matrix.comes_in(CHUNK, 2) && vector.data.is_multiple_of(16);
        let recast = Self { matrix, vector: vector.data, sums: c.data, stride };
        (k > 0 && is_packed && in_chunks).then_some(recast)
    }

    /// Whether a row has work for every thread of a block, and there are rows for `sms`
    /// SMs.
    pub fn fills(&self, sms: usize) -> bool {
        let Operand { rows, columns, .. } = self.matrix;
        columns as usize >= AT_ONCE * THREADS * CHUNK && rows as usize >= sms
    }

    /// Queues the product.
    ///
    /// # Safety
    ///
    /// The problem's matrices must be alive, and of `bf16`.
    pub unsafe fn launch(&self, workshop: &Workshop) -> Result<()> {
        let kernel = workshop.kernel(&recipe())?;
        let mut launch = workshop.stream().launch_builder(&kernel.function);
        launch.arg(&self.matrix).arg(&self.vector).arg(&self.sums).arg(&self.stride);
        // SAFETY: the arguments match the kernel's, and are aligned as it needs.
        unsafe { launch.launch(kernel.config(self.matrix.rows as usize)?) }?;
        Ok(())
    }
}
