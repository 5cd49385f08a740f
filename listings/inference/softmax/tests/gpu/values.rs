//! Shapes, special values and masks.

use std::sync::Arc;

use anyhow::{Result, ensure};
use cudarc::driver::CudaStream;
use float_kit::{Float, Team, Type, bf16, check, data, with_float};
use gpu_test::{Guarded, Test};
use softmax::{Mask, Options, Softmax, Variant, reference};

type Stream = Arc<CudaStream>;

const HIDDEN: f32 = f32::NEG_INFINITY;

pub fn tests() -> Vec<Test> {
    let mut tests = vec![
        Test::gpu(every_size_of_team),
        Test::gpu(rows_too_long_for_a_block),
        Test::gpu(every_size_of_cluster).needs_capability(9, 0),
        Test::gpu(a_cluster_takes_any_skew).needs_capability(9, 0),
        Test::gpu(the_cluster_variant_runs_on_any_card),
    ];
    for &variant in Variant::ALL.iter().filter(|&&variant| variant != Variant::Auto) {
        let name = harness::name(variant);
        let mut add = |test: Test, suffix: &str| {
            let test = test.named(format!("{name}_{suffix}"));
            let is_cluster = variant == Variant::Cluster;
            tests.push(if is_cluster { test.needs_capability(9, 0) } else { test });
        };
        for ty in Type::ALL {
            let test =
                Test::gpu(move |s| with_float!(ty, T => shapes::<T>(s, variant)));
            add(test, &harness::name(ty));
        }
        add(Test::gpu(move |s| special_values(s, variant)), "special_values");
        add(Test::gpu(move |s| masks(s, variant)), "masks");
    }
    tests
}

/// A length that needs several blocks of the rungs that cut rows up, and is short for
/// the rest.
fn length_for(variant: Variant) -> usize {
    match variant {
        Variant::Split | Variant::Cooperative => Team::FOR_PIECE.capacity() + 40,
        Variant::Cluster => 40_008,
        _ => 296,
    }
}

/// Launches on views `offsets` past an aligned address, and returns the checked result.
/// `seen` is `scores` as the mask leaves them.
fn compare<T: Float>(
    stream: &Stream,
    (variant, columns): (Variant, usize),
    [scores, seen]: [&[T]; 2],
    options: Options,
    [from, to]: [usize; 2],
) -> Result<Vec<T>> {
    let rows = scores.len().checked_div(columns).unwrap_or(3);
    let input = Guarded::holding(stream, scores, from)?;
    let mut output = Guarded::poisoned(stream, scores.len(), to)?;
    let mut plan = Softmax::new(stream, variant, [rows, columns])?;
    plan.launch(&input.view(), options, &mut output.view_mut())?;
    let got = output.read()?;
    reference::check_rows(&got, seen, columns, options.scale, variant)?;
    Ok(got)
}

fn random<T: Float>(
    stream: &Stream,
    variant: Variant,
    [rows, columns]: [usize; 2],
    offsets: [usize; 2],
) -> Result<()> {
    let mut scores = data::random::<T>(columns as u64, rows * columns, 4.0);
    // The last score outweighs any other, so that dropping it spoils the whole row.
    scores.last_mut().into_iter().for_each(|last| *last = T::from_f32(10.0));
    let options = Options::default();
    compare(stream, (variant, columns), [&scores; 2], options, offsets).map(drop)
}

fn shapes<T: Float>(stream: &Stream, variant: Variant) -> Result<()> {
    let long = length_for(variant);
    for shape in [[0, long], [3, 0], [5, 1], [2, long], [2, long - 1]] {
        random::<T>(stream, variant, shape, [0, 0])?;
    }
    random::<T>(stream, variant, [1, long], [1, 0])?;
    random::<T>(stream, variant, [1, long], [0, 3])
}

fn every_size_of_team(stream: &Stream) -> Result<()> {
    for shape in
        [[131, 8], [35, 13], [19, 128], [7, 500], [3, 1001], [2, 4096], [1, 32_768]]
    {
        random::<f32>(stream, Variant::InRegisters, shape, [0, 0])?;
    }
    random::<f32>(stream, Variant::InRegisters, [1, 9000], [0, 0])?;
    random::<bf16>(stream, Variant::InRegisters, [9, 129], [0, 0])?;
    random::<bf16>(stream, Variant::InRegisters, [9, 256], [0, 0])?;
    random::<bf16>(stream, Variant::InRegisters, [1, 20_008], [0, 0])
}

/// On the simulator, the first takes two rounds of blocks and the second cannot
/// cooperate.
fn rows_too_long_for_a_block(stream: &Stream) -> Result<()> {
    for variant in [Variant::Cooperative, Variant::Auto] {
        random::<bf16>(stream, variant, [4, 32_776], [0, 0])?;
        random::<f32>(stream, variant, [1, 131_076], [0, 0])?;
    }
    Ok(())
}

/// Lengths on both sides of a cache line, of each number of blocks, and of the limit.
fn every_size_of_cluster(stream: &Stream) -> Result<()> {
    for bytes in [128, 8 << 10, 32 << 10, 64 << 10, 128 << 10, 256 << 10, 896 << 10] {
        for step in 0..3 {
            random::<f32>(stream, Variant::Cluster, [5, bytes / 4 + step - 1], [0, 0])?;
            random::<bf16>(
                stream,
                Variant::Cluster,
                [9, bytes / 2 + step - 1],
                [0, 0],
            )?;
        }
    }
    // Many more clusters than the card holds at once.
    random::<bf16>(stream, Variant::Cluster, [400, 50_257], [0, 0])
}

/// The same bits, wherever in a pack the input and the output start.
fn a_cluster_takes_any_skew(stream: &Stream) -> Result<()> {
    for columns in [5, 50_257] {
        let scores = data::random::<bf16>(1, columns, 4.0);
        let at = |offsets| {
            compare(
                stream,
                (Variant::Cluster, columns),
                [&scores; 2],
                Options::default(),
                offsets,
            )
        };
        let aligned = at([0, 0])?;
        for from in 1..8 {
            for to in [from, from + 8, 0] {
                check::identical(&at([from, to])?, &aligned)?;
            }
        }
    }
    Ok(())
}

/// A card with no clusters falls back on another rung.
fn the_cluster_variant_runs_on_any_card(stream: &Stream) -> Result<()> {
    random::<f32>(stream, Variant::Cluster, [2, 300], [0, 0])
}

fn special_values(stream: &Stream, variant: Variant) -> Result<()> {
    let columns = length_for(variant);
    let ending = |rest: f32, last: f32| [vec![rest; columns - 1], vec![last]].concat();
    let rows = [
        ending(HIDDEN, HIDDEN),
        ending(HIDDEN, -f32::MAX),
        ending(-f32::MAX, f32::MAX),
        ending(HIDDEN, f32::NAN),
        ending(1.0, f32::NAN),
        ending(1.0, f32::INFINITY),
        ending(0.0, HIDDEN),
        (0..columns).map(|i| 1e6 + i as f32 / 16.0).collect(),
    ];
    let (scores, options) = (rows.concat(), Options::default());
    let got = compare(stream, (variant, columns), [&scores; 2], options, [0, 0])?;
    let exact = [ending(0.0, 0.0), ending(0.0, 1.0), ending(0.0, 1.0)].concat();
    check::identical(&got[..exact.len()], &exact)?;
    ensure!(got[3 * columns..6 * columns].iter().all(|p| p.is_nan()), "a NaN was lost");
    for scale in [1e-30, 1e30] {
        let (scores, options) = (&scores[7 * columns..], Options { scale, ..options });
        compare(stream, (variant, columns), [scores; 2], options, [0, 0])?;
    }
    Ok(())
}

fn masks(stream: &Stream, variant: Variant) -> Result<()> {
    let long = length_for(variant);
    for (columns, queries) in [(long, 2), (3, 4)] {
        let masked = |mask, is_seen: &dyn Fn(usize, usize) -> bool| {
            let values = data::random::<bf16>(1, 4 * columns, 30.0);
            let hiding = |behind| {
                let value = |(i, &x)| {
                    if is_seen(i / columns, i % columns) { x } else { behind }
                };
                Vec::from_iter(values.iter().enumerate().map(value))
            };
            let (scores, seen) = (hiding(bf16::NAN), hiding(bf16::NEG_INFINITY));
            let options = Options { scale: 0.125, mask };
            compare(stream, (variant, columns), [&scores, &seen], options, [0, 0])
        };
        let lengths = [0, 5, columns as u32 - 1, u32::MAX];
        let keep = harness::data::random(2, 2 * columns, |rng| rng.u8(..3) * 100);
        let on_device =
            (stream.clone_htod(&lengths)?, Guarded::holding(stream, &keep, 1)?);
        let views = (on_device.0.as_view(), on_device.1.view());
        masked(Mask::Causal { queries }, &|row, i| {
            i + queries <= columns + row % queries
        })?;
        masked(Mask::Lengths(&views.0), &|row, i| i < lengths[row] as usize)?;
        masked(Mask::Keep(&views.1), &|row, i| keep[row % 2 * columns + i] != 0)?;
    }
    Ok(())
}
