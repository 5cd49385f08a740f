//! Prompts by their arithmetic, and decoding by the bytes of its cache.

use anyhow::Result;
use attention::Variant::{self, *};
use attention::reference::Data;
use attention::{Float, Problem};
use cuda_kit::zeros;
use harness::{Argument, Case, Contender, Role, Run, Torch};

use crate::trial::Trial;

/// Longer inputs repeat. It is a prime, so that rows do not repeat in step.
const PERIOD: usize = 1_000_003;
const CHECKED_ROWS: usize = 12;

/// Times those of `variants` that suit each of the shapes that models have.
pub fn shapes<T: Float>(run: &mut Run, variants: &[Variant]) -> Result<()> {
    let prompts = |batch, tokens, causal| Problem {
        batch,
        causal,
        ..Problem::prompt(tokens, [16, 16], 128)
    };
    let caches =
        |batch, keys| Problem { batch, ..Problem::decoding(keys, [32, 8], 128) };
    let (long, decoders) = ([WideWarps, Warpgroups, Auto], [Tiled, SplitCache, Auto]);
    let cases: [(_, _, &[Variant]); _] = [
        (
            "4096 tokens",
            prompts(4, 4096, false),
            &[MmaSync, WideWarps, Warpgroups, Auto],
        ),
        ("4096 tokens, causal", prompts(4, 4096, true), &long),
        ("16384 tokens", prompts(1, 16_384, false), &long),
        ("16384 tokens, causal", prompts(1, 16_384, true), &long),
        ("grouped prompt", Problem::prompt(3001, [32, 8], 128), &long),
        ("short prompt", Problem::prompt(500, [32, 8], 128), &long),
        ("small heads", Problem::prompt(5000, [9, 3], 64), &long),
        ("short cache", caches(1, 512), &decoders),
        ("long cache", caches(1, 65_536), &decoders[1..]),
        ("many caches", caches(32, 4096), &decoders),
    ];
    let mut torch = Torch::start(run)?;
    for (name, problem, suited) in cases {
        if !run.fits([Trial::<T>::bytes(&problem).saturating_mul(2), 0])? {
            run.say(format!("{name} is skipped: it does not fit in memory here"));
            continue;
        }
        // The peers cannot take turns with us, so each contender has the card to itself,
        // after a pause in which its clock recovers.
        let trial = trial::<T>(run, problem)?;
        for variant in variants.iter().filter(|variant| suited.contains(variant)) {
            compare(run, name, &trial, &[*variant])?;
        }
        let case = case::<T>(name, problem)?;
        if problem.queries == 1 {
            // To copy K moves as many bytes as to read K and V.
            let (stream, k) = (run.open()?, trial.keys());
            let mut spare = zeros(&stream, k.len())?;
            let copy = || Ok(stream.memcpy_dtod(k, &mut spare)?);
            run.time_as(Role::Reference, &case, "copy", copy)?;
        }
        let Problem {
            batch, queries, keys, heads, kv_heads, head_size, causal, ..
        } = problem;
        let arguments: [(_, &dyn Argument); _] = [
            ("batch", &batch),
            ("queries", &queries),
            ("keys", &keys),
            ("heads", &heads),
            ("kv_heads", &kv_heads),
            ("head_size", &head_size),
            ("causal", &causal),
            ("type", &T::NAME),
        ];
        if size_of::<T>() == 2 {
            torch.time(run, &case, "attention", &arguments)?;
        }
    }
    Ok(())
}

pub fn trial<T: Float>(run: &mut Run, problem: Problem) -> Result<Trial<T>> {
    Trial::new(&run.open()?, Data::random(problem, PERIOD)?)
}

/// Checks `variants` on one problem, and times them in turns.
pub fn compare<T: Float>(
    run: &mut Run,
    name: &str,
    trial: &Trial<T>,
    variants: &[Variant],
) -> Result<()> {
    let plans = trial.plans(run, &format!("{name}, "), variants, CHECKED_ROWS)?;
    let (inputs, mut works) = (&trial.inputs(), Vec::new());
    for (variant, mut plan) in plans {
        let mut out = trial.output()?;
        let work = move || plan.launch(inputs, &mut out.as_view_mut());
        works.push((harness::name(variant), work));
    }
    let rungs = works.iter_mut().map(|(name, work)| (Role::Rung, &**name, work as _));
    let mut contenders: Vec<Contender> = rungs.collect();
    run.time_in_turns(&case::<T>(name, trial.problem())?, &mut contenders)
}

fn case<T>(name: &str, problem: Problem) -> Result<Case> {
    Ok(match problem.queries {
        1 => Case::bytes(name, 2 * problem.lengths()?[1] * size_of::<T>()),
        _ => Case::rate(name, flops(problem) / 1e12, "TFLOP/s"),
    })
}

/// Two multiply-adds for each element of each key that a query sees. A causal prompt is
/// counted as half of the square, as is the custom.
fn flops(problem: Problem) -> f64 {
    let Problem { batch, heads, queries, keys, head_size, causal, .. } = problem;
    let factors = [batch, heads, queries, keys, head_size, if causal { 2 } else { 4 }];
    factors.into_iter().map(|factor| factor as f64).product()
}
