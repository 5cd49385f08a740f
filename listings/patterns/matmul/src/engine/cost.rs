//! Choosing a tile and a split, by estimating how long each would take.

use anyhow::{Context, Result};

use super::tiling::Tiling;
use super::workshop::SCRATCH_AN_SM;
use crate::shape::Shape;

// ANCHOR: estimate
/// The nanoseconds that an SM spends on a tile.
#[derive(Clone, Copy, Debug)]
pub struct Cost {
    /// The rows and columns of the tile.
    pub tile: [usize; 2],
    /// The steps in a stage.
    pub granule: usize,
    /// For each step along k.
    pub step: f64,
    /// The same, when the SM has no other job to cover this one's waits.
    pub lone_step: f64,
    /// For each element of the tile, to start a job and store its sums.
    pub element: f64,
}

/// The nanoseconds for the second kernel of a split product, and for each sum that it adds.
const ADDING: f64 = 1800.0;
const EACH_SUM: f64 = 0.0012;

impl Cost {
    /// The time for `tiling`, of whose parts `tails` are done by SMs with nothing else.
    fn estimate(&self, shape: Shape, tiling: &Tiling, sms: usize, tails: usize) -> f64 {
        let Shape { m, n, k } = shape;
        let busiest_sm = |jobs: usize, steps: usize| match jobs.div_ceil(sms) as f64 {
            0.0 => 0.0,
            share => {
                let step = self.lone_step.max(share * self.step);
                steps as f64 * step + share * tiling.area() as f64 * self.element
            }
        };
        let parts = tiling.split_tiles() * tiling.parts();
        let sums = parts * self.tile[0].min(m) * self.tile[1].min(n);
        busiest_sm(tiling.jobs() - parts, k)
            + busiest_sm(parts - tails, tiling.depth())
            + if parts > 0 { ADDING + sums as f64 * EACH_SUM } else { 0.0 }
    }
}
// ANCHOR_END: estimate

/// The splits to try, by the half waves that the parts should fill.
const HALF_WAVES: [usize; 7] = [0, 1, 2, 4, 6, 8, 12];

impl Cost {
    /// The ways to tile `shape` with equal parts, which it has only if it `may_split`, and
    /// the time for each. There are none if it has too many tiles.
    pub(super) fn tilings(
        self,
        shape: Shape,
        sms: usize,
        may_split: bool,
    ) -> impl Iterator<Item = (f64, Tiling)> {
        let splits = if may_split { &HALF_WAVES[..] } else { &[0] };
        let whole = Tiling::new(shape, self.tile).ok();
        splits.iter().filter_map(move |half_waves| {
            let left_over = (whole?.tiles() % sms).max(1);
            let parts = (half_waves * sms / (2 * left_over)).max(1);
            let tiling = whole?.split(sms, parts, self.granule);
            let fits = tiling.scratch_len() <= sms * SCRATCH_AN_SM;
            fits.then(|| (self.estimate(shape, &tiling, sms, 0), tiling))
        })
    }

    // ANCHOR: tails
    /// The uneven split of `shape` and its time, unless equal parts leave no SM idle.
    pub(super) fn with_tails(self, shape: Shape, sms: usize) -> Option<(f64, Tiling)> {
        let whole = Tiling::new(shape, self.tile).ok()?;
        let left_over = whole.tiles() % sms;
        // Each of those tiles has some long parts, and a tail for one of the idle SMs.
        let (long, idle) = (sms.checked_div(left_over)?, sms % left_over);
        let tails_an_sm = (idle > 0).then(|| left_over.div_ceil(idle))?;
        // A long part should take as long as those tails, and any job `extra` steps more.
        let extra = (whole.area() as f64 * self.element / self.step) as usize;
        let depth =
            (tails_an_sm * (shape.k + extra) - extra) / (tails_an_sm * long + 1);
        let tiling =
            whole.split_every(sms, depth.max(1).next_multiple_of(self.granule));
        (tiling.parts() == long + 1)
            .then(|| (self.estimate(shape, &tiling, sms, left_over), tiling))
    }
    // ANCHOR_END: tails
}

/// The candidate that should be quickest on `sms` SMs, and its tiling, which has parts
/// only if it `may_split`. It fails if every candidate has too many tiles.
pub fn cheapest<T: Copy>(
    shape: Shape,
    sms: usize,
    candidates: impl IntoIterator<Item = (T, Cost)>,
    may_split: bool,
) -> Result<(T, Tiling)> {
    least(candidates.into_iter().flat_map(|(candidate, cost)| {
        let tilings = cost.tilings(shape, sms, may_split);
        tilings.map(move |(time, tiling)| (time, candidate, tiling))
    }))
}

/// The first of the choices that take the least time. It fails if there are none.
pub fn least<T>(
    choices: impl Iterator<Item = (f64, T, Tiling)>,
) -> Result<(T, Tiling)> {
    let best = choices.min_by(|a, b| a.0.total_cmp(&b.0));
    let (_, candidate, tiling) =
        best.context("C has over 2^30 tiles; split it into pieces")?;
    Ok((candidate, tiling))
}
