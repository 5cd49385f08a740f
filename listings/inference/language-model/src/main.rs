//! Answers a prompt with a real model. With no prompt, it checks each rung against the CPU
//! on seeded weights, and with `--bench` times it.

mod answer;
mod bench;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use harness::Run;
use language_model::{Options, Sampling, Seeded, Variant, check};

// A doc comment here would replace the description in `--help`.
#[derive(clap::Args)]
struct Flags {
    /// What to say to the model. Without it, the rungs are checked on seeded weights
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    prompt: Option<String>,
    /// A Llama-style checkpoint, in place of SmolLM2-135M-Instruct, which is downloaded
    #[arg(long, value_name = "DIR", requires = "prompt")]
    model: Option<PathBuf>,
    /// Continue the prompt as it stands, with no chat template
    #[arg(long, requires = "prompt")]
    raw: bool,
    /// The most tokens to generate [default: 256, or 8 on the simulator]
    #[arg(long, value_name = "N", requires = "prompt", allow_hyphen_values = true)]
    tokens: Option<usize>,
    /// 0 takes the likeliest token, and 1 draws by the model's own probabilities
    #[arg(
        long,
        default_value_t = 0.0,
        requires = "prompt",
        allow_hyphen_values = true
    )]
    temperature: f32,
    /// Draw from only this many of the likeliest tokens
    #[arg(long, value_name = "K", requires = "prompt", allow_hyphen_values = true)]
    top_k: Option<usize>,
    /// Draw from only the likeliest tokens that have this much of the probability
    #[arg(long, value_name = "P", default_value_t = 1.0, requires = "prompt")]
    top_p: f32,
    /// The seed of the draws
    #[arg(long, value_name = "N", default_value_t = 0, requires = "prompt")]
    seed: u64,
    /// The variant to run [default: overlapped with a prompt, and otherwise all]
    #[arg(long, value_name = "NAME")]
    variant: Option<String>,
    /// Time each variant, on seeded weights of two real shapes
    #[arg(long, conflicts_with = "prompt")]
    bench: bool,
}

fn main() -> ExitCode {
    harness::main(env!("CARGO_PKG_NAME"), |run, flags: Flags| {
        let named = flags.variant.as_deref();
        let variants = harness::select(named.unwrap_or("all"), Variant::ALL)?;
        let Some(prompt) = &flags.prompt else {
            demonstrate(run, &variants)?;
            return if flags.bench { bench::shapes(run, &variants) } else { Ok(()) };
        };
        ensure!(named != Some("all"), "a prompt takes one variant; name it");
        let Flags { temperature, top_k, top_p, seed, .. } = flags;
        let options = Options {
            device: run.device(),
            variant: named.map_or(Variant::default(), |_| variants[0]),
            sampling: Sampling { temperature, top_k, top_p, seed },
            ..Options::default()
        };
        let (model, raw, tokens) = (flags.model, flags.raw, flags.tokens);
        answer::answer(run, answer::Request { prompt, model, raw, tokens, options })
    })
}

fn demonstrate(run: &mut Run, variants: &[Variant]) -> Result<()> {
    let (seeded, prompt, more) = (Seeded::tiny(), [5, 17, 2], 4);
    run.open()?;
    run.say(format!(
        "a seeded model of {} layers reads {prompt:?} and chooses {} tokens",
        seeded.config.layers,
        more + 1
    ));
    for &variant in variants {
        let options = Options { device: run.device(), variant, ..Options::default() };
        let verdict = check(&seeded, options, &prompt, more).map(drop);
        run.check(&harness::name(variant), verdict)?;
    }
    run.say("for real text, give a --prompt");
    Ok(())
}
