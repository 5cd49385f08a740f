//! Choosing the threads that hold a row in their registers.

use std::sync::Arc;

use anyhow::Result;
use cuda_kit::Defines;
use cuda_kit::launch::grid;
use cudarc::driver::{CudaFunction, CudaModule, LaunchConfig};

use crate::float::{Float, defines};

/// The host's side of `floats/team.cuh` and `floats/share.cuh`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Team {
    threads: usize,
    /// The elements that each thread holds.
    items: usize,
}

/// Half of the 64 registers that a thread has when an SM holds 1,024.
const MOST_ITEMS: usize = 32;

impl Team {
    /// The team for one piece of a long row.
    pub const FOR_PIECE: Self = Self { threads: 256, items: MOST_ITEMS };

    /// The team for a whole row, or `None` if it has over 32,768 elements.
    // ANCHOR: for_row
    pub fn for_row<T: Float>(columns: usize) -> Option<Self> {
        let packs = columns.div_ceil(T::PACK).max(1);
        // Two or three loads a thread keep the memory busy, and eight lanes cover a line.
        let mut wanted = packs.div_ceil(3).max(packs.min(8));
        if !columns.is_multiple_of(T::PACK) {
            // Single elements need more lanes to cover even a sector.
            wanted = wanted.max(columns.div_ceil(4).min(2 * T::PACK));
        }
        // Large teams reduce slowly, which 16-bit rows have less loading to hide.
        let most = if size_of::<T>() == 4 { 512 } else { 128 };
        let needed = columns.div_ceil(MOST_ITEMS);
        let threads = wanted.min(most).max(needed).next_power_of_two();
        (threads <= 1024)
            .then(|| Self { threads, items: packs.div_ceil(threads) * T::PACK })
    }
    // ANCHOR_END: for_row

    /// The threads in the team.
    pub fn threads(self) -> usize {
        self.threads
    }

    /// The most elements that it holds.
    pub fn capacity(self) -> usize {
        self.threads * self.items
    }

    /// What compiles a kernel for this team and for `T`.
    pub fn defines<T: Float>(self) -> Defines {
        defines::<T>()
            .set("TEAM_THREADS", self.threads)
            .set("TEAM_ITEMS", self.items)
            .require(format!("BLOCK == {}", self.block()))
    }

    /// A grid with at least `teams` teams.
    pub fn grid(self, teams: usize) -> Result<LaunchConfig> {
        grid(teams.div_ceil(self.block() / self.threads), self.block())
    }

    fn block(self) -> usize {
        if self.threads > 32 { self.threads } else { 128 }
    }
}

/// A kernel in two forms: one that moves 16 bytes at a time, and one for any address.
pub struct Widths {
    /// `NAME_wide`.
    pub wide: CudaFunction,
    /// `NAME_narrow`.
    pub narrow: CudaFunction,
}

impl Widths {
    /// Finds both forms of the kernel called `name`.
    pub fn load(module: &Arc<CudaModule>, name: &str) -> Result<Self> {
        let load = |width| module.load_function(&format!("{name}_{width}"));
        Ok(Self { wide: load("wide")?, narrow: load("narrow")? })
    }

    /// The wide form if every row of `columns` is aligned, in matrices that start at
    /// `addresses`.
    pub fn pick<T: Float>(&self, columns: usize, addresses: &[u64]) -> &CudaFunction {
        let is_aligned = addresses.iter().all(|address| address.is_multiple_of(16));
        let is_wide = is_aligned && columns.is_multiple_of(T::PACK);
        if is_wide { &self.wide } else { &self.narrow }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_team_holds_its_row_with_under_a_pack_a_thread_to_spare() {
        fn check<T: Float>() {
            for columns in 1..=32_768 {
                let team = Team::for_row::<T>(columns).unwrap();
                let spare = team.capacity().checked_sub(columns).unwrap();
                assert!(spare < team.threads * T::PACK && team.threads <= 1024);
                assert!(team.items <= MOST_ITEMS);
                assert!(team.threads <= 512 || team.items > MOST_ITEMS / 2);
            }
            assert_eq!(Team::for_row::<T>(32_769), None);
            assert_eq!(Team::for_row::<T>(usize::MAX), None);
        }
        check::<f32>();
        check::<half::bf16>();
    }
}
