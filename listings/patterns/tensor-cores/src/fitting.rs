//! Choosing a Hopper tile and a split, by estimating how long each would take.

use anyhow::{Context, Result};
use kernels::tensor_cores::persistent::{CHUNK, PANEL, WGMMA_K};
use matmul::Shape;
use matmul::engine::{Operand, Problem, Tiling};

use crate::hopper::{LARGE, Tile};

// ANCHOR: tiles
/// The tiles to choose from: their rows and columns, and the nanoseconds that an SM takes
/// over 64 steps along k if its loads keep up.
const TILES: [([usize; 2], f64); 10] = [
    ([192, 192], 660.0),
    ([192, 128], 460.0),
    ([128, 256], 590.0),
    ([128, 192], 452.0),
    ([128, 128], 340.0),
    ([128, 64], 180.0),
    ([64, 256], 320.0),
    ([64, 192], 245.0),
    ([64, 128], 170.0),
    ([64, 64], 100.0),
];
// ANCHOR_END: tiles

/// The same for turned tiles, whose sides are those of Cᵀ.
pub(crate) const TURNED: [([usize; 2], f64); 3] =
    [([128, 224], 530.0), ([128, 160], 388.0), ([128, 144], 355.0)];

// Nanoseconds, fitted to an H100's times.
/// To load 128 bytes for each row of a tile, and for each column. Neighbouring blocks have
/// the same columns, and seem to share those loads.
const LOAD: [f64; 2] = [1.15, 0.95];
/// How many times as long that takes if stored rows start in the middle of a sector.
const STRADDLING: f64 = 5.0;
/// To move on to another tile, and to do so if it is turned.
const NEXT_TILE: [f64; 2] = [200.0, 500.0];
/// To store each element, while the next tile is multiplied.
const STORE: f64 = 0.045;
/// To store the last tile, for each element and for each column.
const LAST_STORE: [f64; 2] = [0.02, 5.0];
/// For the second kernel of a split product, and for each sum that it adds.
const ADDING: [f64; 2] = [2400.0, 0.003];

/// The ways of cutting up a product that a rung may use.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Cuts {
    Whole,
    MaySplit,
    Turned,
}

/// A way of doing a product.
pub(crate) struct Fit {
    pub tile: Tile,
    pub tiling: Tiling,
    /// How long it should take, beyond the cost of any launch.
    pub nanoseconds: f64,
}

/// The way that should be quickest on `sms` SMs, for a `k` above 0. It fails if C has too
/// many tiles.
pub(crate) fn choose(problem: &Problem, sms: usize, cuts: Cuts) -> Result<Fit> {
    let (turned, depth) = (cuts == Cuts::Turned, depth(problem.shape.k));
    let mut fits = Vec::new();
    for &(sides, multiplying) in if turned { &TURNED[..] } else { &TILES } {
        let tile = Tile { depth, turned, ..Tile::filling_an_sm(sides) };
        let Ok(whole) = Tiling::new(tile.view(problem).shape, sides) else { continue };
        // The parts fill one wave or half of one, and the scratch memory has room for a
        // large tile from each SM.
        let may_split =
            cuts == Cuts::MaySplit && whole.area() <= LARGE.sides.iter().product();
        let most = if may_split { sms / (whole.tiles() % sms).max(1) } else { 1 };
        for parts in [1, most.div_ceil(2), most] {
            let tiling = whole.split(sms, parts, depth);
            let nanoseconds = estimate(problem, tile, multiplying, &tiling, sms);
            fits.push(Fit { tile, tiling, nanoseconds });
        }
    }
    let quickest =
        fits.into_iter().min_by(|a, b| a.nanoseconds.total_cmp(&b.nanoseconds));
    quickest.context("C has over 2^30 tiles; split it into pieces")
}

/// The steps in a stage: as few as `k` allows without needing another stage.
fn depth(k: usize) -> usize {
    k.div_ceil(k.div_ceil(PANEL)).next_multiple_of(WGMMA_K)
}

/// The nanoseconds that the busiest SM takes.
fn estimate(
    problem: &Problem,
    tile: Tile,
    multiplying: f64,
    tiling: &Tiling,
    sms: usize,
) -> f64 {
    let Problem { shape: Shape { m, n, k }, a, b, .. } = tile.view(problem);
    let [rows, columns] =
        [tile.sides[0].min(m), tile.sides[1].min(n)].map(|it| it as f64);
    let (area, turned) = (rows * columns, usize::from(tile.turned));
    let loading =
        rows * LOAD[turned] * slowness(a) + columns * LOAD[1 - turned] * slowness(b);
    let stage = loading.max(multiplying * tile.depth as f64 / PANEL as f64);
    let along = |steps: usize| steps.div_ceil(tile.depth) as f64 * stage;

    let parts = tiling.split_tiles() * tiling.parts();
    let waves = (tiling.jobs() - parts).div_ceil(sms) as f64;
    let whole = waves * (along(k).max(area * STORE) + NEXT_TILE[turned]);
    let split = match parts {
        0 => 0.0,
        _ => along(tiling.depth()) + ADDING[0] + parts as f64 * area * ADDING[1],
    };
    whole + split + area * LAST_STORE[0] + tile.sides[1] as f64 * LAST_STORE[1]
}

/// An operand that is off a chunk will have been copied to better rows.
fn slowness(operand: Operand) -> f64 {
    let straddles = operand.starts_on(CHUNK, 2) && !operand.starts_on(2 * CHUNK, 2);
    if straddles { STRADDLING } else { 1.0 }
}
