//! The rungs of the ladder, and which suits a problem.

use anyhow::Result;
use cudarc::driver::CudaContext;

use crate::engine::{Card, Problem, few_vectors, one_vector, tiles};
use crate::rung::{Plan, WHOLE};
use crate::shape::Shape;

/// The ways of multiplying. Each takes any shape and any alignment, and those from
/// `FittedTiles` on take transposed and strided matrices too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Variant {
    /// A warp for each element of C. It suits a matrix times a vector.
    WarpPerElement,
    /// A thread for each row of C.
    ThreadPerRow,
    /// A thread for each column of C.
    ThreadPerColumn,
    /// A thread for each row of C, with its row of A in an array of its own.
    PrivateRow,
    /// A thread for each element of C, with a warp lying down a column.
    ThreadPerElement,
    /// Turns the warp to lie along a row.
    Coalesced,
    /// Stages tiles of A and B in shared memory.
    SharedTiles,
    /// Gives each thread a strip of C.
    Coarsened,
    /// Gives each thread a square of C.
    RegisterTiles,
    /// Moves 16 bytes an access, wherever rows are aligned for it.
    WideLoads,
    /// Removes the bank conflicts.
    ConflictFree,
    /// Gives each warp a compact part of C.
    WarpTiles,
    /// Overlaps copying with arithmetic. Before compute capability 8.0 its copies wait.
    Pipelined,
    /// `Pipelined` for a C that is too small or too narrow for its tiles.
    SmallTiles,
    /// `Pipelined` with whichever of several tiles fits the shape.
    FittedTiles,
    /// Also starts a stage's copies a few at a time, between the multiply-adds.
    SpreadCopies,
    /// Also cuts tiles along k, when there are too few to keep the SMs busy.
    SplitK,
    /// Also cuts short tails off the last tiles, for SMs that equal parts would leave idle.
    UnevenSplit,
    /// Streams one operand past a few rows or columns of the other.
    MatrixVector,
    /// Takes the vectors one at a time, with as many threads for each sum as suits. Past
    /// 256 vectors it is `MatrixVector`.
    OneVector,
    /// Chooses for each product, by its shape and layout and by the card.
    #[default]
    Auto,
}

impl Variant {
    /// Every variant, in the order of the chapters.
    pub const ALL: &[Self] = &[
        Self::WarpPerElement,
        Self::ThreadPerRow,
        Self::ThreadPerColumn,
        Self::PrivateRow,
        Self::ThreadPerElement,
        Self::Coalesced,
        Self::SharedTiles,
        Self::Coarsened,
        Self::RegisterTiles,
        Self::WideLoads,
        Self::ConflictFree,
        Self::WarpTiles,
        Self::Pipelined,
        Self::SmallTiles,
        Self::FittedTiles,
        Self::SpreadCopies,
        Self::SplitK,
        Self::UnevenSplit,
        Self::MatrixVector,
        Self::OneVector,
        Self::Auto,
    ];

    /// The rung that `Auto` runs for row-major matrices of `shape`, on the GPU behind
    /// `context`. It fails if `shape` is past its [limits](Shape::lengths).
    pub fn best(context: &CudaContext, shape: Shape) -> Result<Self> {
        Self::choose(&Problem::like(shape, size_of::<f32>())?, Card::of(context)?)
    }

    // ANCHOR: best
    pub(crate) fn choose(problem: &Problem, card: Card) -> Result<Self> {
        if let Some(rung) = Self::streaming(problem) {
            return Ok(rung);
        }
        let choice @ (tile, tiling) = tiles::choose_with_tails(problem, card)?;
        Ok(match tiling.parts() {
            1 if tile == tile.unspread() => Self::FittedTiles,
            1 => Self::SpreadCopies,
            _ if tiles::has_tails(choice, card) => Self::UnevenSplit,
            _ => Self::SplitK,
        })
    }

    /// The rung for a `problem` that tiles do not suit.
    pub(crate) fn streaming(problem: &Problem) -> Option<Self> {
        if one_vector::suits(problem) {
            return Some(Self::OneVector);
        }
        few_vectors::suit(problem.shape).then_some(Self::MatrixVector)
    }
    // ANCHOR_END: best

    /// The rows and columns of C that one block works out, or the most if it depends on
    /// the shape.
    pub fn tile(self) -> [usize; 2] {
        match self.plan() {
            Some(plan) => plan.tile,
            None if self == Self::MatrixVector => [few_vectors::MOST_VECTORS, 32],
            None if self == Self::OneVector => [1, 256],
            None => tiles::TILES[0].sides,
        }
    }

    /// The launch of a rung that is one fixed kernel.
    pub(crate) fn plan(self) -> Option<Plan> {
        use kernels::matmul::*;
        // ANCHOR: plan
        let square = |side| [side, side];
        let (source, tile, threads, shared_bytes) = match self {
            Self::WarpPerElement => {
                use warp_per_element::*;
                (WARP_PER_ELEMENT, [WARPS, 1], THREADS, 0)
            }
            Self::ThreadPerRow => (THREAD_PER_ROW, [32, WHOLE], 32, 0),
            Self::ThreadPerColumn => (THREAD_PER_COLUMN, [WHOLE, 32], 32, 0),
            Self::PrivateRow => (PRIVATE_ROW, [32, WHOLE], 32, 0),
            Self::ThreadPerElement => {
                use thread_per_element::*;
                (THREAD_PER_ELEMENT, [ROWS, COLUMNS], THREADS, 0)
            }
            Self::Coalesced => {
                use coalesced::*;
                (COALESCED, [ROWS, COLUMNS], THREADS, 0)
            }
            Self::SharedTiles => {
                use shared_tiles::*;
                (SHARED_TILES, square(TILE), THREADS, 0)
            }
            Self::Coarsened => {
                use coarsened::*;
                (COARSENED, square(TILE), THREADS, 0)
            }
            // ANCHOR_END: plan
            Self::RegisterTiles => {
                use register_tiles::*;
                (REGISTER_TILES, square(TILE), THREADS, 0)
            }
            Self::WideLoads => {
                use wide_loads::*;
                (WIDE_LOADS, square(TILE), THREADS, 0)
            }
            Self::ConflictFree => {
                use conflict_free::*;
                (CONFLICT_FREE, square(TILE), THREADS, 0)
            }
            Self::WarpTiles => {
                use warp_tiles::*;
                (WARP_TILES, square(TILE), THREADS, 0)
            }
            Self::Pipelined => {
                use pipelined::*;
                (PIPELINED, [ROWS, COLUMNS], THREADS, SHARED_BYTES)
            }
            Self::SmallTiles => {
                use small_tiles::*;
                (SMALL_TILES, [ROWS, COLUMNS], THREADS, SHARED_BYTES)
            }
            Self::FittedTiles
            | Self::SpreadCopies
            | Self::SplitK
            | Self::UnevenSplit
            | Self::MatrixVector
            | Self::OneVector
            | Self::Auto => {
                return None;
            }
        };
        Some(Plan { source, tile, threads, shared_bytes })
    }
}
