//! What the default variant runs.

use anyhow::Result;
use cudarc::driver::CudaContext;
use kernels::tensor_cores::pad::CHUNK;
use matmul::Shape;
use matmul::engine::{Card, Operand, Problem, few_vectors, one_vector};

use crate::fitting::{self, Cut, Fit};
use crate::padding;
use crate::route::{self, Route};
use crate::slices::Slices;
use crate::variant::Variant::{self, *};

/// With more elements than this, an operand and its copy no longer fit in Hopper's L2.
const MOST_TO_PAD: usize = 11_000_000;
/// The nanoseconds within which slices beat `MatrixVector`, which may need two kernels.
const BRIEF: f64 = 3000.0;

/// A rung, or one of the ways of fitting Hopper's tiles.
#[derive(Clone, Copy)]
pub(crate) enum Choice {
    Rung(Variant),
    Tiles(Fit),
}

impl Choice {
    // ANCHOR: best
    /// What should be quickest for `problem`, on a card whose last general rung is `top`.
    pub fn best(top: Variant, problem: &Problem, sms: usize) -> Result<Self> {
        let Problem { shape, a, b, .. } = *problem;
        let has_tensor_cores = top != CudaCores;
        if one_vector::suits(problem)
            && (shape.m.min(shape.n) == 1 || !has_tensor_cores)
        {
            return Ok(Self::Rung(OneVector));
        }
        let (_, in_slices) = Slices::choose(problem, sms);
        // Hopper's tiles win if they can read the matrix as it lies, or if the
        // vectors are many.
        let matrix = if shape.m < shape.n { b } else { a };
        let tiles_win =
            top == SplitK && (matrix.starts_on(CHUNK, 2) || shape.m.min(shape.n) > 4);
        if few_vectors::suit(shape) && !tiles_win {
            let is_brief = has_tensor_cores && in_slices < BRIEF;
            return Ok(Self::Rung(if is_brief { SlicedK } else { MatrixVector }));
        }
        if !has_tensor_cores {
            return Ok(Self::Rung(top));
        }
        let cuts = [Cut::Whole, Cut::Split, Cut::Pooled, Cut::Turned, Cut::Shared];
        let tiles = fitting::choose(problem, sms, &cuts)?;
        Ok(match without_padding(top, problem, [in_slices, tiles.nanoseconds]) {
            Some(rung) => Self::Rung(rung),
            None if top == SplitK => Self::Tiles(tiles),
            None => Self::Rung(top),
        })
    }
    // ANCHOR_END: best

    pub fn route(self, problem: &Problem, card: Card) -> Result<Route> {
        match self {
            Self::Rung(rung) => Route::new(rung, problem, card),
            Self::Tiles(fit) => Ok(Route::fitted(problem, fit)),
        }
    }

    pub fn rung(self) -> Variant {
        match self {
            Self::Rung(rung) => rung,
            Self::Tiles(fit) => match fit.cut {
                Cut::Whole => FittedTiles,
                Cut::Split => SplitK,
                Cut::Pooled => PooledSums,
                Cut::Turned => TurnedTiles,
                Cut::Shared => SharedLoads,
            },
        }
    }
}

// ANCHOR: without_padding
/// A rung that takes the operands as they lie, if that should be quicker than to pad any
/// that need it and then use tiles. The times are in nanoseconds.
fn without_padding(
    top: Variant,
    problem: &Problem,
    [in_slices, in_tiles]: [f64; 2],
) -> Option<Variant> {
    let is_loadable =
        if top == SplitK { Operand::starts_on } else { Operand::comes_in };
    let padded = [problem.a, problem.b].map(|it| match is_loadable(it, CHUNK, 2) {
        true => 0,
        false => it.rows as usize * it.columns as usize,
    });
    if in_slices < padding::nanoseconds(padded[0] + padded[1]) + in_tiles {
        return Some(SlicedK);
    }
    let runs = route::copied_at_once(problem);
    (0..2).any(|i| padded[i] > MOST_TO_PAD && runs[i] < CHUNK).then_some(MmaSync)
}
// ANCHOR_END: without_padding

impl Variant {
    /// The rung that `Auto` runs for row-major matrices of `shape`, on the GPU behind
    /// `context`. It fails if `shape` is past its [limits](Shape::lengths).
    pub fn best(context: &CudaContext, shape: Shape) -> Result<Self> {
        let (problem, sms) = (Problem::like(shape, 2)?, Card::of(context)?.sms);
        Ok(Choice::best(Self::top(context)?, &problem, sms)?.rung())
    }
}
