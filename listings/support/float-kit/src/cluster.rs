//! Choosing the blocks that hold a row in their shared memory.

use std::sync::Arc;

use anyhow::Result;
use cuda_kit::Defines;
use cuda_kit::launch::grid;
use cudarc::driver::sys::CUdevice_attribute::CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN as MOST_SHARED;
use cudarc::driver::sys::CUfunction_attribute::CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES as MOST_DYNAMIC;
use cudarc::driver::{CudaModule, CudaStream, LaunchConfig};

use crate::float::{Float, defines};
use crate::team::{Team, Widths};

/// The host's side of `floats/cluster.cuh` and `floats/staged.cuh`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cluster {
    blocks: usize,
    threads: usize,
    /// The elements that each block holds, and their bytes.
    part: usize,
    bytes: usize,
}

const KIB: usize = 1024;
const LINE: usize = 128;
/// Every card with clusters allows this many blocks in one.
const MOST_BLOCKS: usize = 8;
/// An SM of Hopper's has room for two such parts.
const MOST_BYTES: usize = 112 * KIB;

impl Cluster {
    /// The cluster for a row, or `None` if it has over 896 KiB.
    // ANCHOR: for_row
    pub fn for_row<T: Float>(columns: usize) -> Option<Self> {
        let row = columns.checked_mul(size_of::<T>())?.max(1);
        let blocks = row.div_ceil(32 * KIB).next_power_of_two().min(MOST_BLOCKS);
        let bytes = row.div_ceil(blocks).checked_next_multiple_of(LINE)?;
        let threads = bytes.div_ceil(128).next_power_of_two().clamp(64, 512);
        let part = bytes / size_of::<T>();
        (bytes <= MOST_BYTES).then_some(Self { blocks, threads, part, bytes })
    }
    // ANCHOR_END: for_row

    /// Whether a cluster is quicker than a [`Team`] for rows of `columns`.
    // ANCHOR: beats_team
    pub fn beats_team<T: Float>(columns: usize) -> bool {
        match Team::for_row::<T>(columns) {
            // A longer row needs a team that has an SM to itself.
            Some(team) if columns <= 16_384 => {
                let is_ragged = !columns.is_multiple_of(T::PACK);
                let is_sparse = columns < 3 * T::PACK * team.threads();
                (is_ragged || is_sparse) && columns > 2048 * size_of::<T>()
            }
            _ => true,
        }
    }
    // ANCHOR_END: beats_team

    /// The elements that each block holds, which the kernel is told.
    pub fn part(self) -> i32 {
        self.part as i32
    }

    /// Both forms of the kernel `name`, from the module that `compile` makes with this
    /// cluster's defines. It is `None` if the card cannot run such a cluster.
    pub fn load<T: Float>(
        self,
        stream: &CudaStream,
        name: &str,
        compile: impl FnOnce(Defines) -> Result<Arc<CudaModule>>,
    ) -> Result<Option<Widths>> {
        let context = stream.context();
        if context.compute_capability()? < (9, 0)
            || cuda_kit::nvrtc_version()? < (12, 1)
        {
            return Ok(None);
        }
        // Plans for other lengths share the kernel, so all give it the same limit. The
        // spare KiB is for its static shared memory.
        let limit = context.attribute(MOST_SHARED)? - KIB as i32;
        let one = self.grid(1)?;
        if one.shared_mem_bytes > limit as u32 {
            return Ok(None);
        }
        let defines = defines::<T>()
            .set("TEAM_THREADS", self.threads)
            .set("CLUSTER_BLOCKS", self.blocks);
        let kernel = Widths::load(&compile(defines)?, name)?;
        for form in [&kernel.wide, &kernel.narrow] {
            form.set_attribute(MOST_DYNAMIC, limit)?;
            if form.occupancy_max_active_clusters(one, stream)? == 0 {
                return Ok(None);
            }
        }
        Ok(Some(kernel))
    }

    /// A grid with a cluster for each of `rows`.
    pub fn grid(self, rows: usize) -> Result<LaunchConfig> {
        let config = grid(rows * self.blocks, self.threads)?;
        // A skewed part starts up to a line late.
        Ok(LaunchConfig { shared_mem_bytes: (self.bytes + LINE) as u32, ..config })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cluster_holds_its_row_with_under_a_line_a_block_to_spare() {
        fn check<T: Float>() {
            let longest = MOST_BLOCKS * MOST_BYTES / size_of::<T>();
            for columns in 1..=longest {
                let Cluster { blocks, part, .. } =
                    Cluster::for_row::<T>(columns).unwrap();
                let spare = (blocks * part).checked_sub(columns).unwrap();
                assert!(
                    spare * size_of::<T>() < blocks * LINE && blocks <= MOST_BLOCKS
                );
                assert!(part.is_multiple_of(T::PACK));
            }
            assert_eq!(Cluster::for_row::<T>(longest + 1), None);
            assert_eq!(Cluster::for_row::<T>(usize::MAX), None);
        }
        check::<f32>();
        check::<half::bf16>();
    }
}
