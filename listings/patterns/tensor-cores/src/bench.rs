//! The rungs against one another, and against cuBLAS.

use anyhow::Result;
use harness::{Case, Contender, Role, Run};
use matmul::{shapes, storage};
use rayon::prelude::*;
use tensor_cores::Variant::{self, *};
use tensor_cores::{Gemm, Shape};

use crate::problem::Problem;

const PEER: &str = "cublasGemmEx";

// Slow rungs between the turns would let the card cool, so only the fastest meet cuBLAS.
const FOR_LARGE: &[Variant] = &[Persistent, Clusters];
const FOR_SMALL: &[Variant] = &[Clusters, NarrowTiles, FittedTiles];

/// Each case's name and shape, and the rungs that take part beside the default.
const CASES: &[(&str, [usize; 3], &[Variant])] = &[
    ("4096³", [4096; 3], FOR_LARGE),
    ("8192³", [8192; 3], FOR_LARGE),
    ("512³", [512; 3], FOR_SMALL),
    ("1024³", [1024; 3], FOR_SMALL),
    ("1536³", [1536; 3], &[FittedTiles, TurnedTiles]),
    ("1000³", [1000; 3], &[FittedTiles, TurnedTiles, SharedLoads]),
    ("3000³", [3000; 3], &[FittedTiles, SharedLoads]),
    ("4097³", [4097; 3], FOR_LARGE),
    ("tall and thin", [65_536, 64, 1024], FOR_SMALL),
    ("small and deep", [128, 128, 65_536], &[FittedTiles, SplitK]),
    ("a small batch", [32, 1536, 4096], &[FittedTiles, SplitK, PooledSums]),
    ("matrix × vector", [8192, 1, 8192], &[SplitK, MatrixVector, OneVector]),
    ("small and ragged", [911, 114, 174], &[FittedTiles, SlicedK]),
];

/// Times the rungs that take part on one problem, and notes what a roofline needs.
pub fn ladder(
    run: &mut Run,
    problem: &Problem,
    rungs: &[(Variant, Gemm)],
    takes_part: impl Fn(Variant) -> bool,
) -> Result<()> {
    let rungs = Vec::from_iter(rungs.iter().filter(|rung| takes_part(rung.0)));
    in_turns(run, &rate("ladder", problem.shape), problem, &rungs, Role::Reference)?;
    for (variant, _) in rungs {
        let case = Case::figures("intensity", "FLOP/B");
        run.note(&case, &harness::name(variant), variant.intensity());
    }
    Ok(())
}

/// Times the top of the ladder beside cuBLAS at several shapes.
pub fn shapes(run: &mut Run, rungs: &[(Variant, Gemm)]) -> Result<()> {
    let taking_part = |variants: &[Variant]| {
        Vec::from_iter(
            rungs.iter().filter(|it| it.0 == Auto || variants.contains(&it.0)),
        )
    };
    // Each kernel takes a second or two to compile, so they are compiled side by side.
    let drawn = shapes::recorded().into_iter().flatten().map(|shape| (shape, &[][..]));
    let all = CASES.iter().map(|case| (case.1.into(), case.2)).chain(drawn);
    Vec::from_iter(all).par_iter().with_max_len(1).try_for_each(
        |&(shape, variants)| {
            taking_part(variants).iter().try_for_each(|(_, gemm)| gemm.prepare(shape))
        },
    )?;

    let measure = |run: &mut Run, case: &Case, shape: Shape, storage, variants| {
        if !run.fits(Problem::bytes([shape.m, shape.n, shape.k]))? {
            run.say(format!("{shape} is skipped: it does not fit in memory here"));
            return Ok(());
        }
        let (problem, rungs) =
            (crate::prepare(run, shape, storage)?, taking_part(variants));
        for (variant, gemm) in &rungs {
            run.check(
                &format!("{}, {shape}", harness::name(variant)),
                problem.check(gemm),
            )?;
        }
        in_turns(run, case, &problem, &rungs, Role::Peer)
    };
    for &(name, sides, variants) in CASES {
        measure(
            run,
            &rate(name, sides.into()),
            sides.into(),
            storage::PLAIN,
            variants,
        )?;
    }
    for (name, storage) in storage::CASES {
        let shape = [4096; 3].into();
        measure(run, &rate(name, shape), shape, storage, &[])?;
    }
    shapes::sweep(run, |run, case, shape| {
        measure(run, case, shape, storage::PLAIN, &[])
    })
}

fn rate(name: &str, shape: Shape) -> Case {
    Case::rate(name, shape.operations() / 1e12, "TFLOP/s")
}

fn in_turns(
    run: &mut Run,
    case: &Case,
    problem: &Problem,
    rungs: &[&(Variant, Gemm)],
    cublas_role: Role,
) -> Result<()> {
    let stream = run.open()?;
    let mut entries: Vec<(Role, String, Work)> = Vec::new();
    for (variant, gemm) in rungs {
        let mut c = problem.output()?;
        let work = Box::new(move || problem.run(gemm, &mut c));
        entries.push((Role::Rung, harness::name(variant), work));
    }
    match matmul::cublas::obstacle(stream.context())? {
        Some(obstacle) => run.say(format!("{PEER:<28} skipped: {obstacle}")),
        None => {
            let (blas, mut c) = (matmul::cublas::open(&stream)?, problem.output()?);
            let work = Box::new(move || problem.run_cublas(&blas, &mut c));
            entries.push((cublas_role, PEER.to_owned(), work));
        }
    }
    let mut contenders: Vec<Contender> = Vec::new();
    for (role, label, work) in &mut entries {
        work()?; // cuBLAS loads a kernel when it first needs it.
        contenders.push((*role, label, work));
    }
    // A small product is over before the host can queue the next. Keeping the GPU busy
    // while they are queued leaves the host's delays out of their times.
    let mut filler = stream.alloc_zeros::<u8>(1 << 28)?;
    for _ in 0..32 {
        stream.memset_zeros(&mut filler)?;
    }
    run.time_in_turns(case, &mut contenders)
}

type Work<'a> = Box<dyn FnMut() -> Result<()> + 'a>;
