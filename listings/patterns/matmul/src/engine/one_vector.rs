//! A matrix times one vector at a time, with as many threads for each sum as suits.

use anyhow::Result;

use super::problem::Problem;
use super::tiling::Tiling;
use super::vectors::{Product, Recast};
use super::workshop::Recipe;
use crate::shape::Shape;

/// The most vectors, each of which is another pass over the matrix.
const MOST_VECTORS: usize = 256;
/// A matrix of this many bytes is not all in the L2, so its loads take longer to arrive.
const LARGE: usize = 32 << 20;
const MOST_THREADS: usize = 1024;
/// With more parts, adding them up would take longer than making them.
const MOST_PARTS: usize = 128;

/// Whether the kernel can do `shape` at all.
pub fn takes(Shape { m, n, .. }: Shape) -> bool {
    m.min(n) <= MOST_VECTORS
}

// ANCHOR: suits
/// Whether there is one vector, or so little to do that the shortest kernel wins.
pub fn suits(problem: &Problem) -> bool {
    let Shape { m, n, k } = problem.shape;
    let recast = Recast::new(problem);
    // Loads of a single element cannot keep up with a large matrix.
    let keeps_up = run(&recast) > 1 || recast.matrix_bytes() < LARGE;
    // Each element of a vector with gaps costs a sector.
    let most_work = if recast.vectors.start_on(1, recast.element_bytes) {
        1 << 21
    } else {
        1 << 19
    };
    let is_tiny = m * n <= 1 << 15 && m * n * k <= most_work;
    is_tiny || (m.min(n) == 1 && keeps_up)
}
// ANCHOR_END: suits

/// The elements in a load: 16 bytes of them if the alignment allows, or else one.
fn run(Recast { vectors, matrix, along_k, element_bytes, .. }: &Recast) -> usize {
    let wide = 16 / element_bytes;
    let vectors_allow = !along_k || vectors.start_on(wide, *element_bytes);
    if matrix.comes_in(wide, *element_bytes) && vectors_allow { wide } else { 1 }
}

/// How a block's threads are arranged.
struct Team {
    /// The threads that share each sum.
    sharers: usize,
    /// The sets of sharers in a block.
    groups: usize,
    /// The runs that a thread asks for together.
    at_once: usize,
    /// Whether blocks should also share each sum.
    splits: bool,
}

// ANCHOR: along
/// The team for `rows` of `runs` each, which run along k.
fn along(rows: usize, runs: usize, at_once: usize, sms: usize) -> Team {
    let for_one_round = runs.div_ceil(at_once);
    let to_fill_the_card = MOST_THREADS * sms / rows;
    // A team of 16 reads two whole cache lines at a time.
    let wanted = to_fill_the_card.max(for_one_round / 4).max(16);
    let sharers = wanted.min(for_one_round).clamp(1, MOST_THREADS).next_power_of_two();
    let splits = for_one_round > 8 * sharers && 4 * rows < sms;
    // A part is added up in quads, so it needs four outputs.
    let (sharers, groups) = if splits { (256, 4) } else { (sharers, 256 / sharers) };
    Team { sharers, groups: groups.max(1), at_once, splits }
}
// ANCHOR_END: along

/// The team for `k` rows of `runs` each, which run across k.
fn across(k: usize, runs: usize, at_once: usize, sms: usize) -> Team {
    // The widest strips that still leave a block for every other SM.
    let groups = 1 << (2 * runs / sms).clamp(2, 32).ilog2();
    let for_one_round = k.div_ceil(at_once).next_power_of_two();
    let sharers = for_one_round.clamp(128 / groups, MOST_THREADS / groups);
    if groups < 8 && for_one_round > 2 * sharers {
        let groups = (runs / 2).clamp(4, 16).next_power_of_two();
        return Team { sharers: 512 / groups, groups, at_once, splits: true };
    }
    Team { sharers, groups, at_once, splits: false }
}

/// Recasts `problem`, which the kernel [`takes`], for `source`, which is or includes
/// `one_vector.cu`, on a card of `sms` SMs.
pub fn product(source: &'static str, problem: &Problem, sms: usize) -> Result<Product> {
    let recast = Recast::new(problem);
    let (Shape { m, n, k }, run) = (recast.shape, run(&recast));
    let deep = run == 1 || recast.matrix_bytes() >= LARGE;
    let (team, [steps, own]) = match recast.along_k {
        true => (along(m * n, k / run, if deep { 8 } else { 2 }, sms), [run, 1]),
        false => {
            (across(k, n / run, if deep { 8 } else { 4 }, sms.div_ceil(m)), [1, run])
        }
    };
    let Team { sharers, groups, at_once, splits } = team;
    let (threads, outputs) = (sharers * groups, groups * own);
    let recipe = Recipe {
        source,
        entry: "matmul",
        defines: vec![
            ("SHARERS", sharers),
            ("GROUPS", groups),
            ("ALONG_K", recast.along_k.into()),
            ("RUN", run),
            ("AT_ONCE", at_once),
        ],
        sizes: vec![("OUTPUTS", outputs), ("sizeof(Element)", problem.element_bytes)],
        threads,
        shared_bytes: 0,
    };
    let mut tiling = Tiling::new(recast.shape, [1, outputs])?;
    if splits {
        let parts =
            (MOST_THREADS * sms / threads / tiling.tiles()).clamp(1, MOST_PARTS);
        tiling = tiling.split(usize::MAX, parts, at_once * sharers * steps);
    }
    let grid = [n.div_ceil(outputs), m, tiling.parts()];
    Ok(Product::of(recast, recipe, tiling, grid))
}
