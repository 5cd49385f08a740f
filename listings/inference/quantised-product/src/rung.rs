//! One compiled kernel file, and the shape of its launch.

use std::sync::Arc;

use anyhow::Result;
use cuda_kit::Defines;
use cuda_kit::launch::grid;
use cudarc::driver::{CudaContext, CudaFunction, DeviceRepr, LaunchConfig, sys};
use kernels::quantised_product as source;
use source::tensor_cores::{DEPTH, TENSOR_WARPS, TILE};
use source::wide::{BLOCKS, GATED, SQUAD, WARP, WIDE_ROWS, WIDE_WARPS};

use crate::format::Format;
use crate::variant::Variant;

/// The kernels' `Job`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Job {
    pub rows: u32,
    pub columns: u32,
    pub batch: u32,
    pub ending: u32,
}

// SAFETY: it is four words with no padding, in the order of the kernels' struct.
unsafe impl DeviceRepr for Job {}

pub struct Rung {
    variant: Variant,
    format: Format,
    multiprocessors: usize,
    /// For one aligned vector, for several, and for any others.
    kernels: [CudaFunction; 3],
}

impl Rung {
    /// `Overlapped` and `Auto` stand for `TensorCores` here.
    pub fn new(
        context: &Arc<CudaContext>,
        variant: Variant,
        format: Format,
        mut defines: Defines,
    ) -> Result<Self> {
        let (text, names) = match variant {
            Variant::ThreadPerRow => (source::THREAD_PER_ROW, ["product"; 3]),
            Variant::WarpPerRow => (source::WARP_PER_ROW, ["product"; 3]),
            Variant::Wide => (source::WIDE, ["single", "product", "ragged"]),
            Variant::TensorCores | Variant::Overlapped | Variant::Auto => {
                defines = defines.require(format!("TILES == {}", tiles(format)));
                (source::TENSOR_CORES, ["product", "product", "ragged"])
            }
        };
        // cudarc does not do this for the calls on a module that is already loaded.
        context.bind_to_thread()?;
        let module = pattern_kit::module(context, &defines.around(text))?;
        let [single, several, ragged] = names.map(|name| module.load_function(name));
        let count = sys::CUdevice_attribute::CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT;
        let multiprocessors = context.attribute(count)? as usize;
        Ok(Self {
            variant,
            format,
            multiprocessors,
            kernels: [single?, several?, ragged?],
        })
    }

    pub fn kernel(&self, job: Job, is_aligned: bool) -> &CudaFunction {
        &self.kernels[if is_aligned { usize::from(job.batch > 1) } else { 2 }]
    }

    pub fn config(&self, job: Job) -> Result<LaunchConfig> {
        let stretches = self.format.stretches(job.columns as usize);
        let rows = job.rows as usize;
        let outputs = if job.ending as usize == GATED { rows / 2 } else { rows };
        let for_each_vector = |each: usize, threads| {
            let mut config = grid(outputs.div_ceil(each), threads)?;
            config.grid_dim.1 = job.batch;
            Ok(config)
        };
        match self.variant {
            Variant::ThreadPerRow => {
                use source::thread_per_row::THREADS;
                for_each_vector(THREADS, THREADS)
            }
            Variant::WarpPerRow => {
                use source::warp_per_row::{THREADS, WARPS};
                for_each_vector(WARPS, THREADS)
            }
            Variant::Wide => {
                let blocks = rows.div_ceil(WIDE_ROWS);
                // Codes leave few instructions to spare for each warp's final shuffles.
                let are_many = blocks > BLOCKS * self.multiprocessors;
                let halve = usize::from(are_many && self.format != Format::Bf16);
                let turns = (SQUAD * stretches).div_ceil(WARP);
                grid(blocks, WARP * warps(turns, WIDE_WARPS >> halve))
            }
            Variant::TensorCores | Variant::Overlapped | Variant::Auto => {
                // ANCHOR: config
                let tiles = tiles(self.format);
                let blocks = rows.div_ceil(tiles * TILE);
                // With two tiles, an SM has the registers for one block of the largest size.
                let halve = usize::from(tiles == 2 && blocks > self.multiprocessors);
                let turns = stretches.div_ceil(DEPTH);
                grid(blocks, WARP * warps(turns, TENSOR_WARPS >> halve))
                // ANCHOR_END: config
            }
        }
    }
}

/// `TILES` in `tensor.cuh`.
fn tiles(format: Format) -> usize {
    if format.bits() == 4 { 2 } else { 1 }
}

/// The fewest warps that get through a row's `turns` as soon as `most` would.
fn warps(turns: usize, most: usize) -> usize {
    let turns = turns.max(1);
    turns.div_ceil(turns.div_ceil(most))
}
