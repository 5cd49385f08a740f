//! Checks each variant that this card can run, and with `--bench` times it beside
//! cuBLAS.

mod bench;
mod precision;
mod problem;
mod roofs;

use std::process::ExitCode;

use anyhow::Result;
use harness::{Ladder, Run};
use matmul::storage::{PLAIN, Storage};
use rayon::prelude::*;
use tensor_cores::{Gemm, Shape, Variant};

use problem::Problem;

fn main() -> ExitCode {
    harness::main(env!("CARGO_PKG_NAME"), demonstrate)
}

fn demonstrate(run: &mut Run, flags: Ladder) -> Result<()> {
    let variants = flags.variants(Variant::ALL)?;
    let shape =
        Shape::from(run.shape(&flags, [[131, 259, 67], [4096; 3]], Problem::bytes)?);
    let problem = prepare(run, shape, PLAIN)?;
    let stream = run.open()?;

    run.say(format!("C = A·B in bf16, for MxNxK = {shape}"));
    let mut runnable = Vec::new();
    for variant in variants {
        match variant.obstacle(stream.context())? {
            None => runnable.push(variant),
            Some(why) => {
                run.say(format!("{:<28} skipped: {why}", harness::name(variant)))
            }
        }
    }
    // Each takes about a second to compile, so they are compiled side by side.
    let compile = |variant| {
        let gemm = Gemm::new(&stream, variant)?;
        gemm.prepare(shape)?;
        Ok((variant, gemm))
    };
    let rungs = runnable.into_par_iter().map(compile).collect::<Result<Vec<_>>>()?;
    for (variant, gemm) in &rungs {
        run.check(&harness::name(variant), problem.check(gemm))?;
    }
    let best = Variant::best(stream.context(), shape)?;
    run.say(format!("for this shape, auto is {}", harness::name(best)));

    if flags.bench {
        // The rungs that choose by the shape add nothing to the ladder's large square.
        let chooses = |rung: Variant| rung as u8 >= Variant::FittedTiles as u8;
        let narrowed = !flags.full_bench() || rungs.len() == 1;
        bench::ladder(run, &problem, &rungs, |rung| narrowed || !chooses(rung))?;
    }
    if let (true, Some((_, gemm))) = (flags.full_bench(), rungs.last()) {
        bench::shapes(run, &rungs)?;
        roofs::measure(run)?;
        precision::measure(run, gemm)?;
    }
    Ok(())
}

/// Makes a problem, and checks its reference.
fn prepare(run: &mut Run, shape: Shape, storage: [Storage; 3]) -> Result<Problem> {
    let problem = Problem::new(&run.open()?, shape, storage)?;
    if let Some(verdict) = problem.check_cublas() {
        run.check("cublasSgemm", verdict)?;
    }
    Ok(problem)
}
