//! The safe calls.

use std::sync::Arc;

use anyhow::{Result, bail};
use cudarc::driver::{CudaStream, CudaView, CudaViewMut};
use half::bf16;
use kernels::tensor_cores::SPLIT_K;
use matmul::engine::{self, Memo, Problem, Scratch, Workshop};
use matmul::{Column, Matrix, MatrixMut, Shape};

use crate::choice::Choice;
use crate::padding;
use crate::route::Route;
use crate::variant::Variant;

/// Queues A·B on A's stream, and returns it row by row without waiting.
///
/// It fails unless B has as many rows as A has columns, and both belong to one
/// `CudaContext` handle. The first call for a kind of shape compiles a kernel.
pub fn multiply(a: &Matrix<bf16>, b: &Matrix<bf16>) -> Result<Column<bf16>> {
    engine::into_new_column(a, b, |stream, c| {
        Gemm::with(stream, Variant::Auto, Scratch::Borrowed)?.multiply(a, b, c)
    })
}

/// A matrix multiplication, ready to be launched many times and at any shape.
///
/// A kernel is compiled when a product first needs it, and is then kept. The variants that
/// can split k hold 128 KiB of scratch memory for each SM, so a graph that has captured a
/// launch must not outlive the plan, or run beside another of its launches. On one card,
/// the same product always gives the same bits.
pub struct Gemm {
    /// For `Auto`, the card's top rung.
    rung: Variant,
    /// Only `Auto` has any.
    choices: Option<Memo<Choice>>,
    workshop: Workshop,
}

impl Gemm {
    /// Prepares `variant` for the GPU behind `stream`, or says why it cannot run there.
    /// Use `Variant::default()`, which runs anywhere, unless you are comparing rungs.
    pub fn new(stream: &Arc<CudaStream>, variant: Variant) -> Result<Self> {
        use Variant::*;
        let splits = matches!(
            variant,
            CudaCores | MmaSync | SplitK | MatrixVector | OneVector | Auto
        );
        Self::with(
            stream,
            variant,
            if splits { Scratch::Kept } else { Scratch::Borrowed },
        )
    }

    /// The default variant, with its kernels for row-major matrices of `shape` already
    /// compiled. It takes any other product too.
    pub fn best(stream: &Arc<CudaStream>, shape: Shape) -> Result<Self> {
        let gemm = Self::new(stream, Variant::Auto)?;
        gemm.prepare(shape)?;
        Ok(gemm)
    }

    fn with(
        stream: &Arc<CudaStream>,
        variant: Variant,
        scratch: Scratch,
    ) -> Result<Self> {
        if let Some(obstacle) = variant.obstacle(stream.context())? {
            bail!(
                "{variant:?} {obstacle}; the default variant runs the best that fits here"
            );
        }
        let chooses = variant == Variant::Auto;
        let rung = if chooses { Variant::top(stream.context())? } else { variant };
        let choices = chooses.then(Memo::default);
        Ok(Self { rung, choices, workshop: Workshop::new(stream, SPLIT_K, scratch)? })
    }

    /// Compiles the kernels for row-major matrices of `shape`, so that its first launch
    /// need not. It fails if `shape` is past its [limits](Shape::lengths).
    pub fn prepare(&self, shape: Shape) -> Result<()> {
        let problem = Problem::like(shape, size_of::<bf16>())?;
        let route = self.route(&problem)?;
        if route.needs_padding(&problem).contains(&true) {
            self.workshop.kernel(&padding::recipe())?;
        }
        self.workshop.prepare(&route.recipe, &route.tiling)
    }

    /// [`multiply`](Self::multiply) for row-major matrices with no gaps. It fails unless
    /// the views have the [`lengths`](Shape::lengths) of `shape`.
    ///
    /// ```
    /// use tensor_cores::{Gemm, Shape, bf16};
    ///
    /// let stream = cuda_kit::open(0)?.default_stream();
    /// let a = stream.clone_htod(&[1.0, 2.0, 3.0, 4.0].map(bf16::from_f32))?;
    /// let b = stream.clone_htod(&[10.0, 1.0].map(bf16::from_f32))?;
    /// let mut c = stream.alloc_zeros(2)?;
    /// let shape = Shape { m: 2, n: 1, k: 2 };
    /// let gemm = Gemm::best(&stream, shape)?;
    /// gemm.launch(shape, &a.as_view(), &b.as_view(), &mut c.as_view_mut())?;
    /// assert_eq!(stream.clone_dtoh(&c)?, [12.0, 34.0].map(bf16::from_f32));
    /// # anyhow::Ok(())
    /// ```
    pub fn launch(
        &self,
        shape: Shape,
        a: &CudaView<bf16>,
        b: &CudaView<bf16>,
        c: &mut CudaViewMut<bf16>,
    ) -> Result<()> {
        let (a, b, mut c) = engine::packed(shape, a, b, c)?;
        self.multiply(&a, &b, &mut c)
    }

    /// Queues `C = A·B`. What C held does not matter.
    ///
    /// The tensor cores need the stored rows of A and of B to start on multiples of 16
    /// bytes, and except on Hopper to end on them too. Unless the product is small or
    /// thin, an operand whose rows do not is copied first, into memory that is allocated
    /// for this launch.
    ///
    /// # Errors
    ///
    /// The sides must agree, and the buffers belong to the stream's `CudaContext` handle.
    /// `Wmma` refuses a transposed matrix.
    pub fn multiply(
        &self,
        a: &Matrix<bf16>,
        b: &Matrix<bf16>,
        c: &mut MatrixMut<bf16>,
    ) -> Result<()> {
        Problem::queue(self.workshop.stream(), 1.0, (a, b), 0.0, c, &|problem| {
            // SAFETY: `queue` has checked the matrices and holds them, and the route is
            // made for this problem.
            unsafe { self.route(problem)?.launch(&self.workshop, problem) }
        })
    }

    fn route(&self, problem: &Problem) -> Result<Route> {
        let card = self.workshop.card();
        let choice = match &self.choices {
            // With no steps there is nothing to make a tensor map of, only zeros to write.
            _ if problem.shape.k == 0 => Choice::Rung(Variant::MatrixVector),
            Some(memo) => {
                memo.get(problem, || Choice::best(self.rung, problem, card.sms))?
            }
            None => Choice::Rung(self.rung),
        };
        choice.route(problem, card)
    }
}
