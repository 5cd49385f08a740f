//! The rung whose warps take slices of k.

use anyhow::Result;
use kernels::tensor_cores::SLICED_K;
use kernels::tensor_cores::sliced_k::{CHUNK, WARP};
use matmul::engine::{Operand, Problem, Recipe, Tiling};

/// One way of compiling `sliced_k.cu`.
#[derive(Clone, Copy)]
pub(crate) struct Slices {
    /// The rows and columns of C for a block.
    pub tile: [usize; 2],
    /// The steps that a warp loads at once.
    slice: usize,
    warps: usize,
}

/// The smallest tiles spread a tiny C over the most SMs. The last is for a C with several
/// tiles for each SM, where blocks with fewer warps can share one.
pub(crate) const CHOICES: [Slices; 5] = [
    Slices { tile: [32, 64], slice: 32, warps: 8 },
    Slices { tile: [32, 32], slice: 32, warps: 8 },
    Slices { tile: [16, 32], slice: 32, warps: 8 },
    Slices { tile: [16, 16], slice: 32, warps: 8 },
    Slices { tile: [32, 32], slice: 16, warps: 4 },
];

// Nanoseconds, fitted to an H100's times.
/// For each load of a lane, and for each element loaded.
const LOAD: [f64; 2] = [0.033, 0.035];
/// For each sum of each warp, to add them up.
const SUM: f64 = 0.072;
/// For each slice of a warp, to wait for memory.
const WAIT: f64 = 145.0;

// ANCHOR: run
/// The most elements of `operand` that one load can fetch.
fn run(operand: Operand) -> usize {
    [CHUNK, 4, 2].into_iter().find(|&run| operand.comes_in(run, 2)).unwrap_or(1)
}
// ANCHOR_END: run

impl Slices {
    /// The one that should be quickest on `sms` SMs, and the nanoseconds that it should
    /// take beyond the cost of any launch.
    pub fn choose(problem: &Problem, sms: usize) -> (Self, f64) {
        let [first, rest @ ..] = CHOICES.map(|it| (it, it.estimate(problem, sms)));
        rest.into_iter().fold(first, |best, it| if it.1 < best.1 { it } else { best })
    }

    fn estimate(self, problem: &Problem, sms: usize) -> f64 {
        let (Self { tile: [rows, columns], slice, warps }, shape) =
            (self, problem.shape);
        let tiles = shape.m.div_ceil(rows) * shape.n.div_ceil(columns);
        let loads = rows / run(problem.a) + columns / run(problem.b);
        let elements = rows.min(shape.m) + columns.min(shape.n);
        let block = shape.k as f64
            * (loads as f64 * LOAD[0] + elements as f64 * LOAD[1])
            + (warps * rows * columns) as f64 * SUM;
        tiles.div_ceil(sms) as f64 * block
            + shape.k.div_ceil(slice * warps) as f64 * WAIT
    }

    /// A job for each tile. It fails past 2^30 of them.
    pub fn tiling(self, problem: &Problem) -> Result<Tiling> {
        Tiling::new(problem.shape, self.tile)
    }

    /// How to compile it for `problem`.
    pub fn recipe(self, problem: &Problem) -> Recipe {
        let Self { tile: [rows, columns], slice, warps } = self;
        let slab = |across: usize, along_k: bool| match along_k {
            true => across * (slice + CHUNK),
            false => slice * (across + CHUNK),
        };
        let slabs =
            slab(rows, !problem.transposed[0]) + slab(columns, problem.transposed[1]);
        Recipe {
            source: SLICED_K,
            entry: "multiply",
            defines: vec![
                ("TILE_ROWS", rows),
                ("TILE_COLUMNS", columns),
                ("SLICE", slice),
                ("WARPS", warps),
                ("A_RUN", run(problem.a)),
                ("B_RUN", run(problem.b)),
                ("A_TRANSPOSED", problem.transposed[0].into()),
                ("B_TRANSPOSED", problem.transposed[1].into()),
            ],
            threads: warps * WARP,
            // A desk holds either two slabs of `bf16` or a tile of `f32`.
            shared_bytes: warps * (2 * slabs).max(4 * rows * (columns + CHUNK)),
            ..Recipe::default()
        }
    }
}
