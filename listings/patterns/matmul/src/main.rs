//! Checks each way of multiplying matrices, and with `--bench` times it beside cuBLAS.

mod bench;
mod trial;

use std::process::ExitCode;

use anyhow::Result;
use harness::{Ladder, Role, Run};
use matmul::storage::PLAIN;
use matmul::{Shape, Variant, cublas};
use rayon::prelude::*;
use trial::{Method, Trial};

/// The rungs that are compared on a matrix times a vector.
const FOR_VECTORS: &[Variant] = &[
    Variant::ThreadPerRow,
    Variant::WarpPerElement,
    Variant::MatrixVector,
    Variant::OneVector,
];

fn main() -> ExitCode {
    harness::main(env!("CARGO_PKG_NAME"), demonstrate)
}

fn demonstrate(run: &mut Run, flags: Ladder) -> Result<()> {
    let variants = flags.variants(Variant::ALL)?;
    let shape =
        Shape::from(run.shape(&flags, [[133, 45, 37], [4096; 3]], Trial::bytes)?);
    shape.lengths()?;
    let stream = run.open()?;

    // The larger kernels take seconds to compile, so they are compiled side by side.
    let rungs = variants.into_par_iter().map(|variant| Method::rung(&stream, variant));
    let mut methods = rungs.collect::<Result<Vec<_>>>()?;
    match cublas::obstacle(stream.context())? {
        None => methods.push(Method::Cublas(cublas::open(&stream)?)),
        Some(obstacle) => run.say(format!("cublasSgemm is skipped: {obstacle}")),
    }
    if flags.full_bench() {
        return bench::everything(run, &methods);
    }

    let Shape { m, n, k } = shape;
    let all = Vec::from_iter(&methods);
    let mut trial = Trial::new(run, shape, PLAIN)?;
    all.par_iter().try_for_each(|method| method.prepare(shape))?;
    run.say(format!("multiplying a {m}×{k} matrix by a {k}×{n} matrix"));
    trial.check(run, "", &all)?;
    let best = Variant::best(stream.context(), shape)?;
    run.say(format!("for this shape, auto is {}", harness::name(best)));
    if flags.bench {
        let mut peak = bench::Peak::new(&stream)?;
        let case = bench::case(&shape.to_string(), shape)?;
        return bench::time(run, &mut peak, &case, trial, &all, Role::Peer);
    }

    let few = Vec::from_iter(methods.iter().filter(|m| m.takes_part(FOR_VECTORS)));
    if !few.is_empty() {
        run.say(format!("multiplying a {m}×{k} matrix by a vector"));
        Trial::new(run, Shape { m, n: 1, k }, PLAIN)?.check(run, "vector, ", &few)?;
    }
    Ok(())
}
