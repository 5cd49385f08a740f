//! Checks each way of transposing against the CPU, and with `--bench` times it.

mod matrices;

use std::process::ExitCode;

use anyhow::Result;
use harness::{Ladder, Run};
use transpose::Variant;

use matrices::{Matrices, Sample};

/// Checks and times transpose kernels. A size is ROWSxCOLUMNS.
#[derive(clap::Args)]
struct Flags {
    #[command(flatten)]
    ladder: Ladder,
    /// The element; only its size matters, so i32 and u32 are the same as f32
    #[arg(long = "type", default_value = "f32")]
    ty: Type,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Type {
    #[value(alias = "i8")]
    U8,
    #[value(aliases = ["i16", "f16", "bf16"])]
    U16,
    #[value(aliases = ["u32", "i32"])]
    F32,
    #[value(aliases = ["u64", "i64"])]
    F64,
}

fn main() -> ExitCode {
    harness::main(env!("CARGO_PKG_NAME"), |run, Flags { ladder, ty }| match ty {
        Type::U8 => demonstrate::<u8>(run, &ladder),
        Type::U16 => demonstrate::<u16>(run, &ladder),
        Type::F32 => demonstrate::<f32>(run, &ladder),
        Type::F64 => demonstrate::<f64>(run, &ladder),
    })
}

fn demonstrate<T: Sample>(run: &mut Run, flags: &Ladder) -> Result<()> {
    let size = size_of::<T>();
    let mut variants = flags.variants(Variant::ALL)?;
    if variants.len() > 1 {
        for variant in variants.extract_if(.., |variant| !variant.takes(size)) {
            let name = harness::name(variant);
            run.say(format!("{name} is skipped: it moves only elements of 4 bytes"));
        }
    }
    let bytes = |[rows, columns]: [usize; 2]| {
        [2, 3].map(|copies| (rows * columns).saturating_mul(copies * size))
    };
    let shape = run.shape(flags, [[140, 204], [16_384, 16_384]], bytes)?;
    let mut matrices = Matrices::<T>::new(run, shape, flags.bench)?;
    matrices.compare(run, "transpose", None, shape, &variants)?;
    if !flags.full_bench() {
        return Ok(());
    }

    // The cases that follow the first three leave out the early rungs.
    let general: Vec<_> = variants.iter().copied().filter(|v| v.takes(1)).collect();
    matrices.compare(run, "rectangular", None, [4100, 16_000], &variants)?;
    matrices.compare(run, "odd sides", None, [8191, 8193], &variants)?;
    matrices.compare(run, "three columns", None, [1 << 24, 3], &general)?;
    matrices.compare(run, "three rows", None, [3, 1 << 24], &general)?;
    let mut by_rows = general.clone();
    by_rows.retain(|v| !matches!(v, Variant::Skewed | Variant::SmallTiles));
    for rows in [2, 5, 8, 17, 32, 64, 96, 128, 200] {
        let shape = [rows, (1 << 25) / rows / 4 * 4];
        matrices.compare(run, "by rows", Some(rows), shape, &by_rows)?;
    }
    let mut by_side = general.clone();
    by_side.retain(|v| !matches!(v, Variant::Skewed | Variant::Thin));
    for (case, less) in [("by side", 0), ("by odd side", 1)] {
        for side in (7..=12).map(|power| (1 << power) - less) {
            matrices.compare(run, case, Some(side), [side; 2], &by_side)?;
        }
    }
    drop(matrices);
    // The plain benchmark goes on to every size of element.
    if size == 4 {
        by_element::<u8>(run, &general)?;
        by_element::<u16>(run, &general)?;
        by_element::<f32>(run, &general)?;
        by_element::<f64>(run, &general)?;
    }
    Ok(())
}

/// Matrices of 256 MiB, or a little less, whatever the element.
fn by_element<T: Sample>(run: &mut Run, variants: &[Variant]) -> Result<()> {
    let (size, bytes) = (size_of::<T>(), 1 << 28);
    if !run.fits([2 * bytes, 3 * bytes])? {
        run.say(format!("the cases for {} do not fit in memory here", T::NAME));
        return Ok(());
    }
    let shape @ [rows, columns] = [16_384, 16_384 / size];
    let mut matrices = Matrices::<T>::new(run, shape, true)?;
    let (at, odd, thin) =
        (Some(size), [rows - 1, columns - 1], [rows * columns / 4, 3]);
    matrices.compare(run, "by element", at, shape, last(variants))?;
    // `Auto` takes the skewed kernel for small elements, and is `Packed` for the others.
    let mut distinct = variants.to_vec();
    distinct.retain(|&v| v == Variant::Auto || size < 4 && v == Variant::Packed);
    matrices.compare(run, "by element, odd sides", at, odd, &distinct)?;
    matrices.compare(run, "by element, three columns", at, thin, last(variants))
}

/// The default variant, unless `--variant` names another.
fn last(variants: &[Variant]) -> &[Variant] {
    &variants[variants.len().saturating_sub(1)..]
}
