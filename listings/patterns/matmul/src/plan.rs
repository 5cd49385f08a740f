//! The safe calls.

use std::sync::Arc;

use anyhow::{Result, ensure};
use cudarc::driver::{CudaStream, CudaView, CudaViewMut};
use kernels::matmul::{FITTED_TILES, MATRIX_VECTOR, ONE_VECTOR, SPLIT_K};
use pattern_kit::Column;

use crate::engine::tiles::Tile;
use crate::engine::{
    self, Memo, Problem, Scratch, Tiling, Workshop, few_vectors, one_vector, tiles,
    vectors,
};
use crate::matrix::{Matrix, MatrixMut};
use crate::rung::Rung;
use crate::shape::Shape;
use crate::variant::Variant;

/// Queues A·B on A's stream, and returns it row by row without waiting.
///
/// It fails unless B has as many rows as A has columns, and both belong to one
/// `CudaContext` handle. The first call for a kind of shape compiles a kernel.
pub fn multiply(a: &Matrix<f32>, b: &Matrix<f32>) -> Result<Column<f32>> {
    engine::into_new_column(a, b, |stream, c| {
        Matmul::with(stream, Variant::Auto, Scratch::Borrowed)?.gemm(1.0, a, b, 0.0, c)
    })
}

/// A matrix multiplication, ready to be launched many times and at any shape.
///
/// The variants that choose a kernel for each product compile it when it is first chosen,
/// and keep it. Those that can split k hold up to 256 KiB of scratch memory for each SM,
/// so a graph that has captured a launch must not outlive the plan, or run beside another
/// of its launches. On one card, the same product always gives the same bits.
pub struct Matmul {
    variant: Variant,
    workshop: Workshop,
    choices: Memo<(Tile, Tiling)>,
    /// The variant's kernel, if it has only one.
    rung: Option<Rung>,
}

impl Matmul {
    /// Prepares `variant` for the GPU behind `stream`. Use `Variant::default()`, unless
    /// you are comparing rungs.
    pub fn new(stream: &Arc<CudaStream>, variant: Variant) -> Result<Self> {
        let scratch = match variant {
            Variant::SplitK | Variant::MatrixVector | Variant::OneVector => {
                Scratch::Kept
            }
            Variant::UnevenSplit | Variant::Auto => Scratch::Doubled,
            _ => Scratch::Borrowed,
        };
        Self::with(stream, variant, scratch)
    }

    /// The default variant, with its kernels for row-major matrices of `shape` already
    /// compiled. It takes any other product too.
    pub fn best(stream: &Arc<CudaStream>, shape: Shape) -> Result<Self> {
        let matmul = Self::new(stream, Variant::Auto)?;
        matmul.prepare(shape)?;
        Ok(matmul)
    }

    /// Compiles the kernels for row-major matrices of `shape`, so that its first launch
    /// need not. It fails if `shape` is past its [limits](Shape::lengths).
    pub fn prepare(&self, shape: Shape) -> Result<()> {
        let problem = Problem::like(shape, size_of::<f32>())?;
        if self.rung.is_some() {
            return Ok(());
        }
        match self.route(&problem)? {
            Route::Tiles(recipe, tiling) => self.workshop.prepare(&recipe, &tiling),
            Route::Vectors(it) => self.workshop.prepare(&it.recipe, &it.tiling),
        }
    }

    fn with(
        stream: &Arc<CudaStream>,
        variant: Variant,
        scratch: Scratch,
    ) -> Result<Self> {
        let rung = variant.plan().map(|plan| Rung::new(stream, plan)).transpose()?;
        let workshop = Workshop::new(stream, SPLIT_K, scratch)?;
        Ok(Self { variant, rung, workshop, choices: Memo::default() })
    }

    /// [`gemm`](Self::gemm) for row-major matrices with no gaps. It fails unless the views
    /// have the [`lengths`](Shape::lengths) of `shape`.
    ///
    /// ```
    /// use matmul::{Matmul, Shape};
    ///
    /// let stream = cuda_kit::open(0)?.default_stream();
    /// let shape = Shape { m: 1, n: 2, k: 3 };
    /// let a = stream.clone_htod(&[1.0f32, 2.0, 3.0])?;
    /// let b = stream.clone_htod(&[1.0f32, 0.0, 0.0, 1.0, 1.0, 1.0])?;
    /// let mut c = stream.alloc_zeros(2)?;
    /// let matmul = Matmul::best(&stream, shape)?;
    /// matmul.launch(shape, 1.0, &a.as_view(), &b.as_view(), 0.0, &mut c.as_view_mut())?;
    /// assert_eq!(stream.clone_dtoh(&c)?, [4.0, 5.0]);
    /// # anyhow::Ok(())
    /// ```
    pub fn launch(
        &self,
        shape: Shape,
        alpha: f32,
        a: &CudaView<f32>,
        b: &CudaView<f32>,
        beta: f32,
        c: &mut CudaViewMut<f32>,
    ) -> Result<()> {
        let (a, b, mut c) = engine::packed(shape, a, b, c)?;
        self.gemm(alpha, &a, &b, beta, &mut c)
    }

    /// Queues C = alpha·A·B + beta·C. As in BLAS, an `alpha` of 0 means that A and B are
    /// not read, and a `beta` of 0 that C is not, so a NaN there does not spread.
    ///
    /// # Errors
    ///
    /// The sides must agree, and the buffers belong to the stream's `CudaContext` handle.
    /// The variants before `FittedTiles` refuse a matrix that is transposed or has gaps.
    pub fn gemm(
        &self,
        alpha: f32,
        a: &Matrix<f32>,
        b: &Matrix<f32>,
        beta: f32,
        c: &mut MatrixMut<f32>,
    ) -> Result<()> {
        let Self { variant, workshop, rung, .. } = self;
        Problem::queue(workshop.stream(), alpha, (a, b), beta, c, &|problem| {
            ensure!(
                rung.is_none() || problem.is_plain,
                "{variant:?} takes no transposed or strided matrix; use the default variant"
            );
            // SAFETY: `queue` has checked the matrices and holds them. A fixed rung has a
            // plain problem, and a route is made for the problem that it is given.
            unsafe {
                match rung {
                    Some(rung) => rung.launch(problem),
                    None => match self.route(problem)? {
                        Route::Vectors(product) => product.launch(workshop),
                        Route::Tiles(recipe, tiling) => {
                            tiles::launch(workshop, &recipe, tiling, problem)
                        }
                    },
                }
            }
        })
    }

    fn route(&self, problem: &Problem) -> Result<Route> {
        let card = self.workshop.card();
        let streaming =
            Variant::streaming(problem).filter(|_| self.variant == Variant::Auto);
        let (tile, tiling) = match streaming.unwrap_or(self.variant) {
            Variant::OneVector if one_vector::takes(problem.shape) => {
                return one_vector::product(ONE_VECTOR, problem, card.sms)
                    .map(Route::Vectors);
            }
            Variant::MatrixVector | Variant::OneVector => {
                return few_vectors::product(MATRIX_VECTOR, problem, card.sms)
                    .map(Route::Vectors);
            }
            Variant::Auto | Variant::UnevenSplit => {
                self.choices.get(problem, || tiles::choose_with_tails(problem, card))?
            }
            named => self.choices.get(problem, || {
                tiles::choose(problem, card, named == Variant::SplitK)
            })?,
        };
        let tile =
            if self.variant == Variant::FittedTiles { tile.unspread() } else { tile };
        Ok(Route::Tiles(tiles::recipe(FITTED_TILES, tile, problem), tiling))
    }
}

/// The kernel that has been chosen for a problem.
enum Route {
    Tiles(engine::Recipe, Tiling),
    Vectors(vectors::Product),
}
