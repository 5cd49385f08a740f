//! The scratch memory that one step leaves for the next.

use std::sync::Arc;

use anyhow::Result;
use cuda_kit::{address, zeros};
use cudarc::driver::{CudaSlice, CudaStream, CudaViewMut, DeviceRepr, ValidAsZeroBits};

/// `Tally` in `level.cuh`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Tally {
    pub vertices: usize,
    pub edges: usize,
}

/// `Level` in `level.cuh`.
#[repr(C)]
pub struct Level {
    frontier: u64,
    ends: u64,
    tally: u64,
    next: u64,
    next_degrees: u64,
    next_tally: u64,
    spare_tally: u64,
    depth: usize,
    vertices: usize,
}

// SAFETY: both are made of 64-bit numbers, for which any bits are valid.
unsafe impl DeviceRepr for Tally {}
// SAFETY: likewise.
unsafe impl ValidAsZeroBits for Tally {}
// SAFETY: likewise.
unsafe impl DeviceRepr for Level {}

/// Two lists, which take turns to be read and written, and three tallies: one to read,
/// one to add to and one to zero. All are used on one stream only.
pub struct Frontiers {
    lists: [CudaSlice<u32>; 2],
    degrees: [CudaSlice<u64>; 2],
    tallies: CudaSlice<Tally>,
}

impl Frontiers {
    /// A vertex is found only once, so no frontier is longer than `vertices`.
    pub fn new(stream: &Arc<CudaStream>, vertices: usize) -> Result<Self> {
        Ok(Self {
            lists: [zeros(stream, vertices)?, zeros(stream, vertices)?],
            degrees: [zeros(stream, vertices)?, zeros(stream, vertices)?],
            tallies: zeros(stream, 3)?,
        })
    }

    /// The argument of the step that leaves the frontier at `depth`.
    pub fn level(&self, depth: usize) -> Level {
        self.turn(depth, depth)
    }

    /// The same after `turn` launches, which may each have gone several levels.
    pub fn turn(&self, turn: usize, depth: usize) -> Level {
        let tally = |ahead| address(&self.tallies.slice((turn + ahead) % 3..));
        let (now, next) = (turn % 2, (turn + 1) % 2);
        Level {
            frontier: address(&self.lists[now]),
            ends: address(&self.degrees[now]),
            tally: tally(0),
            next: address(&self.lists[next]),
            next_degrees: address(&self.degrees[next]),
            next_tally: tally(1),
            spare_tally: tally(2),
            depth,
            vertices: self.lists[0].len(),
        }
    }

    /// The argument of the kernel that makes the frontier at depth 0. The turns repeat
    /// after six levels, so the one before 0 is like 5.
    pub fn before_start(&self) -> Level {
        self.level(5)
    }

    /// Waits for the size of the frontier that `turn` launches have left.
    pub fn tally(&self, turn: usize) -> Result<Tally> {
        Ok(self.tallies.stream().clone_dtoh(&self.tallies)?[turn % 3])
    }

    /// The degrees of the `count` vertices at `depth`.
    pub fn degrees(&mut self, depth: usize, count: usize) -> CudaViewMut<'_, u64> {
        self.degrees[depth % 2].slice_mut(..count)
    }
}
