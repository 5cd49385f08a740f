//! The benchmark: each rung beside cuBLAS, and what a roofline needs.

use std::cell::RefCell;
use std::sync::Arc;

use anyhow::Result;
use cudarc::driver::{CudaFunction, CudaSlice, CudaStream, PushKernelArg};
use harness::{Case, Contender, Role, Run};
use matmul::Variant::{self, *};
use matmul::{Shape, shapes, storage};
use rayon::prelude::*;

use crate::FOR_VECTORS;
use crate::trial::{Method, Trial};

/// The rungs of the first chapter. Most are too slow to be timed at a large size.
const PLAIN: &[Variant] = &[
    ThreadPerRow,
    ThreadPerColumn,
    PrivateRow,
    ThreadPerElement,
    Coalesced,
    SharedTiles,
    Coarsened,
];
const FAST: &[Variant] = &[
    Coarsened,
    RegisterTiles,
    WideLoads,
    ConflictFree,
    WarpTiles,
    Pipelined,
    SplitK,
    UnevenSplit,
];
const PIPELINES: &[Variant] =
    &[Pipelined, SmallTiles, FittedTiles, SpreadCopies, SplitK];
/// The rungs that are compared on the other layouts.
const LAYOUTS: &[Variant] = &[FittedTiles, SpreadCopies, UnevenSplit];

/// Each case's name, shape and rungs, and the part that cuBLAS plays in it.
const CASES: &[(&str, [usize; 3], &[Variant], Role)] = &[
    ("matrix × vector", [8192, 1, 8192], FOR_VECTORS, Role::Peer),
    ("plain rungs", [1024; 3], PLAIN, Role::Reference),
    ("4096³", [4096; 3], FAST, Role::Peer),
    ("8192³", [8192; 3], &[Pipelined], Role::Peer),
    ("512³", [512; 3], PIPELINES, Role::Peer),
    ("1024³", [1024; 3], PIPELINES, Role::Peer),
    ("4097³", [4097; 3], PIPELINES, Role::Peer),
    ("tall and thin", [65_536, 64, 1024], PIPELINES, Role::Peer),
    ("small and deep", [128, 128, 65_536], &[FittedTiles, SplitK], Role::Peer),
    ("four vectors", [4, 8192, 8192], &[SplitK, MatrixVector], Role::Peer),
    ("short rows", [8192, 1, 256], &[MatrixVector, OneVector], Role::Peer),
    ("vector × matrix", [1, 3328, 1984], &[MatrixVector, OneVector], Role::Peer),
];

/// Checks and times every case, and measures the roofs.
pub fn everything(run: &mut Run, methods: &[Method]) -> Result<()> {
    let taking_part =
        |variants| Vec::from_iter(methods.iter().filter(|m| m.takes_part(variants)));
    // Each kernel takes seconds to compile, so they are compiled side by side.
    let drawn = shapes::recorded().into_iter().flatten().map(|shape| (shape, &[][..]));
    let all = CASES.iter().map(|case| (case.1.into(), case.2)).chain(drawn);
    Vec::from_iter(all).par_iter().with_max_len(1).try_for_each(
        |&(shape, variants)| {
            taking_part(variants).iter().try_for_each(|method| method.prepare(shape))
        },
    )?;

    let mut peak = Peak::new(&run.open()?)?;
    roofline(run, &mut peak)?;
    let mut measure =
        |run: &mut Run, case: &Case, shape: Shape, storage, variants, role| {
            if !run.fits(Trial::bytes([shape.m, shape.n, shape.k]))? {
                run.say(format!("{shape} is skipped: it does not fit in memory here"));
                return Ok(());
            }
            let (mut trial, mut methods) =
                (Trial::new(run, shape, storage)?, taking_part(variants));
            // The default takes part wherever there is a score to keep.
            methods
                .retain(|m| role == Role::Peer || !matches!(m, Method::Rung(Auto, _)));
            run.say(format!("multiplying at {shape}"));
            trial.check(run, "", &methods)?;
            time(run, &mut peak, case, trial, &methods, role)
        };
    for &(name, sides, variants, role) in CASES {
        let shape = sides.into();
        measure(run, &case(name, shape)?, shape, storage::PLAIN, variants, role)?;
    }
    for (name, storage) in storage::CASES {
        let shape = [4096; 3].into();
        measure(run, &case(name, shape)?, shape, storage, LAYOUTS, Role::Peer)?;
    }
    shapes::sweep(run, |run, case, shape| {
        measure(run, case, shape, storage::PLAIN, &[], Role::Peer)
    })
}

/// A case that counts bytes if memory is its limit, and otherwise operations.
pub fn case(name: &str, shape: Shape) -> Result<Case> {
    Ok(match shape.m.min(shape.n) {
        ..=4 => Case::bytes(name, 4 * shape.lengths()?.iter().sum::<usize>()),
        _ => Case::rate(name, shape.operations() / 1e12, "TFLOP/s"),
    })
}

/// Times `methods` in turns.
pub fn time(
    run: &mut Run,
    peak: &mut Peak,
    case: &Case,
    trial: Trial,
    methods: &[&Method],
    cublas_role: Role,
) -> Result<()> {
    let trial = &RefCell::new(trial);
    let mut entries = Vec::from_iter(methods.iter().map(|&method| {
        let role =
            if let Method::Cublas(_) = method { cublas_role } else { Role::Rung };
        (role, method.name(), move || trial.borrow_mut().launch(method))
    }));
    let mut contenders: Vec<Contender> = entries
        .iter_mut()
        .map(|(role, name, work)| (*role, &**name, work as _))
        .collect();
    // A small product is over before the host can queue the next. Keeping the GPU busy
    // while they are queued leaves the host's delays out of their times.
    peak.launch()?;
    run.time_in_turns(case, &mut contenders)
}

/// Records the two roofs, and the arithmetic intensity of each rung.
fn roofline(run: &mut Run, peak: &mut Peak) -> Result<()> {
    let stream = run.open()?;
    let from = stream.clone_htod(&harness::data::floats(1, 1 << 26))?;
    let mut to = stream.alloc_zeros::<f32>(from.len())?;
    let copy = || Ok(stream.memcpy_dtod(&from, &mut to)?);
    let case = Case::bytes("roofs", 2 * from.num_bytes());
    run.time_as(Role::Reference, &case, "copy", copy)?;
    let case = Case::rate("roofs", Peak::OPERATIONS / 1e12, "TFLOP/s");
    run.time_as(Role::Reference, &case, "multiply-add", || peak.launch())?;

    // The later rungs choose their tile, and so have no one intensity.
    for &variant in Variant::ALL.iter().take_while(|&&variant| variant != FittedTiles) {
        let case = Case::figures("intensity", "FLOP/B");
        run.note(&case, &harness::name(variant), intensity(variant));
    }
    Ok(())
}

/// The operations for each byte that a rung's threads load from global or local memory.
fn intensity(variant: Variant) -> f64 {
    // The part of C that shares its loads. For one step along k it loads a float for each
    // of its rows and columns, and does a multiply-add for each of its elements.
    let [rows, columns] = match variant {
        WarpPerElement | ThreadPerRow | ThreadPerColumn | PrivateRow
        | ThreadPerElement | Coalesced => [1, 1],
        tiled => tiled.tile(),
    };
    (2 * rows * columns) as f64 / (4 * (rows + columns)) as f64
}

/// A few milliseconds of nothing but multiply-adds.
pub struct Peak {
    stream: Arc<CudaStream>,
    kernel: CudaFunction,
    result: CudaSlice<f32>,
}

impl Peak {
    const THREADS: usize = 1 << 22;
    const EACH: i32 = 1 << 15;
    const OPERATIONS: f64 = 2.0 * Self::THREADS as f64 * Self::EACH as f64;

    pub fn new(stream: &Arc<CudaStream>) -> Result<Self> {
        let module = cuda_kit::compile(stream.context(), kernels::matmul::PEAK)?;
        Ok(Self {
            stream: stream.clone(),
            kernel: module.load_function("multiply_add")?,
            result: stream.alloc_zeros(Self::THREADS)?,
        })
    }

    fn launch(&mut self) -> Result<()> {
        let mut launch = self.stream.launch_builder(&self.kernel);
        launch.arg(&mut self.result).arg(&-0.999f32).arg(&Self::EACH);
        // SAFETY: the arguments match the kernel's, and each thread has a result to write.
        unsafe { launch.launch(cuda_kit::launch::grid(Self::THREADS / 1024, 1024)?) }?;
        Ok(())
    }
}
