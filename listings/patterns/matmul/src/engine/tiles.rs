//! The pipelined kernel on the CUDA cores, with any tile and any layout.

use anyhow::Result;
use cudarc::driver::PushKernelArg;
use kernels::matmul::fitted_tiles::PADDING;

use super::card::Card;
use super::catalogue::{FOR_RAGGED_B, FOR_TRANSPOSED_B};
pub use super::catalogue::{TILES, Tile};
use super::cost::{Cost, least};
use super::problem::Problem;
use super::tiling::Tiling;
use super::workshop::{Recipe, Workshop};

impl Tile {
    /// The same tile, starting all of a stage's copies at its first step.
    #[must_use]
    pub fn unspread(self) -> Self {
        Self { pieces: 1, delay: 0, ..self }
    }

    /// This tile as `card` should run it for elements of `element_bytes`, if it should.
    pub fn on(self, card: Card, element_bytes: usize) -> Option<Self> {
        /// The shared memory that the driver may keep for each block.
        const RESERVED: usize = 1024;
        // An element that has to be widened passes through a register, so its copy waits.
        // Such copies should come seldom and all at once. A third stage is no use, and only
        // another block hides them.
        let (tile, blocks) = match (card.capability, element_bytes) {
            ((8.., _), 4) => (self, self.resident.min(2)),
            _ => (Self { depth: 16, stages: 2, ..self.unspread() }, 2),
        };
        let fits = blocks * (tile.shared_bytes() + RESERVED) <= card.shared_bytes;
        (fits && blocks <= tile.resident).then_some(tile)
    }

    fn threads(self) -> usize {
        self.sides[0] * self.sides[1] / (self.patch[0] * self.patch[1])
    }

    fn shared_bytes(self) -> usize {
        let step = (self.sides[0] + self.sides[1] + 2 * PADDING) * size_of::<f32>();
        self.stages * self.depth * step
    }

    fn cost(self) -> Cost {
        let [step, lone_step, element] = self.nanoseconds;
        Cost { tile: self.sides, granule: self.depth, step, lone_step, element }
    }
}

/// The tile and the tiling that should be quickest, with parts only if it `may_split`.
pub fn choose(
    problem: &Problem,
    card: Card,
    may_split: bool,
) -> Result<(Tile, Tiling)> {
    least(even(problem, card, may_split))
}

/// The same, but it may also split unevenly, which needs [`Scratch::Doubled`] if any is
/// kept.
///
/// [`Scratch::Doubled`]: super::Scratch::Doubled
pub fn choose_with_tails(problem: &Problem, card: Card) -> Result<(Tile, Tiling)> {
    // Only a block that fills its SM is sure to leave the tails to the idle ones.
    let alone = suiting(problem, card).filter(|tile| tile.resident == 1);
    let uneven = alone.filter_map(|tile| {
        let (time, tiling) = tile.cost().with_tails(problem.shape, card.sms)?;
        Some((time, tile, tiling))
    });
    least(even(problem, card, true).chain(uneven))
}

/// Whether a choice for `card` is an uneven split.
pub fn has_tails((tile, tiling): (Tile, Tiling), card: Card) -> bool {
    tile.resident == 1 && tiling.split_tiles() * tiling.parts() > card.sms
}

/// Each tile with each way of cutting it into equal parts, and how long that should take.
fn even(
    problem: &Problem,
    card: Card,
    may_split: bool,
) -> impl Iterator<Item = (f64, Tile, Tiling)> {
    let shape = problem.shape;
    suiting(problem, card).flat_map(move |tile| {
        let tilings = tile.cost().tilings(shape, card.sms, may_split);
        tilings.filter_map(move |(time, tiling)| {
            Some((time + unfairness(tile, &tiling, time, card.sms)?, tile, tiling))
        })
    })
}

// ANCHOR: unfairness
/// Blocks that share SMs are not always dealt out in turn. This is what that adds to an
/// estimate of `time`, or `None` if it spoils the tiling.
fn unfairness(tile: Tile, tiling: &Tiling, time: f64, sms: usize) -> Option<f64> {
    let parts = tiling.split_tiles() * tiling.parts();
    let just_overflows = (tiling.jobs() - parts).div_ceil(sms) == tile.resident + 1;
    match () {
        _ if tile.resident == 1 => Some(0.0),
        // With a wave of parts behind the whole tiles, some SM gets a whole one too many.
        _ if parts >= sms && parts < tiling.jobs() => None,
        // Short blocks end together, and the first SMs to be free take all that are left.
        _ if just_overflows => Some((time / 10.0).min(5000.0)),
        _ => Some(0.0),
    }
}
// ANCHOR_END: unfairness

/// The tiles that suit `card` and the way in which `problem`'s B is copied.
fn suiting(problem: &Problem, card: Card) -> impl Iterator<Item = Tile> {
    let tiles = match (problem.transposed[1], widths(problem)[1]) {
        (true, _) => FOR_TRANSPOSED_B,
        (false, 4) => TILES,
        (false, _) => FOR_RAGGED_B,
    };
    let element_bytes = problem.element_bytes;
    tiles.iter().filter_map(move |tile| tile.on(card, element_bytes))
}

/// The elements in one copy of A, and in one of B. Floats that already lie as the stage
/// does can go four at a time.
fn widths(problem: &Problem) -> [usize; 2] {
    let [a_transposed, b_transposed] = problem.transposed;
    [(problem.a, a_transposed), (problem.b, !b_transposed)].map(|(operand, lies_so)| {
        if lies_so && problem.element_bytes == 4 && operand.comes_in(4, 4) {
            4
        } else {
            1
        }
    })
}

/// How to compile `source`, which is or includes `fitted_tiles.cu`, for `problem`.
pub fn recipe(source: &'static str, tile: Tile, problem: &Problem) -> Recipe {
    let ([rows, columns], [a_transposed, b_transposed]) =
        (tile.sides, problem.transposed);
    // A small stage may not have a quad for every thread.
    let fit =
        |width, side| if tile.depth * side < 4 * tile.threads() { 1 } else { width };
    let [a_width, b_width] = widths(problem);
    Recipe {
        source,
        entry: "matmul",
        defines: vec![
            ("TILE_ROWS", rows),
            ("TILE_COLUMNS", columns),
            ("PATCH_ROWS", tile.patch[0]),
            ("PATCH_COLUMNS", tile.patch[1]),
            ("RESIDENT", tile.resident),
            ("STAGE_DEPTH", tile.depth),
            ("STAGE_COUNT", tile.stages),
            ("COPY_PIECES", tile.pieces),
            ("COPY_DELAY", tile.delay),
            ("A_TRANSPOSED", a_transposed.into()),
            ("B_TRANSPOSED", b_transposed.into()),
            ("A_WIDTH", fit(a_width, rows)),
            ("B_WIDTH", fit(b_width, columns)),
            ("C_RAGGED", (!problem.c.comes_in(4, problem.element_bytes)).into()),
        ],
        sizes: vec![("sizeof(Element)", problem.element_bytes)],
        threads: tile.threads(),
        shared_bytes: tile.shared_bytes(),
    }
}

/// Queues `problem`, for any kernel that takes A, B, C and a tiling, and does a job a block.
///
/// # Safety
///
/// `problem`'s matrices must be alive. `recipe` must have been made for it, and `tiling`
/// for its shape and the recipe's tile.
pub unsafe fn launch(
    workshop: &Workshop,
    recipe: &Recipe,
    tiling: Tiling,
    problem: &Problem,
) -> Result<()> {
    let (kernel, c) = (workshop.kernel(recipe)?, problem.output());
    let multiply = |tiling: &Tiling| {
        let mut launch = workshop.stream().launch_builder(&kernel.function);
        launch.arg(&problem.a).arg(&problem.b).arg(&c).arg(tiling);
        // SAFETY: the arguments match the kernel's, which guards every edge.
        unsafe { launch.launch(kernel.config(tiling.jobs())?) }?;
        Ok(())
    };
    // SAFETY: the caller vouches for C and the tiling, and each job has a block.
    unsafe { workshop.run(tiling, &c, &multiply) }
}
