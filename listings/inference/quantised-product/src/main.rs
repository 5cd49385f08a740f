//! Checks each product against the CPU, and with `--bench` times it.

mod bench;

use std::process::ExitCode;

use anyhow::Result;
use float_kit::{Float, Type, data, with_float};
use harness::{Ladder, Run, Torch};
use quantised_product::{
    Ending, Format, MAX_BATCH, Product, Variant, Weights, reference,
};

// A doc comment here would replace the description in `--help`.
#[derive(clap::Args)]
struct Flags {
    #[command(flatten)]
    ladder: Ladder,
    /// The type of the vectors
    #[arg(long = "type", default_value = "bf16", value_name = "TYPE")]
    ty: Type,
    /// How many vectors there are, from 1 to 8
    #[arg(long, default_value_t = 1, value_name = "N", allow_hyphen_values = true)]
    batch: usize,
    /// How many weights share a scale: 32, 64 or 128
    #[arg(long, default_value_t = 128, value_name = "N", allow_hyphen_values = true)]
    group: usize,
}

fn main() -> ExitCode {
    harness::main(
        env!("CARGO_PKG_NAME"),
        |run, flags: Flags| with_float!(flags.ty, T => demonstrate::<T>(run, &flags)),
    )
}

fn demonstrate<T: Float>(run: &mut Run, flags: &Flags) -> Result<()> {
    let Flags { ref ladder, batch, group, .. } = *flags;
    let variants = ladder.variants(Variant::ALL)?;
    anyhow::ensure!(
        (1..=MAX_BATCH).contains(&batch),
        "--batch is {batch}; choose from 1 to {MAX_BATCH}"
    );
    let sizes = [[70, 576], bench::LADDER];
    let shape @ [rows, columns] = run.shape(ladder, sizes, |[rows, columns]| {
        // The extra rows and columns stand for the vectors and the padding.
        let weights =
            rows.saturating_add(16).saturating_mul(columns.saturating_add(128));
        [6, if ladder.bench { 0 } else { 12 }].map(|each| weights.saturating_mul(each))
    })?;
    let stream = run.open()?;
    let formats = [Format::Bf16, Format::Int8 { group }, Format::Int4 { group }];
    let mut usable = Vec::new();
    for variant in variants {
        if variant.runs_on(stream.context())? {
            usable.push(variant);
        } else {
            let name = harness::name(variant);
            run.say(format!("{name:<28} skipped: it needs compute capability 8.0"));
        }
    }
    if ladder.bench {
        let torch = &mut Torch::start(run)?;
        bench::ladder::<T>(run, torch, &usable, formats, shape, batch)?;
        return if ladder.full_bench() {
            bench::sweeps::<T>(run, torch, formats)
        } else {
            Ok(())
        };
    }

    let values = data::random::<f32>(1, rows * columns, 1.0);
    let vectors = data::random::<T>(2, batch * columns, 1.0);
    let x = cuda_kit::upload(&stream, &vectors)?;
    run.say(format!(
        "{rows}x{columns} weights times a batch of {batch} in {}",
        T::NAME
    ));
    for format in formats {
        let weights = Weights::from_host(&stream, &values, shape, format)?;
        let kept = weights.to_vec()?;
        let moves = values.iter().zip(&kept).map(|(value, kept)| (value - kept).abs());
        let (bytes, worst) = (weights.bytes(), moves.fold(0.0, f32::max));
        run.say(format!(
            "{format}: {bytes} bytes, and weights move by up to {worst:.4}"
        ));
        for &variant in &usable {
            let product = Product::<T, f32>::new(&stream, variant, format)?;
            let mut y = harness::data::poisoned(&stream, batch * rows)?;
            let ending = Ending::Store;
            product.launch(
                &weights,
                batch,
                &x.as_view(),
                &mut y.as_view_mut(),
                ending,
            )?;
            let got = stream.clone_dtoh(&y)?;
            let verdict =
                reference::check(&got, &got, (&kept, shape), &vectors, ending);
            run.check(&harness::name(variant), verdict)?;
        }
    }
    Ok(())
}
