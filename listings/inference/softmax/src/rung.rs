//! Choosing a variant's kernels for a shape, and launching them.

use std::sync::Arc;

use anyhow::Result;
use cuda_kit::Defines;
use cudarc::driver::sys::CUdevice_attribute::{
    CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT,
};
use cudarc::driver::{CudaFunction, CudaModule, CudaSlice, CudaStream, PushKernelArg};
use float_kit::{Cluster, Float, Rows, Team, Widths};
use kernels::softmax::{
    CLUSTER, COOPERATIVE, IN_REGISTERS, ONLINE, SPLIT, THREE_PASSES,
};

use crate::job::Job;
use crate::variant::Variant;

/// The team of every rung but `InRegisters` and `Cluster`.
const BLOCK: Team = Team::FOR_PIECE;

/// Kernels, and their scratch. A summary takes one `u64`.
pub enum Rung {
    Passes(CudaFunction),
    InRegisters(Widths, Team),
    Split(Box<Split>),
    Cooperative { kernel: Widths, blocks: usize, board: CudaSlice<u64> },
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
        rows: Rows,
    ) -> Result<Self> {
        // cudarc looks up a loaded kernel without making its context current.
        stream.context().bind_to_thread()?;
        let passes = |source| -> Result<Self> {
            let module = compile(stream, source, BLOCK.defines::<T>())?;
            Ok(Self::Passes(module.load_function("softmax")?))
        };
        let is_cluster = variant == Variant::Cluster
            || (variant == Variant::Auto && Cluster::beats_team::<T>(rows.columns()));
        if is_cluster && let Some(rung) = Self::cluster::<T>(stream, rows)? {
            return Ok(rung);
        }
        match (variant, Team::for_row::<T>(rows.columns())) {
            (Variant::ThreePasses, _) => passes(THREE_PASSES),
            (Variant::Online, _) => passes(ONLINE),
            (Variant::InRegisters | Variant::Auto, Some(team)) => {
                let module = compile(stream, IN_REGISTERS, team.defines::<T>())?;
                Ok(Self::InRegisters(Widths::load(&module, "softmax")?, team))
            }
            (Variant::InRegisters | Variant::Split, _) => {
                Self::split::<T>(stream, rows)
            }
            (Variant::Cooperative | Variant::Cluster | Variant::Auto, _) => {
                Self::cooperative::<T>(stream, rows)
            }
        }
    }

    fn cluster<T: Float>(stream: &CudaStream, rows: Rows) -> Result<Option<Self>> {
        let Some(cluster) = Cluster::for_row::<T>(rows.columns()) else {
            return Ok(None);
        };
        let kernel = cluster.load::<T>(stream, "softmax", |defines| {
            compile(stream, CLUSTER, defines)
        })?;
        Ok(kernel.map(|kernel| Self::Cluster(kernel, cluster)))
    }

    fn split<T: Float>(stream: &Arc<CudaStream>, rows: Rows) -> Result<Self> {
        let module = compile(stream, SPLIT, BLOCK.defines::<T>())?;
        Ok(Self::Split(Box::new(Split {
            summarise: Widths::load(&module, "summarise")?,
            merge: module.load_function("merge")?,
            finish: Widths::load(&module, "finish")?,
            of_piece: cuda_kit::zeros(stream, rows.all_pieces())?,
            of_row: cuda_kit::zeros(stream, rows.count())?,
        })))
    }

    fn cooperative<T: Float>(stream: &Arc<CudaStream>, rows: Rows) -> Result<Self> {
        let kernel = Widths::load(
            &compile(stream, COOPERATIVE, BLOCK.defines::<T>())?,
            "softmax",
        )?;
        let context = stream.context();
        let can_cooperate =
            context.attribute(CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH)? != 0;
        let sms = context.attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)? as usize;
        let threads = BLOCK.threads();
        let on_sm = |form: &CudaFunction| {
            form.occupancy_max_active_blocks_per_multiprocessor(threads as u32, 0, None)
        };
        // ANCHOR: resident
        let resident = sms * on_sm(&kernel.wide)?.min(on_sm(&kernel.narrow)?) as usize;
        let pieces = rows.pieces().max(1);
        if !can_cooperate || pieces > resident.min(threads) {
            return Self::split::<T>(stream, rows);
        }
        let blocks = resident / pieces * pieces;
        // ANCHOR_END: resident
        let board = cuda_kit::zeros(stream, rows.all_pieces())?;
        Ok(Self::Cooperative { kernel, blocks, board })
    }

    /// # Safety
    ///
    /// `T` must be the type that this was made for, and the job must have some of the
    /// rows that it was made for. The job's addresses must be of buffers that hold
    /// those rows.
    pub unsafe fn launch<T: Float>(
        &mut self,
        stream: &Arc<CudaStream>,
        job: &Job,
    ) -> Result<()> {
        let (rows, pieces) = (job.rows.count(), job.rows.all_pieces());
        let (columns, arrays) = (job.rows.columns(), [job.x, job.y]);
        // SAFETY: the arguments match the kernels', the scratch has a word for each
        // piece and row, and a wide kernel is picked only for aligned rows.
        unsafe {
            match self {
                Self::Passes(kernel) => {
                    stream.launch_builder(kernel).arg(job).launch(BLOCK.grid(rows)?)?;
                }
                Self::InRegisters(kernel, team) => {
                    let kernel = kernel.pick::<T>(columns, &arrays);
                    stream.launch_builder(kernel).arg(job).launch(team.grid(rows)?)?;
                }
                Self::Split(split) => {
                    let Split { summarise, merge, finish, of_piece, of_row } =
                        &mut **split;
                    let mut first =
                        stream.launch_builder(summarise.pick::<T>(columns, &arrays));
                    first.arg(job).arg(&mut *of_piece).launch(BLOCK.grid(pieces)?)?;
                    let mut second = stream.launch_builder(merge);
                    second.arg(job).arg(&*of_piece).arg(&mut *of_row);
                    second.launch(BLOCK.grid(rows)?)?;
                    let mut third =
                        stream.launch_builder(finish.pick::<T>(columns, &arrays));
                    third.arg(job).arg(&*of_row).launch(BLOCK.grid(pieces)?)?;
                }
                Self::Cooperative { kernel, blocks, board } => {
                    stream.memset_zeros(&mut board.slice_mut(..pieces))?;
                    let config = BLOCK.grid(pieces.min(*blocks))?;
                    let mut launch =
                        stream.launch_builder(kernel.pick::<T>(columns, &arrays));
                    launch.arg(job).arg(board).launch_cooperative(config)?;
                }
                Self::Cluster(kernel, cluster) => {
                    let mut launch =
                        stream.launch_builder(kernel.pick::<T>(columns, &arrays));
                    launch.arg(job).arg(&cluster.part()).launch(cluster.grid(rows)?)?;
                }
            }
        }
        Ok(())
    }
}

fn compile(
    stream: &CudaStream,
    source: &str,
    defines: Defines,
) -> Result<Arc<CudaModule>> {
    let sizes = format!("sizeof(Job) == {} && sizeof(Summary) == 8", size_of::<Job>());
    pattern_kit::module(stream.context(), &defines.require(sizes).around(source))
}
