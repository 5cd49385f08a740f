//! Describing a matrix to Hopper's copy engine.

use anyhow::Result;
use cudarc::driver::DeviceRepr;
use hopper_kit::TensorMap;
use matmul::engine::Operand;

// ANCHOR: map_of
/// Describes `matrix`, in boxes of `rows` by `columns`.
pub(crate) fn map_of(
    matrix: Operand,
    [rows, columns]: [usize; 2],
) -> Result<TensorMap> {
    let sides = [matrix.columns as usize, matrix.rows as usize];
    let strides = [1, matrix.pitch as usize];
    TensorMap::new(matrix.data, sides, strides, [columns as u32, rows as u32])
}
// ANCHOR_END: map_of

/// The `Maps` of `kernels/tensor-cores/strips.cuh`. A kernel that takes one map is given
/// only the first.
#[repr(transparent)]
pub(crate) struct Maps(pub [TensorMap; 2]);

// SAFETY: it is two maps, laid out as in C.
unsafe impl DeviceRepr for Maps {}
