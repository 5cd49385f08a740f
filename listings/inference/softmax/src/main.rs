//! Checks each softmax against the CPU, and with `--bench` times it beside a copy.

use std::process::ExitCode;

use anyhow::Result;
use cudarc::driver::CudaSlice;
use float_kit::{Float, Team, Type, check, data, with_float};
use harness::{Case, Ladder, Role, Run, Torch};
use rayon::prelude::*;
use softmax::{Options, Softmax, Variant, reference};

// The listing's own flags. A doc comment here would replace the description in
// `--help`.
#[derive(clap::Args)]
struct Flags {
    #[command(flatten)]
    ladder: Ladder,
    /// The type of the elements
    #[arg(long = "type", default_value = "f32", value_name = "TYPE")]
    ty: Type,
}

/// The lengths of row in one sweep.
const LENGTHS: [usize; 8] = [128, 512, 2048, 8192, 16_384, 32_768, 65_536, 131_072];
/// Those in another, whose rows are not aligned. The last is a vocabulary.
const RAGGED: [usize; 4] = [197, 4099, 20_001, 50_257];

/// The rows that the CPU checks side by side, which is all that a benchmark checks.
const ROWS_AT_ONCE: usize = 3;

type Plans<T> = Vec<(Variant, Softmax<T>)>;

fn main() -> ExitCode {
    harness::main(env!("CARGO_PKG_NAME"), |run, Flags { ladder, ty }| {
        let mut torch = ladder.bench.then(|| Torch::start(run)).transpose()?;
        with_float!(ty, T => demonstrate::<T>(run, &ladder, &mut torch))?;
        if ladder.full_bench() && ty == Type::F32 {
            demonstrate::<float_kit::bf16>(run, &ladder, &mut torch)?;
        }
        Ok(())
    })
}

fn demonstrate<T: Float>(
    run: &mut Run,
    flags: &Ladder,
    torch: &mut Option<Torch>,
) -> Result<()> {
    let variants = flags.variants(Variant::ALL)?;
    let bytes = |[rows, columns]: [usize; 2]| {
        let each = columns.saturating_mul(2 * size_of::<T>()).saturating_add(32);
        [rows.saturating_mul(each), columns.saturating_mul(16 * ROWS_AT_ONCE)]
    };
    let shape @ [rows, columns] =
        run.shape(flags, [[3, 9000], [1 << 14, 8192]], bytes)?;
    let (stream, n) = (run.open()?, rows * columns);
    let mut shapes = vec![(format!("softmax, {}", T::NAME), None, shape)];
    if flags.full_bench() {
        for (sweep, lengths) in [("by row", &LENGTHS[..]), ("ragged", &RAGGED)] {
            let name = format!("{sweep}, {}", T::NAME);
            let lengths = lengths.iter().filter(|&&length| length <= n);
            shapes.extend(lengths.map(|&at| (name.clone(), Some(at), [n / at, at])));
        }
    }
    // Each length has a kernel of its own, so they are compiled side by side.
    let plans = shapes.par_iter().enumerate().map(|(i, &(.., shape))| {
        let wanted = variants.iter().filter(|&&v| i == 0 || suits(v, shape[1]));
        wanted.map(|&v| Ok((v, Softmax::new(&stream, v, shape)?))).collect()
    });
    let plans: Vec<Plans<T>> = plans.collect::<Result<_>>()?;

    let scores = data::repeated(&stream, &data::random(1, n.min(1_000_003), 8.0), n)?;
    let mut output = harness::data::poisoned(&stream, n)?;
    for ((name, at, shape @ [rows, columns]), mut plans) in
        shapes.into_iter().zip(plans)
    {
        run.say(format!("softmax of {rows} rows of {columns} {}", T::NAME));
        compare(run, &mut plans, shape, &scores, &mut output, flags.bench)?;
        if let Some(torch) = torch {
            let case = Case::bytes(&name, 2 * rows * columns * size_of::<T>());
            let case = at.into_iter().fold(case, Case::at);
            time(run, &case, &mut plans, rows * columns, &scores, &mut output)?;
            torch.time(
                run,
                &case,
                "softmax",
                &[("rows", &rows), ("columns", &columns), ("type", &T::NAME)],
            )?;
        }
    }
    Ok(())
}

/// Whether `variant` has a kernel of its own that is worth timing on rows of `columns`.
fn suits(variant: Variant, columns: usize) -> bool {
    match variant {
        Variant::InRegisters => Team::for_row::<f32>(columns).is_some(),
        Variant::Split | Variant::Cooperative => columns >= Team::FOR_PIECE.capacity(),
        Variant::Cluster => columns > 2048,
        _ => true,
    }
}

fn compare<T: Float>(
    run: &mut Run,
    plans: &mut Plans<T>,
    [rows, columns]: [usize; 2],
    scores: &CudaSlice<T>,
    output: &mut CudaSlice<T>,
    is_benchmark: bool,
) -> Result<()> {
    let (stream, n) = (run.open()?, rows * columns);
    let checked = check::rows_to_check(rows.min(n), is_benchmark);
    for (variant, plan) in plans {
        harness::data::poison(output)?;
        plan.launch(
            &scores.slice(..n),
            Options::default(),
            &mut output.slice_mut(..n),
        )?;
        let check_row = |row: &usize| {
            let range = row * columns..(row + 1) * columns;
            let got = stream.clone_dtoh(&output.slice(range.clone()))?;
            let scores = stream.clone_dtoh(&scores.slice(range))?;
            reference::check_rows(&got, &scores, columns, 1.0, *variant)
        };
        let mut groups = checked.chunks(ROWS_AT_ONCE);
        let verdict =
            groups.try_for_each(|rows| rows.par_iter().try_for_each(check_row));
        run.check(&harness::name(variant), verdict)?;
    }
    Ok(())
}

fn time<T: Float>(
    run: &mut Run,
    case: &Case,
    plans: &mut Plans<T>,
    n: usize,
    scores: &CudaSlice<T>,
    output: &mut CudaSlice<T>,
) -> Result<()> {
    let (stream, scores, mut output) =
        (run.open()?, scores.slice(..n), output.slice_mut(..n));
    for (variant, plan) in plans {
        let work = || plan.launch(&scores, Options::default(), &mut output);
        run.time(case, &harness::name(variant), work)?;
    }
    let copy = || Ok(stream.memcpy_dtod(&scores, &mut output)?);
    run.time_as(Role::Reference, case, "copy", copy)
}
