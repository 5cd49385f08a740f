//! Choosing a variant's kernels for a shape, and launching them.

use std::sync::Arc;

use anyhow::Result;
use cuda_kit::Defines;
use cudarc::driver::{CudaFunction, CudaSlice, CudaStream, DeviceRepr, PushKernelArg};
use float_kit::{Cluster, Float, Rows, Team, Widths};
use kernels::normalisation::{CLUSTER, IN_REGISTERS, PASSES, SPLIT};

use crate::choices::{Kind, Variant};

/// The team of `Passes` and `Split`.
const BLOCK: Team = Team::FOR_PIECE;
/// The `u64`s of scratch that a piece's `Summary` and a row's `Moments` take.
const SUMMARY: usize = 3;
const MOMENTS: usize = 2;

/// The host's side of `Job` in `normalisation/job.cuh`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Job {
    pub x: u64,
    pub residual: u64,
    pub scale: u64,
    pub shift: u64,
    pub y: u64,
    pub rows: Rows,
    pub epsilon: f32,
}

// SAFETY: it is plain numbers, laid out as in C.
unsafe impl DeviceRepr for Job {}

impl Job {
    /// What is left to do once any residual has been added.
    fn after_adding(self) -> Self {
        if self.residual == 0 {
            self
        } else {
            Self { x: self.residual, residual: 0, ..self }
        }
    }

    fn pick<'a, T: Float>(&self, kernel: &'a Widths) -> &'a CudaFunction {
        let arrays = [self.x, self.residual, self.scale, self.shift, self.y];
        kernel.pick::<T>(self.rows.columns(), &arrays)
    }
}

/// Kernels, and their scratch.
pub enum Rung {
    Passes { add: CudaFunction, normalise: CudaFunction },
    InRegisters(Widths, Team),
    Split(Box<Split>),
    Cluster(Widths, Cluster),
}

pub struct Split {
    summarise: Widths,
    merge: CudaFunction,
    finish: Widths,
    of_piece: CudaSlice<u64>,
    of_row: CudaSlice<u64>,
}

impl Rung {
    pub fn new<T: Float>(
        stream: &Arc<CudaStream>,
        variant: Variant,
        kind: Kind,
        rows: Rows,
    ) -> Result<Self> {
        // cudarc looks up a loaded kernel without making its context current.
        stream.context().bind_to_thread()?;
        let compile = |source, defines: Defines| {
            let defines = defines
                .set("CENTRED", kind == Kind::Layer)
                .require(format!("sizeof(Job) == {}", size_of::<Job>()));
            pattern_kit::module(stream.context(), &defines.around(source))
        };
        let columns = rows.columns();
        let is_cluster = variant == Variant::Cluster
            || (variant == Variant::Auto && Cluster::beats_team::<T>(columns));
        if is_cluster
            && let Some(cluster) = Cluster::for_row::<T>(columns)
            && let Some(kernel) =
                cluster.load::<T>(stream, "normalise", |it| compile(CLUSTER, it))?
        {
            return Ok(Self::Cluster(kernel, cluster));
        }
        Ok(match (variant, Team::for_row::<T>(columns)) {
            (Variant::Passes, _) => {
                let module = compile(PASSES, BLOCK.defines::<T>())?;
                let add = module.load_function("add")?;
                Self::Passes { add, normalise: module.load_function("normalise")? }
            }
            (Variant::InRegisters | Variant::Auto, Some(team)) => {
                let module = compile(IN_REGISTERS, team.defines::<T>())?;
                Self::InRegisters(Widths::load(&module, "normalise")?, team)
            }
            _ => {
                let defines = BLOCK
                    .defines::<T>()
                    .require(format!("sizeof(Summary) == 8 * {SUMMARY}"))
                    .require(format!("sizeof(Moments) == 8 * {MOMENTS}"));
                let module = compile(SPLIT, defines)?;
                Self::Split(Box::new(Split {
                    summarise: Widths::load(&module, "summarise")?,
                    merge: module.load_function("merge")?,
                    finish: Widths::load(&module, "finish")?,
                    of_piece: cuda_kit::zeros(stream, SUMMARY * rows.all_pieces())?,
                    of_row: cuda_kit::zeros(stream, MOMENTS * rows.count())?,
                }))
            }
        })
    }

    /// # Safety
    ///
    /// `T` must be the type that this was made for, and the job must have some of the
    /// rows that it was made for. The job's addresses must be of buffers of their full
    /// size.
    pub unsafe fn launch<T: Float>(
        &mut self,
        stream: &Arc<CudaStream>,
        job: Job,
    ) -> Result<()> {
        let (rows, pieces) = (job.rows.count(), job.rows.all_pieces());
        let rest = job.after_adding();
        // SAFETY: the arguments match the kernels', the scratch has room for each piece
        // and row, and a wide kernel is picked only for aligned rows.
        unsafe {
            match self {
                Self::Passes { add, normalise } => {
                    let config = BLOCK.grid(rows)?;
                    if job.residual != 0 {
                        stream.launch_builder(add).arg(&job).launch(config)?;
                    }
                    stream.launch_builder(normalise).arg(&rest).launch(config)?;
                }
                Self::InRegisters(kernel, team) => {
                    let mut launch = stream.launch_builder(job.pick::<T>(kernel));
                    launch.arg(&job).launch(team.grid(rows)?)?;
                }
                Self::Split(split) => {
                    let Split { summarise, merge, finish, of_piece, of_row } =
                        &mut **split;
                    let mut first = stream.launch_builder(job.pick::<T>(summarise));
                    first.arg(&job).arg(&mut *of_piece).launch(BLOCK.grid(pieces)?)?;
                    let mut second = stream.launch_builder(merge);
                    second.arg(&job).arg(&*of_piece).arg(&mut *of_row);
                    second.launch(BLOCK.grid(rows)?)?;
                    let mut third = stream.launch_builder(rest.pick::<T>(finish));
                    third.arg(&rest).arg(&*of_row).launch(BLOCK.grid(pieces)?)?;
                }
                Self::Cluster(kernel, cluster) => {
                    let mut launch = stream.launch_builder(job.pick::<T>(kernel));
                    launch
                        .arg(&job)
                        .arg(&cluster.part())
                        .launch(cluster.grid(rows)?)?;
                }
            }
        }
        Ok(())
    }
}
