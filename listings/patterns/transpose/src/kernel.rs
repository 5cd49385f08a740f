//! A compiled kernel: which matrices it suits, and how it is launched on one.

use anyhow::Result;
use cuda_kit::launch::{grid, tiles};
use cudarc::driver::{CudaFunction, LaunchConfig};
use kernels::transpose::thin;

/// How a kernel shares a matrix among its blocks.
#[derive(Clone, Copy)]
pub(crate) enum Form {
    /// A block for each `tile`, given as rows and columns.
    Tiles { tile: [usize; 2], block: [usize; 2] },
    /// The same with `extra` rows above the matrix, at any alignment. The matrix must have
    /// at least the `fewest` rows and elements.
    Skewed { tile: [usize; 2], threads: usize, extra: usize, fewest: [usize; 2] },
    /// A block for as many whole records as fit in `words`. The fields lie along side
    /// number `short`, which is at most `most_fields`.
    Thin { short: usize, most_fields: usize, words: usize },
}

pub(crate) struct Kernel {
    pub function: CudaFunction,
    pub form: Form,
    /// The elements in one access.
    pub pack: usize,
    /// The elements in the largest matrix that it should be given.
    pub most: usize,
}

impl Kernel {
    // ANCHOR: suits
    /// Whether it can take `shape`, in buffers whose addresses are both a multiple of
    /// `alignment` elements.
    pub fn suits(&self, shape: [usize; 2], alignment: usize) -> bool {
        let is_whole = |elements: usize| elements.is_multiple_of(self.pack);
        let [rows, columns] = shape;
        if rows * columns > self.most {
            return false;
        }
        match self.form {
            Form::Tiles { .. } => [rows, columns, alignment].into_iter().all(is_whole),
            Form::Skewed { fewest, .. } => {
                rows >= fewest[0] && rows * columns >= fewest[1]
            }
            Form::Thin { short, most_fields, .. } => {
                let (fields, length) = (shape[short], shape[1 - short]);
                fields <= most_fields && is_whole(length) && is_whole(alignment)
            }
        }
    }
    // ANCHOR_END: suits

    /// The grid for a `shape` that it suits, and the arguments that follow the buffers.
    pub fn geometry(&self, shape: [usize; 2]) -> Result<(LaunchConfig, Vec<i32>)> {
        let (config, sizes) = match self.form {
            Form::Tiles { tile, block } => (tiles(shape, tile, block)?, &shape[..]),
            Form::Skewed { tile, threads, extra, .. } => {
                (tiles([shape[0] + extra, shape[1]], tile, [threads, 1])?, &shape[..])
            }
            Form::Thin { short, words, .. } => {
                let (length, fields) = (shape[1 - short], shape[short]);
                let shift = (words / fields).ilog2() as usize;
                let blocks = length.div_ceil(self.pack << shift);
                (grid(blocks, thin::THREADS)?, &[length, fields, shift][..])
            }
        };
        Ok((config, sizes.iter().map(|&size| size as i32).collect()))
    }
}
