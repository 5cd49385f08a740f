//! Times a token, on seeded weights of two real shapes.

use anyhow::{Result, ensure};
use harness::{Argument, Case, Role, Run, Torch, check};
use language_model::{Config, Model, Options, Seeded, Variant, reference};

/// The tokens that are read before any is timed.
const PROMPT: u32 = 128;
/// Room for those and the timed ones.
const CAPACITY: usize = 256;

pub fn shapes(run: &mut Run, variants: &[Variant]) -> Result<()> {
    let mut torch = Torch::start(run)?;
    for (name, seeded) in [("135M", Seeded::small()), ("8B", Seeded::large())] {
        run.say(format!("seeded weights in the shape of a {name} model"));
        let mut results = Vec::new();
        let mut first_logits = None;
        for &variant in variants {
            let (device, label) = (run.device(), harness::name(variant));
            let options =
                Options { device, variant, capacity: CAPACITY, ..Options::default() };
            run.open()?.context().synchronize()?; // Gives back the last model's memory.
            if !run.fits([options.memory(&seeded)?, 2 << 30])? {
                run.say(format!("{label:<28} skipped: it does not fit in memory"));
                continue;
            }
            // The CPU would take minutes over every layer, so it checks a model with one.
            // Later rungs with the same weights are held to the first.
            if first_logits.is_none() || variant == Variant::FourBit {
                let config =
                    Config { layers: 1, vocabulary: 4099, ..seeded.config.clone() };
                let slice = Seeded { config, ..seeded.clone() };
                let verdict = language_model::check(&slice, options, &[7, 4098], 0);
                run.check(&format!("{name}, {label}, a layer"), verdict.map(drop))?;
            }

            let mut model = Model::new(&seeded, options)?;
            model.read(&Vec::from_iter(0..PROMPT))?;
            let verdict = agrees(&seeded, variant, model.logits()?, &mut first_logits);
            run.check(&format!("{name}, {label}"), verdict)?;
            // On the host's clock, since the host waits for each token to print it.
            let step = || model.advance().map(drop);
            let time = cuda_kit::time_on_host(run.open()?.context(), step)?.returned;
            let launches = variant.launches(&seeded.config);
            results.push((label, time, model.bytes_for_a_token(), launches));
        }

        let case = |what: &str| format!("{name}, {what}");
        for (label, time, ..) in &results {
            run.note_time(&Case::rate(&case("tokens"), 1.0, "tokens/s"), label, *time);
        }
        for (label, time, bytes, _) in &results {
            run.note_time(&Case::bytes(&case("weights read"), *bytes), label, *time);
        }
        time_copy(run, &case("weights read"))?;
        for (label, .., launches) in &results {
            run.note(&Case::figures(&case("launches"), ""), label, *launches as f64);
        }
        let default = harness::name(Variant::default());
        if let Some((label, time, ..)) = results.iter().find(|row| row.0 == default) {
            let case = Case::rate(&case("against PyTorch"), 1.0, "tokens/s");
            run.note_time(&case, label, *time);
            time_peer(run, &mut torch, &case, &seeded.config)?;
        }
    }
    Ok(())
}

/// The same model in PyTorch. Its time is the GPU's alone, with no wait for each token.
fn time_peer(
    run: &mut Run,
    torch: &mut Torch,
    case: &Case,
    config: &Config,
) -> Result<()> {
    let arguments: [(_, &dyn Argument); _] = [
        ("vocabulary", &config.vocabulary),
        ("width", &config.width),
        ("inner", &config.inner),
        ("layers", &config.layers),
        ("heads", &config.heads),
        ("kv_heads", &config.kv_heads),
        ("head_dim", &config.head_dim),
        ("tied", &config.tied),
        ("prompt", &PROMPT),
        ("capacity", &CAPACITY),
    ];
    torch.time(run, case, "decode", &arguments)
}

/// Requires finite logits, and the same ones from every rung that keeps its weights whole.
fn agrees(
    seeded: &Seeded,
    variant: Variant,
    logits: Vec<f32>,
    first: &mut Option<Vec<f64>>,
) -> Result<()> {
    ensure!(logits.iter().all(|logit| logit.is_finite()), "a logit is not finite");
    if variant == Variant::FourBit {
        return Ok(());
    }
    let want = first.get_or_insert_with(|| float_kit::data::widened(&logits));
    let tolerance = 2.0 * reference::tolerance(&seeded.config, variant, want);
    check::all_close(&logits, |i| (want[i], tolerance))
}

/// Times a copy that is far larger than the caches, and files it under `case`.
fn time_copy(run: &mut Run, case: &str) -> Result<()> {
    let (stream, mut bytes) = (run.open()?, 1 << 30);
    while bytes > 1 && !run.fits([2 * bytes, 0])? {
        bytes /= 2;
    }
    let block = harness::data::words(1, 1 << 18);
    let from = float_kit::data::repeated(&stream, &block, bytes / 4)?;
    let mut to = cuda_kit::zeros(&stream, from.len())?;
    let copy = || Ok(stream.memcpy_dtod(&from, &mut to)?);
    run.time_as(Role::Reference, &Case::bytes(case, 2 * bytes), "copy", copy)
}
