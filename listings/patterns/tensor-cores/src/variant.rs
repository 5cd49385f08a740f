//! The rungs of the ladder, and what each needs of the card.

use anyhow::Result;
use cudarc::driver::CudaContext;
use kernels::tensor_cores::pad::CHUNK;
use kernels::tensor_cores::{mma_sync, wmma};
use matmul::Shape;
use matmul::engine::{Card, Problem, tiles, vectors};

use crate::fitting::{self, Cuts};
use crate::hopper::{LARGE, NARROW, PAIR};
use crate::long_rows::LongRows;
use crate::slices::{self, Slices};
use crate::{padding, route};

/// Later cards have other instructions, so they are not Hopper, and use `MmaSync`.
const HOPPER: (i32, i32) = (9, 0);

/// With more elements than this, an operand and its copy no longer fit in Hopper's L2.
const MOST_TO_PAD: usize = 11_000_000;

// ANCHOR: variants
/// The ways of multiplying, in the order of the chapter. Each takes any shape, alignment
/// and leading dimension, and all but `Wmma` take transposed matrices.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Variant {
    /// Ordinary `f32` arithmetic, which runs on any card.
    CudaCores,
    /// The WMMA functions.
    Wmma,
    /// `mma.sync` and `ldmatrix`, on tiles copied ahead of time.
    MmaSync,
    /// `wgmma`, on tiles that the copy engine loads.
    BulkCopies,
    /// A producer warp keeps a ring of tiles full for the consumers.
    Specialised,
    /// One block stays on each SM, and stores a tile while multiplying the next.
    Persistent,
    /// Pairs of blocks share their loads of B.
    Clusters,
    /// `Specialised` with narrow tiles, for a small or thin C.
    NarrowTiles,
    /// `Persistent` with whichever of several tiles fits the shape.
    FittedTiles,
    /// Also cuts tiles along k, when there are too few to keep the SMs busy.
    SplitK,
    /// Works out the transpose of C, whose tiles come in more sizes.
    TurnedTiles,
    /// Gives each warp of a block a slice of k, and loads operands of any alignment.
    SlicedK,
    /// Streams one operand past a few rows or columns of the other, on any card.
    MatrixVector,
    /// `MatrixVector`, but for one vector and aligned rows along k, a block has a row.
    LongRows,
    /// Chooses for each product, by its shape and layout and by the card.
    #[default]
    Auto,
}
// ANCHOR_END: variants

impl Variant {
    /// Every variant.
    pub const ALL: &[Self] = &[
        Self::CudaCores,
        Self::Wmma,
        Self::MmaSync,
        Self::BulkCopies,
        Self::Specialised,
        Self::Persistent,
        Self::Clusters,
        Self::NarrowTiles,
        Self::FittedTiles,
        Self::SplitK,
        Self::TurnedTiles,
        Self::SlicedK,
        Self::MatrixVector,
        Self::LongRows,
        Self::Auto,
    ];

    /// The rung that `Auto` runs for row-major matrices of `shape`, on the GPU behind
    /// `context`. It fails if `shape` is past its [limits](Shape::lengths).
    pub fn best(context: &CudaContext, shape: Shape) -> Result<Self> {
        Self::top(context)?.fit(&Problem::like(shape, 2)?, Card::of(context)?.sms)
    }

    // ANCHOR: best
    /// The last of the general rungs that runs here.
    pub(crate) fn top(context: &CudaContext) -> Result<Self> {
        for variant in [Self::SplitK, Self::MmaSync] {
            if variant.obstacle(context)?.is_none() {
                return Ok(variant);
            }
        }
        Ok(Self::CudaCores)
    }

    /// The rung for `problem`, on a card whose top rung this is.
    pub(crate) fn fit(self, problem: &Problem, sms: usize) -> Result<Self> {
        let Problem { shape, a, b, .. } = *problem;
        if LongRows::new(problem).is_some_and(|rows| rows.fills(sms)) {
            return Ok(Self::LongRows);
        }
        let is_hopper = self == Self::SplitK;
        // The copy engine needs rows that are aligned, and is slow on very short ones.
        let in_boxes = [a, b].iter().all(|it| it.starts_on(CHUNK, 2) && it.pitch > 8);
        if vectors::suit(shape) && !(is_hopper && in_boxes) {
            return Ok(Self::MatrixVector);
        }
        if self == Self::CudaCores {
            return Ok(self);
        }
        let tiles = fitting::choose(problem, sms, Cuts::MaySplit)?;
        if let Some(rung) = Self::without_padding(problem, sms, tiles.nanoseconds) {
            return Ok(rung);
        }
        if !is_hopper {
            return Ok(self);
        }
        // Rows that start off a multiple of 64 bytes make loading the limit of a large
        // product.
        let straddles =
            [a, b].iter().any(|it| it.starts_on(CHUNK, 2) && !it.starts_on(32, 2));
        if straddles && shape.m.min(shape.n).min(shape.k) >= 3000 {
            return Ok(Self::Clusters);
        }
        Ok(match fitting::choose(problem, sms, Cuts::Turned) {
            // A turned tile's strip of A starts anywhere, which only suits rows along k.
            Ok(turned)
                if !problem.transposed[0] && turned.nanoseconds < tiles.nanoseconds =>
            {
                Self::TurnedTiles
            }
            _ if tiles.tiling.parts() > 1 => Self::SplitK,
            _ => Self::FittedTiles,
        })
    }
    // ANCHOR_END: best

    // ANCHOR: without_padding
    /// A rung that takes unaligned operands as they lie, if that should be quicker than to
    /// pad them and then spend `nanoseconds` on tiles.
    fn without_padding(
        problem: &Problem,
        sms: usize,
        nanoseconds: f64,
    ) -> Option<Self> {
        let padded = [problem.a, problem.b].map(|it| match it.starts_on(CHUNK, 2) {
            true => 0,
            false => it.rows as usize * it.columns as usize,
        });
        let with_padding = padding::nanoseconds(padded[0] + padded[1]) + nanoseconds;
        if padded != [0, 0] && Slices::choose(problem, sms).1 < with_padding {
            return Some(Self::SlicedK);
        }
        let runs = route::copied_at_once(problem);
        (0..2)
            .any(|i| padded[i] > MOST_TO_PAD && runs[i] < CHUNK)
            .then_some(Self::MmaSync)
    }
    // ANCHOR_END: without_padding

    /// Why this variant cannot run on this card, or `None` if it can.
    pub fn obstacle(self, context: &CudaContext) -> Result<Option<String>> {
        let (major, minor) = context.compute_capability()?;
        let needed = match self {
            Self::Wmma | Self::MmaSync | Self::SlicedK if major < 8 => "8.0 or later",
            _ if self.is_for_hopper() && (major, minor) != HOPPER => "9.0 exactly",
            _ => return Ok(None),
        };
        Ok(Some(format!("needs compute capability {needed}, not {major}.{minor}")))
    }

    /// Floating-point operations for each byte that a block, or a cluster, loads. For a
    /// variant that chooses its tile, it is that of the largest.
    pub fn intensity(self) -> f64 {
        let [m, n] = match self {
            Self::CudaCores => tiles::TILES[0].sides,
            Self::Wmma => [wmma::TILE_M, wmma::TILE_N],
            Self::MmaSync => [mma_sync::TILE_M, mma_sync::TILE_N],
            Self::Clusters => PAIR.span(),
            Self::NarrowTiles => NARROW.span(),
            Self::SlicedK => slices::CHOICES[0].tile,
            Self::TurnedTiles => fitting::TURNED[0].0,
            Self::MatrixVector | Self::LongRows => matmul::Variant::MatrixVector.tile(),
            _ => LARGE.span(),
        };
        (2 * m * n) as f64 / ((m + n) * size_of::<half::bf16>()) as f64
    }

    /// Whether it uses instructions that neither earlier nor later cards have.
    fn is_for_hopper(self) -> bool {
        use Variant::*;
        !matches!(
            self,
            CudaCores | Wmma | MmaSync | SlicedK | MatrixVector | LongRows | Auto
        )
    }
}
