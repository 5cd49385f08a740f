//! Checks each norm against the CPU, and with `--bench` times it beside a copy.

mod trial;

use std::process::ExitCode;

use anyhow::Result;
use float_kit::{Float, Team, Type, with_float};
use harness::{Ladder, Run, Torch};
use normalisation::{Kind, Variant};
use rayon::prelude::*;

use crate::trial::{Buffers, Trial};

// The listing's own flags. A doc comment here would replace the description in
// `--help`.
#[derive(clap::Args)]
struct Flags {
    #[command(flatten)]
    ladder: Ladder,
    /// The type of the elements
    #[arg(long = "type", default_value = "bf16", value_name = "TYPE")]
    ty: Type,
}

/// The lengths of row in the sweeps.
const LENGTHS: [usize; 5] = [128, 1024, 8192, 32_768, 131_072];

fn main() -> ExitCode {
    harness::main(env!("CARGO_PKG_NAME"), |run, Flags { ladder, ty }| {
        let mut torch = ladder.bench.then(|| Torch::start(run)).transpose()?;
        let sweeps = ladder.full_bench();
        with_float!(ty, T => demonstrate::<T>(run, &ladder, sweeps, &mut torch))?;
        if sweeps && ty == Type::Bf16 {
            demonstrate::<f32>(run, &ladder, false, &mut torch)?;
        }
        Ok(())
    })
}

fn demonstrate<T: Float>(
    run: &mut Run,
    flags: &Ladder,
    sweeps: bool,
    torch: &mut Option<Torch>,
) -> Result<()> {
    let variants = flags.variants(Variant::ALL)?;
    let bytes = |[rows, columns]: [usize; 2]| {
        let each = columns.saturating_mul(3 * size_of::<T>()).saturating_add(80);
        [rows.saturating_add(1).saturating_mul(each), columns.saturating_mul(32)]
    };
    let shape @ [rows, columns] =
        run.shape(flags, [[3, 9000], [1 << 15, 4096]], bytes)?;
    let (stream, n) = (run.open()?, rows * columns);

    let trial = |kind, has_residual, shape, is_sweep| Trial {
        kind,
        has_residual,
        shape,
        is_sweep,
    };
    let mut trials = vec![
        trial(Kind::Rms, false, shape, false),
        trial(Kind::Rms, true, shape, false),
        trial(Kind::Layer, false, shape, false),
    ];
    for kind in [Kind::Rms, Kind::Layer] {
        let lengths = LENGTHS.into_iter().filter(|&length| sweeps && length <= n);
        trials.extend(
            lengths.map(|length| trial(kind, false, [n / length, length], true)),
        );
    }
    // Each length has a kernel of its own, so they are compiled side by side.
    let plans = trials.par_iter().map(|trial| {
        let wanted =
            variants.iter().filter(|&&v| !trial.is_sweep || suits(v, trial.shape[1]));
        wanted.map(|&v| Ok((v, trial.plan(&stream, v)?))).collect()
    });
    let plans: Vec<Vec<_>> = plans.collect::<Result<_>>()?;

    let mut buffers = Buffers::<T>::new(&stream, n)?;
    for (trial, mut plans) in trials.iter().zip(plans) {
        trial.run(run, &mut plans, &mut buffers, torch.as_mut())?;
    }
    Ok(())
}

/// Whether `variant` has a kernel of its own that is worth timing on rows of `columns`.
fn suits(variant: Variant, columns: usize) -> bool {
    match variant {
        Variant::InRegisters => Team::for_row::<f32>(columns).is_some(),
        Variant::Split => columns >= Team::FOR_PIECE.capacity(),
        Variant::Cluster => columns > 2048,
        Variant::Passes | Variant::Auto => true,
    }
}
