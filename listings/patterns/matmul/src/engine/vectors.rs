//! A product seen as a matrix times vectors, which are the rows of A or the columns of B.

use anyhow::Result;
use cudarc::driver::{DeviceRepr, PushKernelArg};

use super::problem::{Operand, Output, Problem};
use super::tiling::Tiling;
use super::workshop::{Recipe, Workshop};
use crate::shape::Shape;

/// The `Vectors` of `kernels/matmul/vectors.cuh`.
#[repr(C)]
pub(super) struct Vectors {
    data: u64,
    count: i32,
    pitch: i32,
    stride: i32,
}

// SAFETY: it holds only numbers, laid out as in C.
unsafe impl DeviceRepr for Vectors {}

impl Vectors {
    /// Whether each has no gaps, and starts on a multiple of `width` elements.
    pub fn start_on(&self, width: usize, element_bytes: usize) -> bool {
        self.stride == 1
            && self.data.is_multiple_of((width * element_bytes) as u64)
            && (self.count == 1 || (self.pitch as usize).is_multiple_of(width))
    }
}

/// A problem whose `m` counts the vectors, and whose `n` the outputs for each.
pub(super) struct Recast {
    pub shape: Shape,
    pub vectors: Vectors,
    pub matrix: Operand,
    /// Whether the matrix's stored rows run along k.
    pub along_k: bool,
    pub element_bytes: usize,
    c: Output,
}

impl Recast {
    pub fn new(problem: &Problem) -> Self {
        // ANCHOR: recast
        let Problem { shape: Shape { m, n, k }, a, b, element_bytes, .. } = *problem;
        let [a_along_k, b_along_k] = [!problem.transposed[0], problem.transposed[1]];
        // The shorter side of C counts the vectors. If they are B's, we work out Cᵀ.
        let ((few, few_along_k), (matrix, along_k), c) = match m < n {
            true => ((a, a_along_k), (b, b_along_k), problem.output()),
            false => ((b, b_along_k), (a, a_along_k), problem.output().transposed()),
        };
        let shape = Shape { m: m.min(n), n: m.max(n), k };
        let (pitch, stride) = if few_along_k { (few.pitch, 1) } else { (1, few.pitch) };
        let vectors = Vectors { data: few.data, count: shape.m as i32, pitch, stride };
        // ANCHOR_END: recast
        Self { shape, vectors, matrix, along_k, element_bytes, c }
    }

    /// Whether the matrix is too large to stay in Hopper's L2.
    pub fn is_large(&self) -> bool {
        self.shape.n * self.shape.k >= (32 << 20) / self.element_bytes
    }
}

/// A recast problem, with its kernel and its launch.
pub struct Product {
    /// How to compile the kernel.
    pub recipe: Recipe,
    /// Its jobs.
    pub tiling: Tiling,
    grid: [usize; 3],
    recast: Recast,
}

impl Product {
    /// `grid` must have a block for each job, as the recipe's kernel numbers them.
    pub(super) fn of(
        recast: Recast,
        recipe: Recipe,
        tiling: Tiling,
        grid: [usize; 3],
    ) -> Self {
        Self { recipe, tiling, grid, recast }
    }

    /// Queues the product.
    ///
    /// # Safety
    ///
    /// The problem's matrices must be alive, and have the workshop's element type. The
    /// recipe and the tiling must be as they were made.
    pub unsafe fn launch(&self, workshop: &Workshop) -> Result<()> {
        let (Recast { vectors, matrix, c, .. }, [x, y, z]) = (&self.recast, self.grid);
        let kernel = workshop.kernel(&self.recipe)?;
        let mut config = kernel.config(x)?;
        (config.grid_dim.1, config.grid_dim.2) = (y.try_into()?, z.try_into()?);
        let multiply = |tiling: &Tiling| {
            let mut launch = workshop.stream().launch_builder(&kernel.function);
            launch.arg(vectors).arg(matrix).arg(c).arg(tiling);
            // SAFETY: the arguments match the kernel's, which guards every edge.
            unsafe { launch.launch(config) }?;
            Ok(())
        };
        // SAFETY: the caller vouches for C, and each job has a block.
        unsafe { workshop.run(self.tiling, c, &multiply) }
    }
}
