//! The launch of a Hopper rung, whose blocks stay on their SMs and draw jobs.

use std::sync::Arc;

use anyhow::Result;
use cuda_kit::{Defines, launch, zeros};
use cudarc::driver::sys::CUfunction_attribute::CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES as DYNAMIC_LIMIT;
use cudarc::driver::{
    CudaFunction, CudaSlice, CudaStream, CudaViewMut, LaunchConfig, PushKernelArg,
};
use float_kit::Float;
use kernels::attention::warpgroups::{BLOCK_THREADS, LONG_KEYS, PANEL, ROWS, SLOTS};

use crate::arguments::Arguments;
use crate::inputs::Inputs;
use crate::problem::Problem;
use crate::tensor_map::map_of;
use crate::variant::multiprocessors;

/// The barriers and the jobs are padded to the alignment of a tile.
const OTHER_BYTES: usize = 1024;

pub struct Resident {
    attend: CudaFunction,
    config: LaunchConfig,
    problem: Problem,
    jobs: u32,
    tickets: CudaSlice<u32>,
}

impl Resident {
    /// `source` must be that of a rung that fits `problem`, which must have some queries.
    pub fn new(
        stream: &Arc<CudaStream>,
        problem: &Problem,
        defines: Defines,
        source: &str,
    ) -> Result<Self> {
        let row_bytes = 2 * problem.head_size.next_multiple_of(PANEL);
        let shared_bytes = (ROWS + SLOTS * LONG_KEYS) * row_bytes + OTHER_BYTES;
        let defines = defines.require(format!("sizeof(Shared) == {shared_bytes}"));
        let module = pattern_kit::module(stream.context(), &defines.around(source))?;
        let attend = module.load_function("attend")?;
        attend.set_attribute(DYNAMIC_LIMIT, shared_bytes as i32)?;

        let for_every_job = launch::grid(problem.jobs(ROWS), BLOCK_THREADS)?;
        let jobs = for_every_job.grid_dim.0;
        let config = LaunchConfig {
            grid_dim: (jobs.min(multiprocessors(stream.context())? as u32), 1, 1),
            shared_mem_bytes: shared_bytes as u32,
            ..for_every_job
        };
        Ok(Self { attend, config, problem: *problem, jobs, tickets: zeros(stream, 1)? })
    }

    /// # Safety
    ///
    /// The types and the buffers must be those of the problem, and the buffers must start
    /// on multiples of 16 bytes.
    pub unsafe fn launch<T: Float, C: Float>(
        &mut self,
        stream: &CudaStream,
        inputs: &Inputs<T, C>,
        out: &mut CudaViewMut<T>,
    ) -> Result<()> {
        let k = map_of(&inputs.k, &self.problem)?;
        let v = map_of(&inputs.v, &self.problem)?;
        let arguments = Arguments::new(&self.problem, 1);
        let mut launch = stream.launch_builder(&self.attend);
        launch.arg(&inputs.q).arg(&k).arg(&v).arg(out);
        inputs.push_lengths(&mut launch);
        launch.arg(&arguments).arg(&self.jobs).arg(&mut self.tickets);
        // SAFETY: the caller vouches for the buffers, the kernel clamps the lengths, and
        // the last launch left the tickets at zero.
        unsafe { launch.launch(self.config) }?;
        Ok(())
    }
}
