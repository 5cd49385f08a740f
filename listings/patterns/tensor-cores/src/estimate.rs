//! How long a Hopper kernel should take. Times are nanoseconds, fitted to an H100's.

use kernels::tensor_cores::persistent::{CHUNK, PANEL};
use matmul::Shape;
use matmul::engine::{Operand, Problem, Tiling};

use crate::hopper::Tile;

// ANCHOR: stage
/// For each multiply-add.
const MULTIPLY: f64 = 0.000_25;
/// For the copy engine to fetch 128 bytes of a row: if rows start on cache lines, if they
/// start only on sectors, and if they start only on chunks.
const FETCH: [f64; 3] = [0.75, 0.9, 1.67];
/// The share of that which is not hidden when every SM is loading.
const CROWDING: f64 = 0.68;
/// For any stage, however small.
const LEAST: f64 = 80.0;

/// The time for a stage, while the share `busy` of the SMs have a job.
fn stage(view: &Problem, tile: Tile, tiling: &Tiling, busy: f64) -> f64 {
    let Problem { shape: Shape { m, n, .. }, a, b, transposed, .. } = *view;
    let Tile { sides: [rows, columns], depth, cluster, .. } = tile;
    let loading = |operand, side: usize, along_k: bool| {
        let pieces = if along_k { side } else { side.div_ceil(PANEL) * depth };
        pieces as f64 * FETCH[misalignment(operand)]
    };
    let of_a = loading(a, rows.min(m), !transposed[0]);
    let of_b = loading(b, columns.min(n), transposed[1]) / cluster as f64;
    let multiplying = (rows * columns * depth) as f64 * MULTIPLY;
    let [a_share, b_share] = shares(tile, tiling);
    let crowding = (of_a * a_share + of_b * b_share) * busy * CROWDING;
    multiplying.max(of_a + of_b).max(LEAST) + crowding
}
// ANCHOR_END: stage

/// Which of the times in [`FETCH`] applies to `operand`.
pub(crate) fn misalignment(operand: Operand) -> usize {
    // One that is off a chunk will have been copied to better rows.
    let is_padded = !operand.starts_on(CHUNK, 2);
    if is_padded || operand.starts_on(PANEL, 2) || (operand.pitch as usize) < PANEL {
        0
    } else if operand.starts_on(2 * CHUNK, 2) {
        1
    } else {
        2
    }
}

/// How much a block's loads of A, and of B, add to the crowd. It is less for the operand
/// that its neighbour is loading too.
fn shares(tile: Tile, tiling: &Tiling) -> [f64; 2] {
    let is_in_cluster = tile.cluster > 1 || tile.pool > 1;
    tiling.neighbours_share().map(|it| if it && !is_in_cluster { 0.73 } else { 1.0 })
}

/// To set up the barriers and fetch the maps, and to move on to another tile.
const STARTING: f64 = 350.0;
const NEXT_TILE: f64 = 420.0;
/// For the copy engine to store each element, or where it cannot, for a warp to store each
/// column.
const STORE: [f64; 2] = [0.043, 7.7];
/// The last tile has no other to hide its stores. It adds this share of them, and this for
/// each column.
const LAST_STORE: [f64; 2] = [0.54, 2.0];
/// For the second kernel of a split product, and for each sum that it adds.
const ADDING: [f64; 2] = [1830.0, 0.0023];
/// For a cluster to pool its sums, and for each of a block's.
const POOLING: [f64; 2] = [1000.0, 0.16];
/// What turned tiles add, and what each further block adds to a cluster that shares.
const TURNING: f64 = 250.0;
const SHARING: f64 = 550.0;

/// The time that the busiest of `sms` SMs takes, beyond the cost of any launch.
pub(crate) fn nanoseconds(
    problem: &Problem,
    tile: Tile,
    tiling: &Tiling,
    sms: usize,
) -> f64 {
    let (view, room) = (tile.view(problem), tile.room(sms));
    let Shape { m, n, k } = view.shape;
    let area = (tile.sides[0].min(m) * tile.sides[1].min(n)) as f64;
    let along = |steps: usize, at_once: usize| {
        let busy = (at_once * tile.cluster) as f64 / sms as f64;
        steps.div_ceil(tile.depth) as f64 * stage(&view, tile, tiling, busy)
    };
    let store = match problem.c.comes_in(CHUNK, 2) {
        true => area * STORE[0],
        false => tile.sides[1] as f64 * STORE[1],
    };

    let parts = tiling.split_tiles() * tiling.parts();
    let whole = tiling.jobs() - parts;
    let in_waves = match whole.div_ceil(room) {
        0 => 0.0,
        waves => waves as f64 * (along(k, whole / waves).max(store) + NEXT_TILE),
    };
    let sums = parts as f64 * area;
    let in_parts = match (parts, tile.pool) {
        (0, _) => 0.0,
        (_, 1) => along(tiling.depth(), parts) + ADDING[0] + sums * ADDING[1],
        _ => along(tiling.depth(), parts) + POOLING[0] + area * POOLING[1],
    };
    let extras = f64::from(tile.turned) * TURNING + (tile.cluster - 1) as f64 * SHARING;
    let ending = store * LAST_STORE[0] + tile.sides[1] as f64 * LAST_STORE[1];
    STARTING + in_waves + in_parts + ending + extras
}
