//! The ways in which `fitted_tiles.cu` is compiled, and what each costs on Hopper.

/// One way of compiling `fitted_tiles.cu`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tile {
    /// The rows and columns of C for a block.
    pub sides: [usize; 2],
    /// The rows and columns of C for a thread.
    pub patch: [usize; 2],
    /// The blocks whose registers must fit on an SM together.
    pub resident: usize,
    /// The steps in a stage.
    pub depth: usize,
    /// The stages in the pipeline.
    pub stages: usize,
    /// The pieces in which a stage's copies are started.
    pub pieces: usize,
    /// The steps before the first piece.
    pub delay: usize,
    /// The `step`, `lone_step` and `element` of its [`Cost`](super::cost::Cost).
    pub nanoseconds: [f64; 3],
}

// ANCHOR: tiles
const fn tile(
    sides: [usize; 2],
    patch: [usize; 2],
    resident: usize,
    [depth, stages]: [usize; 2],
    [pieces, delay]: [usize; 2],
    nanoseconds: [f64; 3],
) -> Tile {
    Tile { sides, patch, resident, depth, stages, pieces, delay, nanoseconds }
}

/// The tiles for a B that is copied in quads, largest first.
pub const TILES: &[Tile] = &[
    tile([128, 256], [8, 16], 1, [8, 3], [1, 3], [152.0, 152.0, 0.14]),
    tile([64, 128], [8, 8], 3, [16, 3], [4, 0], [39.3, 43.7, 0.11]),
    tile([64, 128], [8, 8], 4, [8, 4], [1, 0], [43.4, 52.2, 0.074]),
    tile([128, 64], [8, 8], 3, [16, 3], [4, 0], [40.5, 44.2, 0.13]),
    tile([64, 64], [8, 4], 4, [8, 4], [1, 0], [24.0, 26.6, 0.067]),
    tile([32, 128], [4, 8], 4, [16, 4], [4, 0], [22.2, 24.7, 0.12]),
    tile([32, 64], [4, 4], 6, [8, 6], [1, 0], [14.5, 17.1, 0.08]),
    tile([64, 32], [4, 4], 6, [16, 4], [1, 0], [15.4, 18.4, 0.076]),
    tile([32, 32], [4, 4], 8, [16, 4], [1, 0], [11.4, 14.1, 0.1]),
];
// ANCHOR_END: tiles

/// The same for a B that lies as the stage does, but is copied an element at a time.
pub const FOR_RAGGED_B: &[Tile] = &[
    tile([128, 256], [8, 16], 1, [8, 4], [1, 0], [162.0, 162.0, 0.12]),
    tile([128, 128], [8, 8], 2, [16, 3], [4, 0], [85.2, 85.2, 0.061]),
    tile([64, 128], [8, 8], 3, [8, 4], [1, 2], [44.6, 48.0, 0.054]),
    tile([64, 64], [8, 4], 4, [8, 4], [1, 0], [24.9, 27.1, 0.058]),
    tile([32, 128], [4, 8], 4, [16, 4], [4, 0], [25.1, 29.4, 0.076]),
    tile([32, 64], [4, 4], 6, [8, 6], [1, 0], [15.4, 21.2, 0.06]),
    tile([64, 32], [4, 4], 6, [16, 4], [1, 0], [17.1, 20.5, 0.06]),
    tile([32, 32], [4, 4], 8, [16, 4], [1, 0], [9.9, 18.1, 0.083]),
];

/// The same for a transposed B.
pub const FOR_TRANSPOSED_B: &[Tile] = &[
    tile([128, 256], [8, 16], 1, [16, 3], [4, 1], [156.0, 156.0, 0.17]),
    tile([64, 128], [8, 8], 3, [16, 3], [4, 0], [43.2, 45.8, 0.11]),
    tile([128, 64], [8, 8], 3, [16, 3], [4, 0], [44.3, 54.8, 0.13]),
    tile([64, 64], [8, 4], 4, [16, 3], [4, 0], [24.1, 27.1, 0.076]),
    tile([32, 128], [4, 8], 4, [16, 4], [4, 0], [26.8, 29.6, 0.13]),
    tile([32, 64], [4, 4], 6, [16, 4], [1, 0], [17.6, 18.4, 0.059]),
    tile([64, 32], [4, 4], 6, [16, 4], [1, 0], [17.9, 20.1, 0.063]),
    tile([32, 32], [4, 4], 8, [16, 4], [1, 0], [10.8, 14.6, 0.12]),
];
