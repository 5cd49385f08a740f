//! Describing K or V to Hopper's copy engine.

use anyhow::Result;
use cuda_kit::address;
use cudarc::driver::CudaView;
use hopper_kit::TensorMap;
use kernels::attention::warpgroups::{LONG_KEYS, PANEL};

use crate::problem::{Layout, Problem};

/// `buffer` must be `problem`'s K or V, of a 16-bit type, and not empty.
pub fn map_of<C>(buffer: &CudaView<C>, problem: &Problem) -> Result<TensorMap> {
    let Problem { batch, keys, kv_heads, head_size, .. } = *problem;
    // Tokens have an axis of their own, so a box never strays into another sequence.
    let sides = match problem.layout {
        Layout::TokensFirst => [head_size, kv_heads, keys, batch],
        Layout::HeadsFirst => [head_size, 1, keys, batch * kv_heads],
    };
    let strides = [0, 1, 2, 3].map(|axis| sides[..axis].iter().product());
    let box_sides = [PANEL as u32, 1, LONG_KEYS as u32, 1];
    TensorMap::new(address(buffer), sides, strides, box_sides)
}
