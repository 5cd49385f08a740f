//! Launching the kernel that adds up the parts of a split product.

use anyhow::Result;
use cuda_kit::launch::grid;
use cudarc::driver::{CudaFunction, CudaStream};
use hopper_kit::overlap::{self, argument};
use kernels::matmul::split_k::THREADS;

use super::problem::Output;
use super::tiling::Tiling;

/// The parts that a thread asks for at once. Any more are shared with other threads.
const PARTS_A_THREAD: usize = 4;
/// The most threads that share a quad, which leaves a row of the block 256 bytes long.
const MOST_SHARERS: usize = 16;

/// Queues `add_parts`, which may start `early` if the device and the driver allow it.
///
/// # Safety
///
/// `kernel` must be the `add_parts` for `c`'s elements, `c` must be alive, and the last
/// thing queued on `stream` must write every part of `tiling`.
pub(super) unsafe fn add_parts(
    stream: &CudaStream,
    kernel: &CudaFunction,
    c: &Output,
    tiling: &Tiling,
    early: bool,
) -> Result<()> {
    let sharers = tiling.parts().div_ceil(PARTS_A_THREAD).next_power_of_two();
    let sharers = sharers.min(MOST_SHARERS);
    let quads = THREADS / sharers;
    let mut config = grid(tiling.area().div_ceil(4 * quads), quads)?;
    (config.grid_dim.1, config.block_dim.1) =
        (tiling.split_tiles() as u32, sharers as u32);
    let mut arguments = [argument(c), argument(tiling)];
    // SAFETY: the arguments match the kernel's, which waits for the parts, and the caller
    // vouches for them.
    unsafe { overlap::launch(stream, kernel, config, &mut arguments, early) }
}
