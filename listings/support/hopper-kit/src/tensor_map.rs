//! Describing an array to the copy engine.

use std::mem::MaybeUninit;

use anyhow::{Context, Result};
use cudarc::driver::{DeviceRepr, sys};

// ANCHOR: tensor_map
/// An array and the box in which it is copied. A kernel takes it by value.
#[repr(transparent)]
pub struct TensorMap(sys::CUtensorMap);

// SAFETY: it is 128 plain bytes, laid out as the kernels' `TensorMap` is.
unsafe impl DeviceRepr for TensorMap {}

impl TensorMap {
    /// Describes the 16-bit elements at `address`, with the 128-byte swizzle. Axes are
    /// listed from the innermost, along which a box may be at most 64 long.
    ///
    /// `strides` counts elements, and its first is taken to be 1. It fails unless the
    /// address and the other strides are multiples of 16 bytes.
    pub fn new<const AXES: usize>(
        address: u64,
        sides: [usize; AXES],
        strides: [usize; AXES],
        box_sides: [u32; AXES],
    ) -> Result<Self> {
        let sides = sides.map(|side| side as u64);
        let bytes = strides.map(|stride| (stride as u64).saturating_mul(2));
        let mut map = MaybeUninit::uninit();
        // SAFETY: the arrays have the lengths that AXES calls for. The driver does not
        // follow the address, and has filled in the map if it succeeds.
        unsafe {
            sys::cuTensorMapEncodeTiled(
                map.as_mut_ptr(),
                sys::CUtensorMapDataType::CU_TENSOR_MAP_DATA_TYPE_UINT16,
                AXES as u32,
                address as *mut _,
                sides.as_ptr(),
                bytes.as_ptr().wrapping_add(1),
                box_sides.as_ptr(),
                [1; AXES].as_ptr(),
                sys::CUtensorMapInterleave::CU_TENSOR_MAP_INTERLEAVE_NONE,
                sys::CUtensorMapSwizzle::CU_TENSOR_MAP_SWIZZLE_128B,
                sys::CUtensorMapL2promotion::CU_TENSOR_MAP_L2_PROMOTION_L2_128B,
                // Despite its name, this fills with zeros. The other choice is NaN.
                sys::CUtensorMapFloatOOBfill::CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE,
            )
            .result()
            .context("the driver refused a tensor map")?;
            Ok(Self(map.assume_init()))
        }
    }
}
// ANCHOR_END: tensor_map

impl TensorMap {
    /// An argument for a kernel that will not use it.
    pub fn unused() -> Self {
        Self(sys::CUtensorMap { opaque: [0; 16] })
    }
}
