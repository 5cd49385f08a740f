//! A rung's kernels, grid and scratch memory for one problem.

use std::sync::Arc;

use anyhow::{Result, ensure};
use cuda_kit::{Defines, launch, zeros};
use cudarc::driver::sys::CUfunction_attribute::CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES as DYNAMIC_LIMIT;
use cudarc::driver::{
    CudaFunction, CudaSlice, CudaStream, CudaViewMut, LaunchConfig, PushKernelArg,
};
use float_kit::Float;
use kernels::attention::{
    self as source, mma_sync, plain, split_cache, tiled, wide_warps,
};

use crate::arguments::Arguments;
use crate::inputs::Inputs;
use crate::problem::Problem;
use crate::resident::Resident;
use crate::variant::{Variant, multiprocessors, tiled_rows};

/// One block merges a job's parts, and with more of them it would keep the card waiting.
const MOST_PARTS: usize = 64;

pub enum Route {
    /// A block for each job, or for each part of one.
    Grid {
        config: LaunchConfig,
        arguments: Arguments,
        kernels: Kernels,
    },
    Resident(Resident),
}

pub enum Kernels {
    Plain { steps: [CudaFunction; 3], scores: CudaSlice<f32> },
    Fused { attend: CudaFunction, parts: Option<Parts> },
}

/// The scratch memory of a kernel that can split a job among blocks.
pub struct Parts {
    partials: CudaSlice<f32>,
    tickets: CudaSlice<u32>,
}

impl Route {
    /// `problem` must be valid and have some queries, and `rung` must fit it.
    pub fn new<T: Float, C: Float>(
        stream: &Arc<CudaStream>,
        problem: &Problem,
        rung: Variant,
    ) -> Result<Self> {
        // cudarc does not do this for the calls on a module that is already loaded.
        stream.context().bind_to_thread()?;
        let defines = float_kit::defines::<T>()
            .set("CACHED", C::CUDA)
            .set("HEAD_SIZE", problem.head_size)
            .require(format!("sizeof(Problem) == {}", size_of::<Arguments>()));
        let source = match rung {
            Variant::Plain => return Self::plain(stream, problem, defines),
            Variant::Warpgroups => source::WARPGROUPS,
            Variant::GuessedTop => source::GUESSED_TOP,
            _ => return Self::fused(stream, problem, defines, rung),
        };
        Ok(Self::Resident(Resident::new(stream, problem, defines, source)?))
    }

    fn plain(
        stream: &Arc<CudaStream>,
        problem: &Problem,
        defines: Defines,
    ) -> Result<Self> {
        let config = launch::grid(problem.jobs(1), plain::THREADS)?;
        let count = problem.jobs(1) * problem.keys;
        let (_, memory) = stream.context().mem_get_info()?;
        ensure!(
            count <= memory / size_of::<f32>(),
            "Plain, which also serves heads of over 256, has no room on this card for \
             {count} scores; attend with fewer queries at a time"
        );
        let scores = zeros(stream, count)?;
        let module =
            pattern_kit::module(stream.context(), &defines.around(source::PLAIN))?;
        let load = |name| module.load_function(name);
        let steps = [load("score")?, load("normalise")?, load("weigh")?];
        let kernels = Kernels::Plain { steps, scores };
        Ok(Self::Grid { config, arguments: Arguments::new(problem, 1), kernels })
    }

    fn fused(
        stream: &Arc<CudaStream>,
        problem: &Problem,
        mut defines: Defines,
        rung: Variant,
    ) -> Result<Self> {
        let (head, context) = (problem.head_size, stream.context());
        let (source, threads, rows) = match rung {
            Variant::MmaSync => (source::MMA_SYNC, mma_sync::THREADS, mma_sync::ROWS),
            Variant::WideWarps => {
                (source::WIDE_WARPS, wide_warps::THREADS, wide_warps::ROWS)
            }
            Variant::SplitCache => {
                // Six rows are better as two jobs of three than as four and two.
                let jobs = problem.rows().div_ceil(split_cache::MOST_ROWS);
                let rows = problem.rows().div_ceil(jobs);
                defines = defines.set("JOB_ROWS", rows);
                (source::SPLIT_CACHE, split_cache::THREADS, rows)
            }
            _ => (source::TILED, tiled::THREADS, tiled_rows(head)),
        };
        defines = defines.require(format!("ROWS == {rows}"));
        let mut shared_bytes = 0;
        if matches!(rung, Variant::MmaSync | Variant::WideWarps) {
            let row_bytes = 2 * head.next_multiple_of(mma_sync::PANEL);
            shared_bytes = (rows + 2 * mma_sync::KEYS) * row_bytes;
            defines = defines.require(format!("sizeof(Shared) == {shared_bytes}"));
        }
        let splits = matches!(rung, Variant::MmaSync | Variant::SplitCache);
        let partial_floats = head.next_multiple_of(16) + 4;
        if splits {
            defines =
                defines.require(format!("sizeof(Partial) == 4 * {partial_floats}"));
        }
        let module = pattern_kit::module(context, &defines.around(source))?;
        let attend = module.load_function("attend")?;
        attend.set_attribute(DYNAMIC_LIMIT, shared_bytes as i32)?;

        let (jobs, mut count, mut parts) = (problem.jobs(rows), 1, None);
        if splits {
            // ANCHOR: parts
            let on_each_sm = attend.occupancy_max_active_blocks_per_multiprocessor(
                threads as u32,
                shared_bytes,
                None,
            )?;
            let places = on_each_sm as usize * multiprocessors(context)?;
            let useful = problem.keys.div_ceil(split_cache::FEWEST_KEYS);
            count = (places / jobs).min(useful).clamp(1, MOST_PARTS);
            // ANCHOR_END: parts
            let split_jobs = if count > 1 { jobs } else { 0 };
            parts = Some(Parts {
                partials: zeros(stream, split_jobs * count * rows * partial_floats)?,
                tickets: zeros(stream, split_jobs)?,
            });
        }
        let config = launch::grid(jobs * count, threads)?;
        Ok(Self::Grid {
            config: LaunchConfig { shared_mem_bytes: shared_bytes as u32, ..config },
            arguments: Arguments::new(problem, count),
            kernels: Kernels::Fused { attend, parts },
        })
    }

    /// # Safety
    ///
    /// The types and the buffers must be those of the route's problem. Unless the rung is
    /// `Plain` or `Tiled`, the buffers must start on multiples of 16 bytes.
    pub unsafe fn launch<T: Float, C: Float>(
        &mut self,
        stream: &CudaStream,
        inputs: &Inputs<T, C>,
        out: &mut CudaViewMut<T>,
    ) -> Result<()> {
        let Inputs { q, k, v, .. } = inputs;
        let (config, arguments, kernels) = match self {
            Self::Grid { config, arguments, kernels } => {
                (*config, &*arguments, kernels)
            }
            // SAFETY: its conditions are this function's.
            Self::Resident(own) => return unsafe { own.launch(stream, inputs, out) },
        };
        match kernels {
            Kernels::Plain { steps, scores } => {
                for (step, kernel) in steps.iter().enumerate() {
                    let mut launch = stream.launch_builder(kernel);
                    match step {
                        0 => launch.arg(q).arg(k).arg(&mut *scores),
                        1 => launch.arg(&mut *scores),
                        _ => launch.arg(&*scores).arg(v).arg(&mut *out),
                    };
                    inputs.push_lengths(&mut launch);
                    // SAFETY: the caller vouches for the buffers, the kernels clamp the
                    // lengths, and `scores` has a row for each block.
                    unsafe { launch.arg(arguments).launch(config) }?;
                }
            }
            Kernels::Fused { attend, parts } => {
                // ANCHOR: launch
                let mut launch = stream.launch_builder(attend);
                launch.arg(q).arg(k).arg(v).arg(out);
                inputs.push_lengths(&mut launch);
                launch.arg(arguments);
                if let Some(Parts { partials, tickets }) = parts {
                    launch.arg(partials).arg(tickets);
                }
                // SAFETY: the caller vouches for the buffers, the kernel clamps the
                // lengths, and the scratch memory was made for this grid.
                unsafe { launch.launch(config) }?;
                // ANCHOR_END: launch
            }
        }
        Ok(())
    }
}
