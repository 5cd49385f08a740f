//! The rungs of the ladder, and what each needs of the card.

use anyhow::Result;
use cudarc::driver::CudaContext;
use kernels::tensor_cores::{mma_sync, wmma};
use matmul::engine::tiles;

use crate::hopper::{LARGE, NARROW, PAIR};
use crate::slices;

/// Later cards have other instructions, so they are not Hopper, and use `MmaSync`.
const HOPPER: (i32, i32) = (9, 0);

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
    /// Cuts each tile among the blocks of a cluster, which add up their own sums. Where
    /// such clusters would not fit the card in one wave, or would not pay, it is `FittedTiles`.
    PooledSums,
    /// Works out the transpose of C, whose tiles come in more sizes.
    TurnedTiles,
    /// Fitted or turned tiles in clusters, which take turns to load an operand whose rows
    /// straddle cache lines. Where neither's do, after any padding, it is `FittedTiles`.
    SharedLoads,
    /// Gives each warp of a block a slice of k, and loads operands of any alignment.
    SlicedK,
    /// Streams one operand past a few rows or columns of the other, on any card.
    MatrixVector,
    /// The same, one vector at a time. Past 256 vectors it is `MatrixVector`.
    OneVector,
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
        Self::PooledSums,
        Self::TurnedTiles,
        Self::SharedLoads,
        Self::SlicedK,
        Self::MatrixVector,
        Self::OneVector,
        Self::Auto,
    ];

    /// The last of the general rungs that runs here.
    pub(crate) fn top(context: &CudaContext) -> Result<Self> {
        for variant in [Self::SplitK, Self::MmaSync] {
            if variant.obstacle(context)?.is_none() {
                return Ok(variant);
            }
        }
        Ok(Self::CudaCores)
    }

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
            Self::Clusters | Self::SharedLoads => PAIR.span(),
            Self::NarrowTiles => NARROW.span(),
            Self::SlicedK => slices::CHOICES[0].tile,
            Self::MatrixVector => matmul::Variant::MatrixVector.tile(),
            Self::OneVector => matmul::Variant::OneVector.tile(),
            _ => LARGE.span(),
        };
        (2 * m * n) as f64 / ((m + n) * size_of::<half::bf16>()) as f64
    }

    /// Whether it uses instructions that neither earlier nor later cards have.
    fn is_for_hopper(self) -> bool {
        use Variant::*;
        !matches!(
            self,
            CudaCores | Wmma | MmaSync | SlicedK | MatrixVector | OneVector | Auto
        )
    }
}
