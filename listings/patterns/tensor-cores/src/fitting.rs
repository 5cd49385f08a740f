//! The ways in which Hopper's tiles can cover a product.

use anyhow::Result;
use kernels::tensor_cores::persistent::{PANEL, WGMMA_K};
use matmul::Shape;
use matmul::engine::cost::least;
use matmul::engine::{Problem, Tiling};

use crate::estimate::{self, misalignment};
use crate::hopper::{LARGE, Tile, clusters_on};

/// The rows that a tile can have, and the most columns for which each leaves registers.
const HEIGHTS: [(usize, usize); 3] = [(192, 192), (128, 256), (64, 256)];

/// The sizes of a cluster that pools its sums.
const POOLS: [usize; 4] = [2, 3, 4, 8];

/// A kind of tile, or of tiling.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Cut {
    Whole,
    Split,
    Pooled,
    Turned,
    Shared,
}

/// A way of doing a product.
#[derive(Clone, Copy)]
pub(crate) struct Fit {
    pub cut: Cut,
    pub tile: Tile,
    pub tiling: Tiling,
    /// How long it should take, beyond the cost of any launch.
    pub nanoseconds: f64,
}

/// Of the ways with one of the `cuts`, the one that should be quickest on `sms` SMs, for a
/// `k` above 0. If there is none it takes whole tiles, and fails if C has too many.
pub(crate) fn choose(problem: &Problem, sms: usize, cuts: &[Cut]) -> Result<Fit> {
    let mut fits = all(problem, sms, cuts);
    if fits.is_empty() {
        fits = all(problem, sms, &[Cut::Whole]);
    }
    Ok(least(fits.into_iter().map(|fit| (fit.nanoseconds, fit, fit.tiling)))?.0)
}

fn all(problem: &Problem, sms: usize, cuts: &[Cut]) -> Vec<Fit> {
    let mut fits = Vec::new();
    for &cut in cuts {
        for tile in tiles(problem, cut) {
            let Some(tiling) = whole(problem, tile, sms) else { continue };
            let tilings = splits(cut, tile, tiling, sms).into_iter();
            fits.extend(tilings.map(|tiling| {
                let nanoseconds = estimate::nanoseconds(problem, tile, &tiling, sms);
                Fit { cut, tile, tiling, nanoseconds }
            }));
        }
    }
    fits
}

/// Every tile of this `cut`, whether or not it suits the shape.
fn tiles(problem: &Problem, cut: Cut) -> Vec<Tile> {
    let k = problem.shape.k;
    // As few steps as `k` allows without needing another stage.
    let depth = k.div_ceil(k.div_ceil(PANEL)).next_multiple_of(WGMMA_K);
    let plain = Tile { depth, ..LARGE };
    let turned = Tile { turned: true, ..plain };
    let kinds = match cut {
        Cut::Whole | Cut::Split => vec![plain],
        Cut::Pooled => POOLS.map(|pool| Tile { pool, ..plain }).to_vec(),
        Cut::Turned => vec![turned],
        // The slower an operand is to fetch, the more blocks it pays to share it among.
        Cut::Shared => Vec::from_iter([plain, turned].into_iter().flat_map(|tile| {
            let sizes = [2, 4].into_iter().take(misalignment(tile.view(problem).b));
            sizes.map(move |cluster| Tile { cluster, ..tile })
        })),
    };
    let mut tiles = Vec::new();
    for kind in kinds {
        let step = width_step(problem, kind);
        for (rows, most) in HEIGHTS {
            let widths = (step..=most).step_by(step);
            tiles.extend(widths.map(|columns| kind.filling_an_sm([rows, columns])));
        }
    }
    tiles
}

/// What the width of `tile` is a multiple of. A strip can start at any of A's stored rows,
/// but within a row only at a whole panel.
fn width_step(problem: &Problem, tile: Tile) -> usize {
    if tile.turned && !problem.transposed[0] { 16 } else { PANEL }
}

/// The tiling with no parts, unless it has too many tiles or a smaller tile would do as well.
fn whole(problem: &Problem, tile: Tile, sms: usize) -> Option<Tiling> {
    let (shape @ Shape { m, n, .. }, step) =
        (tile.view(problem).shape, width_step(problem, tile));
    let ([height, columns], rows) = (tile.span(), tile.sides[0]);
    let waves =
        |columns| (m.div_ceil(height) * n.div_ceil(columns)).div_ceil(tile.room(sms));
    let is_too_high =
        height >= m + PANEL * tile.cluster || (tile.cluster > 1 && rows >= m);
    let is_too_wide = columns >= n + step
        || (tile.turned && columns > step && waves(columns - step) == waves(columns));
    Tiling::new(shape, tile.span()).ok().filter(|_| !is_too_high && !is_too_wide)
}

/// The tilings that `cut` makes of a `whole` one.
fn splits(cut: Cut, tile: Tile, whole: Tiling, sms: usize) -> Vec<Tiling> {
    match cut {
        Cut::Whole | Cut::Turned => vec![whole],
        // Clusters of four leave SMs idle, which is too dear for more than one wave.
        Cut::Shared if tile.cluster > 2 && whole.tiles() > tile.room(sms) => vec![],
        Cut::Shared => vec![whole],
        // The scratch memory has room for a large tile from each SM.
        Cut::Split if whole.area() > LARGE.sides.iter().product() => vec![],
        Cut::Split => {
            // The parts fill one wave or half of one.
            let most = sms / (whole.tiles() % sms).max(1);
            let split =
                [most.div_ceil(2), most].map(|it| whole.split(sms, it, tile.depth));
            split.into_iter().filter(|tiling| tiling.parts() > 1).collect()
        }
        Cut::Pooled => {
            let tiling = whole.split(usize::MAX, tile.pool, tile.depth);
            // The inbox must leave room for a ring that is long enough.
            let fits = whole.tiles() <= clusters_on(sms, tile.pool) && tile.stages >= 4;
            // Neighbours in such a cluster load nothing in common, which a long part notices.
            let pays = whole.sides().contains(&1) || tiling.depth() <= 12 * tile.depth;
            Vec::from_iter(
                (tiling.parts() == tile.pool && fits && pays).then_some(tiling),
            )
        }
    }
}
