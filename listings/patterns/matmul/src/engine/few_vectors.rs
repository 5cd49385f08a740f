//! A matrix times a few vectors at a time, which wait in shared memory.

use anyhow::Result;
use kernels::matmul::matrix_vector::{THREADS, WARPS};

use super::problem::Problem;
use super::tiling::Tiling;
use super::vectors::{Product, Recast};
use super::workshop::Recipe;
use crate::shape::Shape;

/// The most vectors that a block takes. Any more need another pass over the matrix.
pub const MOST_VECTORS: usize = 8;

/// With fewer chunks, a split saves less than its second kernel costs. The first is for a
/// card that would otherwise be half idle.
const DEEP: [usize; 2] = [4, 8];
/// The blocks that it takes to keep an SM's share of the memory busy.
const BLOCKS_AN_SM: usize = 4;

/// Whether C is so thin that its tiles would be mostly empty, and k long enough to keep
/// this kernel's threads busy. A second pass over B pays only where tiles would need a split
/// that is too short to be worth it.
pub fn suit(Shape { m, n, k }: Shape) -> bool {
    let passes = if m < n && k < 512 { 2 } else { 1 };
    m.min(n) <= passes * MOST_VECTORS && k >= 128
}

/// Recasts `problem` for `source`, which is or includes `matrix_vector.cu`, on a card of
/// `sms` SMs.
pub fn product(source: &'static str, problem: &Problem, sms: usize) -> Result<Product> {
    let recast = Recast::new(problem);
    let Recast { shape, matrix, along_k, element_bytes, .. } = recast;
    let few = shape.m.next_power_of_two().min(MOST_VECTORS);
    let outputs = if along_k { WARPS * few.min(4) } else { 32 };
    // Between two barriers a block reads 128 bytes a thread.
    let chunk = THREADS * 128 / element_bytes / outputs;
    let recipe = Recipe {
        source,
        entry: "matmul",
        defines: vec![
            ("FEW", few),
            ("ALONG_K", along_k.into()),
            ("IN_QUADS", matrix.comes_in(4, element_bytes).into()),
            ("LARGE", recast.is_large().into()),
        ],
        sizes: vec![
            ("OUTPUTS", outputs),
            ("CHUNK", chunk),
            ("sizeof(Element)", element_bytes),
        ],
        threads: THREADS,
        shared_bytes: 0,
    };
    let mut tiling = Tiling::new(shape, [few, outputs])?;
    if shape.k >= DEEP[usize::from(2 * tiling.tiles() >= sms)] * chunk {
        let parts = (BLOCKS_AN_SM * sms / tiling.tiles()).max(1);
        tiling = tiling.split(usize::MAX, parts, chunk);
    }
    Ok(Product::of(recast, recipe, tiling, [tiling.jobs(), 1, 1]))
}
