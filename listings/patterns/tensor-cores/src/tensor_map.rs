//! Describing a matrix to Hopper's copy engine.

use std::mem::MaybeUninit;

use anyhow::{Context, Result};
use cudarc::driver::{DeviceRepr, sys};
use half::bf16;
use kernels::tensor_cores::persistent::PANEL;
use matmul::engine::Operand;

// ANCHOR: tensor_map
/// A matrix and the box in which it is copied. A kernel takes it by value.
#[repr(transparent)]
pub(crate) struct TensorMap(sys::CUtensorMap);

// SAFETY: it is 128 plain bytes, laid out as the kernels' `TensorMap` is.
unsafe impl DeviceRepr for TensorMap {}

impl TensorMap {
    /// Describes `matrix`, in boxes that are `box_rows` high and 128 bytes wide, as the
    /// swizzle requires.
    pub fn new(matrix: Operand, box_rows: usize) -> Result<Self> {
        // The driver lists dimensions from the innermost, so columns come first.
        let sides = [matrix.columns as u64, matrix.rows as u64];
        let pitch = [matrix.pitch as u64 * size_of::<bf16>() as u64];
        let (box_sides, steps) = ([PANEL as u32, box_rows as u32], [1, 1]);
        let mut map = MaybeUninit::uninit();
        // SAFETY: the arrays have the lengths that two dimensions call for. The driver
        // does not follow the address, and has filled in the map if it succeeds.
        unsafe {
            sys::cuTensorMapEncodeTiled(
                map.as_mut_ptr(),
                sys::CUtensorMapDataType::CU_TENSOR_MAP_DATA_TYPE_BFLOAT16,
                2,
                matrix.data as *mut _,
                sides.as_ptr(),
                pitch.as_ptr(),
                box_sides.as_ptr(),
                steps.as_ptr(),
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

/// The `Maps` of `kernels/tensor-cores/strips.cuh`. A kernel that takes one map is given
/// only the first.
#[repr(transparent)]
pub(crate) struct Maps(pub [TensorMap; 2]);

// SAFETY: it is two maps, laid out as in C.
unsafe impl DeviceRepr for Maps {}
