//! A matrix times one vector at a time, with as many threads for each sum as suits.

use anyhow::Result;

use super::problem::Problem;
use super::tiling::Tiling;
use super::vectors::{Product, Recast};
use super::workshop::Recipe;
use crate::shape::Shape;

/// The most vectors, each of which is another pass over the matrix.
const MOST_VECTORS: usize = 256;
const MOST_THREADS: usize = 1024;
/// The threads that it takes to keep an SM's share of the memory busy.
const THREADS_AN_SM: usize = 1024;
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
    // Narrow loads cannot keep up with a large matrix.
    let keeps_up = run(&recast) * recast.element_bytes >= 8 || !recast.is_large();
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

/// The most elements that the alignment allows in one load, up to 16 bytes of them.
fn run(&Recast { ref vectors, matrix, along_k, element_bytes, .. }: &Recast) -> usize {
    let is_allowed = |&run: &usize| {
        matrix.comes_in(run, element_bytes)
            && (!along_k || vectors.start_on(run, element_bytes))
    };
    [16, 8, 4]
        .into_iter()
        .map(|bytes| bytes / element_bytes)
        .find(is_allowed)
        .unwrap_or(1)
}

/// How a block's threads are arranged.
struct Team {
    /// The threads that share each sum.
    sharers: usize,
    /// The sets of sharers in a block.
    groups: usize,
    /// Whether blocks should also share each sum.
    splits: bool,
}

// ANCHOR: along
/// The team for `rows` of `runs` each, which run along k. A thread asks for
/// `at_once` of those together.
fn along(rows: usize, runs: usize, at_once: usize, sms: usize) -> Team {
    let for_one_round = runs.div_ceil(at_once);
    let to_fill_the_card = THREADS_AN_SM * sms / rows;
    // Fewer than 16 would read too little of a row at a time, and a row should take
    // only a few rounds.
    let wanted = to_fill_the_card.max(for_one_round / 4).max(16);
    let sharers = wanted.min(for_one_round).clamp(1, MOST_THREADS).next_power_of_two();
    let splits = for_one_round > 8 * sharers && 4 * rows < sms;
    // A part is added up in quads, so it needs four outputs.
    let (sharers, groups) = if splits { (256, 4) } else { (sharers, 256 / sharers) };
    Team { sharers, groups: groups.max(1), splits }
}
// ANCHOR_END: along

/// The team for `k` rows of `runs` each, which run across k.
fn across(k: usize, runs: usize, at_once: usize, sms: usize) -> Team {
    // The widest strips that still leave a block for every other SM.
    let groups = 1 << (2 * runs / sms).clamp(2, 32).ilog2();
    let for_one_round = k.div_ceil(at_once);
    let sharers =
        for_one_round.next_power_of_two().clamp(128 / groups, MOST_THREADS / groups);
    // The narrower a strip, the slower it is to read, and the sooner wide parts win.
    if groups < 8 && for_one_round > groups * sharers {
        let groups = (runs / 2).clamp(4, 16).next_power_of_two();
        return Team { sharers: 512 / groups, groups, splits: true };
    }
    Team { sharers, groups, splits: false }
}

/// Recasts `problem`, which the kernel [`takes`], for `source`, which is or includes
/// `one_vector.cu`, on a card of `sms` SMs.
pub fn product(source: &'static str, problem: &Problem, sms: usize) -> Result<Product> {
    let recast = Recast::new(problem);
    let (Shape { m, n, k }, run) = (recast.shape, run(&recast));
    // Narrow loads and slow ones need more under way. Along k, each comes with one of the
    // vector that is as wide.
    let at_once = match (run * problem.element_bytes, !recast.is_large()) {
        (16, true) if recast.along_k => 2,
        (16, is_small) if is_small || recast.along_k => 4,
        _ => 8,
    };
    let (team, [steps, own]) = match recast.along_k {
        true => (along(m * n, k / run, at_once, sms), [run, 1]),
        false => (across(k, n / run, at_once, sms.div_ceil(m)), [1, run]),
    };
    let Team { sharers, groups, splits } = team;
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
            ("LARGE", recast.is_large().into()),
        ],
        sizes: vec![("OUTPUTS", outputs), ("sizeof(Element)", problem.element_bytes)],
        threads,
        shared_bytes: 0,
    };
    let mut tiling = Tiling::new(recast.shape, [1, outputs])?;
    if splits {
        let parts =
            (THREADS_AN_SM * sms / threads / tiling.tiles()).clamp(1, MOST_PARTS);
        tiling = tiling.split(usize::MAX, parts, at_once * sharers * steps);
    }
    let grid = [n.div_ceil(outputs), m, tiling.parts()];
    Ok(Product::of(recast, recipe, tiling, grid))
}
