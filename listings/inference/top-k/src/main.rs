//! Checks each selection against the CPU and draws some tokens, or with `--bench` times
//! them.

mod bench;

use std::process::ExitCode;

use anyhow::Result;
use float_kit::{Float, Type, data, with_float};
use harness::{Ladder, Run, Torch};
use top_k::{Sampling, Variant, reference};

use crate::bench::Problem;

// A doc comment here would replace the description in `--help`.
#[derive(clap::Args)]
struct Flags {
    #[command(flatten)]
    ladder: Ladder,
    /// The type of the elements
    #[arg(long = "type", default_value = "f32", value_name = "TYPE")]
    ty: Type,
    /// How many to keep of each row [default: 50, or all of a shorter row]
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    k: Option<usize>,
}

fn main() -> ExitCode {
    harness::main(
        env!("CARGO_PKG_NAME"),
        |run, flags: Flags| with_float!(flags.ty, T => demonstrate::<T>(run, &flags)),
    )
}

fn demonstrate<T: Float>(run: &mut Run, Flags { ladder, k, .. }: &Flags) -> Result<()> {
    let variants = ladder.variants(Variant::ALL)?;
    let k_of = |columns: usize| k.unwrap_or(columns.min(50));
    let sizes = [[2, 13_001], [1024, 131_072]];
    let shape @ [rows, columns] = run.shape(ladder, sizes, |[rows, columns]| {
        let input = columns.saturating_mul(size_of::<T>() + 1);
        let row = input.saturating_add(k_of(columns).min(columns).saturating_mul(24));
        [rows, rows.min(bench::PERIOD).saturating_add(4)].map(|n| n.saturating_mul(row))
    })?;
    let (problem, k) = (Problem::<T>::new(run, shape)?, k_of(columns));
    run.say(format!("the largest {k} in each row of {rows}x{columns} {}", T::NAME));
    let case = problem.case("selection");
    for variant in variants {
        problem.select(run, variant, shape, k, ladder.bench.then_some(&case))?;
    }
    if !ladder.bench {
        return draw::<T>(run);
    }
    problem.time_copy(run, "selection")?;
    let mut torch = Torch::start(run)?;
    Problem::<T>::time_peer(run, &mut torch, &case, shape, k)?;
    if ladder.full_bench() {
        problem.sweeps(run, &mut torch)?;
    }
    Ok(())
}

/// Many draws from the same five logits, beside their chances.
fn draw<T: Float>(run: &mut Run) -> Result<()> {
    const DRAWS: usize = 100;
    let stream = run.open()?;
    let logits = data::narrowed::<T>(&[1.0, 3.0, -1.0, 2.0, 0.0]);
    let rows = stream.clone_htod(&logits.repeat(DRAWS))?;
    let sampling = Sampling { top_k: Some(4), top_p: 0.9, ..Sampling::default() };
    let tokens = top_k::sample(&rows.as_view(), [DRAWS, logits.len()], sampling)?;
    let tokens = stream.clone_dtoh(&tokens)?;
    let chances = reference::probabilities(&logits, sampling);
    run.say(format!("{DRAWS} draws with a top-k of 4 and a top-p of 0.9"));
    for ((token, logit), chance) in (0..).zip(logits).zip(&chances) {
        let count = tokens.iter().filter(|&&drawn| drawn == token).count();
        run.say(format!(
            "  logit {:>2}: chance {chance:.3}, drawn {count}",
            logit.to_f32()
        ));
    }
    run.check("sampling", reference::check_draws(&tokens, &chances))
}
