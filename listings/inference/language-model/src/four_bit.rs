//! Matrices that are rounded to four bits as they are loaded.

use std::sync::Arc;

use anyhow::{Context, Result};
use cuda_kit::launch::grid;
use cuda_kit::{Defines, address};
use cudarc::driver::{DeviceRepr, DeviceSlice, LaunchConfig, sys};
use float_kit::{Float, bf16, f16};
use kernels::language_model::four_bit::{BLOCKS, HALF, MOST_WARPS, OCTET, ROWS, WARP};
use quantised_product::Weights;

use crate::config::Config;
use crate::format::Format;
use crate::fused::Kept;
use crate::matrix::Matrix;
use crate::source::Source;

const FEWEST_WARPS: usize = 4;

/// How [`Variant::FourBit`](crate::Variant::FourBit) stores a model's matrices. A narrow
/// model suffers more from rounding, so it gets a scale for every 32 weights.
pub fn four_bit_format(config: &Config) -> quantised_product::Format {
    quantised_product::Format::Int4 {
        group: if config.width < 2048 { 32 } else { 128 },
    }
}

/// `Matrix` in `quantised-product/matrix.cuh`: two addresses, rows and columns.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct CodesArgument([u64; 2], [u32; 2]);

// SAFETY: it is plain numbers, laid out as the kernel has them.
unsafe impl DeviceRepr for CodesArgument {}

impl Kept for Weights {
    type Argument = CodesArgument;

    fn kernels(source: Source, defines: Defines) -> Result<String> {
        let defines = four_bit_format(source.config()).define(defines)?;
        Ok(defines.around(kernels::language_model::FOUR_BIT))
    }

    fn keep(matrix: Arc<Matrix>, config: &Config) -> Result<Self> {
        let format = four_bit_format(config);
        match matrix.format {
            Format::Bf16 => quantise::<bf16>(&matrix, format),
            Format::F16 => quantise::<f16>(&matrix, format),
            Format::F32 => quantise::<f32>(&matrix, format),
        }
    }

    fn argument(&self) -> CodesArgument {
        let buffers = self.buffers().each_ref().map(address);
        CodesArgument(buffers, self.shape().map(|side| side as u32))
    }

    fn grid(&self) -> Result<LaunchConfig> {
        let [rows, columns] = self.shape();
        let (blocks, turns) = (rows.div_ceil(ROWS), columns.div_ceil(HALF * OCTET));
        let count = sys::CUdevice_attribute::CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT;
        let multiprocessors = self.buffers()[0].stream().context().attribute(count)?;
        // Few bands need many warps each to fill the card. Otherwise small blocks spend less
        // of their time adding up.
        let room = multiprocessors as usize * BLOCKS * MOST_WARPS;
        let most = 1 << (room / blocks).clamp(FEWEST_WARPS, MOST_WARPS).ilog2();
        grid(blocks, WARP * turns.div_ceil(turns.div_ceil(most)))
    }

    fn bytes(&self) -> usize {
        self.bytes()
    }
}

fn quantise<T: Float>(
    matrix: &Matrix,
    format: quantised_product::Format,
) -> Result<Weights> {
    let [rows, columns] = matrix.sides;
    // SAFETY: any bits are a valid float, and an allocation is aligned for all of them.
    let values = unsafe { matrix.bytes.transmute::<T>(rows * columns) };
    let values = values.context("a matrix is shorter than its shape")?;
    Weights::from_device(matrix.bytes.stream(), &values, matrix.sides, format)
}
