//! Checks each variant that this card can run on a ragged batch of prompts, and then on a
//! step of decoding. With `--bench` it times them.

mod bench;
mod trial;

use std::process::ExitCode;

use anyhow::Result;
use attention::reference::Data;
use attention::{Float, Problem, Variant};
use float_kit::{Type, with_float};
use harness::{Ladder, Run};

use trial::Trial;

const CHECKED_ROWS: usize = 1024;

/// Attention for prompts and for decoding. A size is QUERIESxKEYSxHEAD, such as 70x200x64
#[derive(clap::Args)]
struct Flags {
    #[command(flatten)]
    ladder: Ladder,
    /// The type of the queries, keys, values and output
    #[arg(long = "type", value_enum, default_value = "bf16")]
    ty: Type,
}

fn main() -> ExitCode {
    harness::main(
        env!("CARGO_PKG_NAME"),
        |run, flags: Flags| with_float!(flags.ty, T => demonstrate::<T>(run, &flags.ladder)),
    )
}

fn demonstrate<T: Float>(run: &mut Run, flags: &Ladder) -> Result<()> {
    let variants = flags.variants(Variant::ALL)?;
    let problem_of = |[queries, keys, head_size]: [usize; 3]| {
        let (batch, heads) = if flags.bench { (1, [16, 16]) } else { (2, [4, 2]) };
        let causal = !flags.bench;
        Problem { batch, queries, causal, ..Problem::prompt(keys, heads, head_size) }
    };
    let sizes = [[70, 200, 64], [2048, 2048, 128]];
    problem_of(flags.shape(sizes[0], sizes[1])?).lengths()?;
    let bytes = |size| [Trial::<T>::bytes(&problem_of(size)); 2];
    let problem = problem_of(run.shape(flags, sizes, bytes)?);
    if flags.bench {
        let trial = bench::trial::<T>(run, problem)?;
        bench::compare(run, "ladder", &trial, &variants)?;
        return if flags.full_bench() {
            bench::shapes::<T>(run, &variants)
        } else {
            Ok(())
        };
    }

    let Problem { heads, kv_heads, head_size, .. } = problem;
    run.say(format!(
        "{heads} heads of {head_size} {}, sharing {kv_heads} of keys",
        T::NAME
    ));
    for (prefix, queries) in [("", problem.queries), ("decoding, ", 1)] {
        let problem = Problem { queries, ..problem };
        let [queries, keys] = [queries, problem.keys]
            .map(|room| [room, room.div_ceil(3)].map(|n| n as u32));
        run.say(format!(
            "two causal sequences, of {queries:?} queries and {keys:?} keys"
        ));
        let data = Data::<T>::random(problem, usize::MAX)?.ragged(&queries, &keys);
        let trial = Trial::new(&run.open()?, data)?;
        let plans = trial.plans(run, prefix, &variants, CHECKED_ROWS)?;
        if let Some((Variant::Auto, plan)) = plans.last() {
            run.say(format!("here, auto is {}", harness::name(plan.rung())));
        }
    }
    Ok(())
}
