//! Cutting a product into jobs.

use anyhow::{Context, Result, ensure};
use cudarc::driver::DeviceRepr;

use crate::shape::Shape;

/// The `Tiling` of `kernels/matmul/tiling.cuh`: C in tiles, and some tiles in parts along
/// k.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Tiling {
    pub(crate) scratch: u64,
    rows: i32,
    columns: i32,
    down: i32,
    across: i32,
    band: i32,
    k: i32,
    whole: i32,
    parts: i32,
    depth: i32,
}

// SAFETY: it holds only numbers, laid out as in C.
unsafe impl DeviceRepr for Tiling {}

/// The rows of C in a band, which is about the side of what a large card works on at once.
const BAND_ROWS: usize = 2048;
/// It leaves room in a kernel's `int` for the parts, and for a persistent grid's stride.
const MOST_TILES: usize = 1 << 30;

impl Tiling {
    /// A job for each `[rows, columns]` of a checked `shape`. It fails past 2^30 tiles.
    pub fn new(Shape { m, n, k }: Shape, [rows, columns]: [usize; 2]) -> Result<Self> {
        ensure!(
            (1..=BAND_ROWS).contains(&rows) && (1..=BAND_ROWS).contains(&columns),
            "a tile's sides are from 1 to {BAND_ROWS}, not {rows}x{columns}"
        );
        let (down, across) = (m.div_ceil(rows), n.div_ceil(columns));
        let tiles = down.checked_mul(across).filter(|&tiles| tiles <= MOST_TILES);
        let whole = tiles.context("C has over 2^30 tiles; split it into pieces")?;
        // ANCHOR: band
        // Neighbouring blocks should share the larger operand, so a tall C that is no wider
        // than a band is numbered along its rows.
        let band = if m > n && n <= BAND_ROWS { 1 } else { down.min(BAND_ROWS / rows) };
        // ANCHOR_END: band
        let [rows, columns, down, across, band, k, whole] =
            [rows, columns, down, across, band, k, whole].map(|number| number as i32);
        let (scratch, parts, depth) = (0, 1, k);
        Ok(Self { scratch, rows, columns, down, across, band, k, whole, parts, depth })
    }

    // ANCHOR: split
    /// Leaves whole the tiles that fill waves of `wave`, and cuts each of the rest into at
    /// most `parts`, which start on multiples of `granule` steps. It panics if any of the
    /// three is 0.
    #[must_use]
    pub fn split(self, wave: usize, parts: usize, granule: usize) -> Self {
        let depth = (self.k as usize).div_ceil(parts).next_multiple_of(granule);
        self.split_every(wave, depth)
    }

    /// The same with parts of `depth` steps, of which the last may be shorter.
    #[must_use]
    pub fn split_every(self, wave: usize, depth: usize) -> Self {
        let (k, left_over) = (self.k as usize, self.tiles() % wave);
        if left_over == 0 || depth >= k {
            return self;
        }
        let [whole, parts, depth] =
            [self.tiles() - left_over, k.div_ceil(depth), depth]
                .map(|number| number as i32);
        Self { whole, parts, depth, ..self }
    }
    // ANCHOR_END: split

    /// The tiles of C.
    pub fn tiles(&self) -> usize {
        self.down as usize * self.across as usize
    }

    /// The tiles in a column of C, and in a row.
    pub fn sides(&self) -> [usize; 2] {
        [self.down as usize, self.across as usize]
    }

    /// Whether successive tiles need the same rows of A, and whether the same columns of B.
    pub fn neighbours_share(&self) -> [bool; 2] {
        [self.band == 1 && self.across > 1, self.band > 1]
    }

    /// The tiles that are in parts.
    pub fn split_tiles(&self) -> usize {
        self.tiles() - self.whole as usize
    }

    /// The parts that each of those is in, or 1 if there are none.
    pub fn parts(&self) -> usize {
        self.parts as usize
    }

    /// The most steps in a part.
    pub fn depth(&self) -> usize {
        self.depth as usize
    }

    /// The whole tiles and the parts.
    pub fn jobs(&self) -> usize {
        self.whole as usize + self.split_tiles() * self.parts()
    }

    /// The elements in a tile.
    pub fn area(&self) -> usize {
        self.rows as usize * self.columns as usize
    }

    /// The floats that the parts take.
    pub fn scratch_len(&self) -> usize {
        self.split_tiles() * self.parts() * self.area()
    }
}
