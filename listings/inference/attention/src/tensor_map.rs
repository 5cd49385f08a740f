//! Describing K or V to Hopper's copy engine.

use std::mem::MaybeUninit;

use anyhow::{Context, Result};
use cuda_kit::address;
use cudarc::driver::{CudaView, DeviceRepr, sys};
use kernels::attention::warpgroups::{LONG_KEYS, PANEL};

use crate::problem::{Layout, Problem};

/// A buffer of keys or values, and the box in which it is copied.
#[repr(transparent)]
pub struct TensorMap(sys::CUtensorMap);

// SAFETY: it is 128 plain bytes, laid out as the kernel's `TensorMap` is.
unsafe impl DeviceRepr for TensorMap {}

impl TensorMap {
    /// `buffer` must be `problem`'s K or V, of a 16-bit type, and not empty.
    pub fn new<C>(buffer: &CudaView<C>, problem: &Problem) -> Result<Self> {
        let Problem { batch, keys, kv_heads, head_size, .. } = *problem;
        // Tokens have an axis of their own, so a box never strays into another sequence.
        let sides = match problem.layout {
            Layout::TokensFirst => [head_size, kv_heads, keys, batch],
            Layout::HeadsFirst => [head_size, 1, keys, batch * kv_heads],
        };
        let sides = sides.map(|side| side as u64);
        let strides = [1, 2, 3].map(|axes| 2 * sides[..axes].iter().product::<u64>());
        let (box_sides, steps) = ([PANEL as u32, 1, LONG_KEYS as u32, 1], [1; 4]);
        let mut map = MaybeUninit::uninit();
        // SAFETY: the arrays have the lengths that four dimensions call for. The driver
        // does not follow the address, and has filled in the map if it succeeds.
        unsafe {
            sys::cuTensorMapEncodeTiled(
                map.as_mut_ptr(),
                sys::CUtensorMapDataType::CU_TENSOR_MAP_DATA_TYPE_UINT16,
                4,
                address(buffer) as *mut _,
                sides.as_ptr(),
                strides.as_ptr(),
                box_sides.as_ptr(),
                steps.as_ptr(),
                sys::CUtensorMapInterleave::CU_TENSOR_MAP_INTERLEAVE_NONE,
                sys::CUtensorMapSwizzle::CU_TENSOR_MAP_SWIZZLE_128B,
                sys::CUtensorMapL2promotion::CU_TENSOR_MAP_L2_PROMOTION_L2_128B,
                sys::CUtensorMapFloatOOBfill::CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE,
            )
            .result()
            .context("the driver refused a tensor map")?;
            Ok(Self(map.assume_init()))
        }
    }
}
