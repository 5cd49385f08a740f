//! Every variant in every format, at awkward shapes.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use cudarc::driver::CudaStream;
use float_kit::{Float, bf16, data, f16};
use gpu_test::{Guarded, Test};
use harness::check;
use quantised_product::{Ending, Format, Product, Variant, Weights, reference};

const INT8: Format = Format::Int8 { group: 128 };
const INT4: Format = Format::Int4 { group: 128 };

/// The shape, the batch, the vectors' offset from an aligned address, and the ending.
const PROBLEMS: [([usize; 2], usize, usize, Ending); 12] = [
    ([0, 5], 1, 0, Ending::Store),
    ([3, 0], 2, 0, Ending::Store),
    ([1, 1], 1, 0, Ending::Store),
    ([2, 7], 8, 0, Ending::Gated),
    ([33, 129], 3, 0, Ending::Add),
    ([5, 136], 8, 0, Ending::Store),
    ([70, 40], 4, 0, Ending::Gated),
    ([7, 64], 1, 1, Ending::Store),
    ([161, 32], 1, 0, Ending::Add),
    ([6, 576], 1, 0, Ending::Gated),
    ([3, 1536], 2, 0, Ending::Store),
    ([2, 333], 7, 3, Ending::Add),
];

pub fn tests() -> Vec<Test> {
    let mut tests = Vec::new();
    for &variant in Variant::ALL {
        let mut add = |name: String, test: Test| {
            let test = test.named(format!("{}_{name}", harness::name(variant)));
            let is_tensor =
                matches!(variant, Variant::TensorCores | Variant::Overlapped);
            let needed = if is_tensor { (8, 0) } else { (7, 5) };
            tests.push(test.needs_capability(needed.0, needed.1));
        };
        for format in [Format::Bf16, INT8, INT4] {
            let test = move |stream: &_| shapes::<bf16, f32>(stream, variant, format);
            add(format!("{}_bits", format.bits()), Test::gpu(test));
        }
        if matches!(variant, Variant::Wide | Variant::TensorCores) {
            add("long_rows".into(), Test::gpu(move |s| long_rows(s, variant)));
            add("other_types".into(), Test::gpu(move |s| other_types(s, variant)));
            add("nan_stays_put".into(), Test::gpu(move |s| nan_stays_put(s, variant)));
        }
    }
    tests.push(Test::gpu(a_matrix_past_four_billion_weights).needs_memory(18 << 30));
    tests
}

fn shapes<X: Float, Y: Float>(
    stream: &Arc<CudaStream>,
    variant: Variant,
    format: Format,
) -> Result<()> {
    let product = Product::<X, Y>::new(stream, variant, format)?;
    for problem @ (shape @ [rows, columns], batch, offset, ending) in PROBLEMS {
        // Sizes that change along the row give each group a scale and a zero of its own.
        let mut values = data::random::<f32>(1, rows * columns, 1.0);
        for (i, value) in values.iter_mut().enumerate() {
            *value = (*value + (i / 32 % 3) as f32 * 0.4) / (1 + i / 64 % 5) as f32;
        }
        let weights = Weights::from_host(stream, &values, shape, format)?;
        let vectors = data::random::<X>(2, batch * columns, 1.0);
        let len = batch * ending.outputs(rows);
        let before = match ending {
            Ending::Add => data::random::<Y>(3, len, 1.0),
            _ => vec![Guarded::poison(); len],
        };
        let x = Guarded::holding(stream, &vectors, offset)?;
        let mut y = Guarded::holding(stream, &before, offset)?;
        product.launch(&weights, batch, &x.view(), &mut y.view_mut(), ending)?;
        reference::check(
            &y.read()?,
            &before,
            (&weights.to_vec()?, shape),
            &vectors,
            ending,
        )
        .with_context(|| format!("{format}, {problem:?}"))?;
    }
    Ok(())
}

fn other_types(stream: &Arc<CudaStream>, variant: Variant) -> Result<()> {
    shapes::<f32, f32>(stream, variant, Format::Int4 { group: 32 })?;
    shapes::<f16, f16>(stream, variant, Format::Int4 { group: 64 })?;
    shapes::<f32, bf16>(stream, variant, Format::Int8 { group: 32 })
}

/// Whole numbers do not round, so one term too many or too few shows however long the
/// row. These rows take every warp round its loop more than once.
fn long_rows(stream: &Arc<CudaStream>, variant: Variant) -> Result<()> {
    for (format, columns) in [(Format::Bf16, 2_120), (INT8, 4_168), (INT4, 8_328)] {
        let shape @ [rows, _] = [3, columns];
        let values = harness::data::random(4, rows * columns, |rng| {
            f32::from(rng.u8(1..=15)) * if format == INT8 { 17.0 } else { 1.0 }
        });
        let weights = Weights::from_host(stream, &values, shape, format)?;
        let kept = weights.to_vec()?;
        let vectors = harness::data::random(5, 2 * columns, |rng| {
            bf16::from_f32(if rng.bool() { 1.0 } else { -2.0 })
        });
        let x = Guarded::holding(stream, &vectors, 0)?;
        let mut y = Guarded::<f32>::poisoned(stream, 2 * rows, 0)?;
        let product = Product::new(stream, variant, format)?;
        product.launch(&weights, 2, &x.view(), &mut y.view_mut(), Ending::Store)?;
        check::each(&y.read()?, |i| {
            let row = &kept[i % rows * columns..][..columns];
            reference::dot(row, &vectors[i / rows * columns..][..columns]).0 as f32
        })
        .context(format)?;
    }
    Ok(())
}

fn nan_stays_put(stream: &Arc<CudaStream>, variant: Variant) -> Result<()> {
    let mut values = vec![1.0; 3 * 8];
    values[8] = f32::INFINITY;
    let weights = Weights::from_host(stream, &values, [3, 8], Format::Bf16)?;
    let mut vectors = vec![bf16::ONE; 3 * 8];
    vectors[15] = bf16::NAN;
    let x = Guarded::holding(stream, &vectors, 0)?;
    let mut y = Guarded::<f32>::poisoned(stream, 9, 0)?;
    let product = Product::new(stream, variant, Format::Bf16)?;
    product.launch(&weights, 3, &x.view(), &mut y.view_mut(), Ending::Store)?;
    for (i, sum) in y.read()?.into_iter().enumerate() {
        let is_spoilt = i / 3 == 1 || i % 3 == 1;
        ensure!(
            if is_spoilt { !sum.is_finite() } else { sum == 8.0 },
            "sum {i} is {sum}"
        );
    }
    Ok(())
}

fn a_matrix_past_four_billion_weights(stream: &Arc<CudaStream>) -> Result<()> {
    const PERIOD: usize = 7;
    let shape @ [rows, columns] = [(1 << 20) + 3, 4096];
    let block = data::random::<bf16>(6, PERIOD * columns, 1.0);
    let values = data::repeated(stream, &block, rows * columns)?;
    let vector = data::random::<bf16>(7, columns, 1.0);
    let x = stream.clone_htod(&vector)?;
    for format in [Format::Bf16, INT4] {
        let kept =
            Weights::from_host(stream, &block, [PERIOD, columns], format)?.to_vec()?;
        let wanted = Vec::from_iter(
            kept.chunks(columns).map(|row| reference::dot(row, &vector)),
        );
        let weights = Weights::from_device(stream, &values.as_view(), shape, format)?;
        let mut y = Guarded::<f32>::poisoned(stream, rows, 0)?;
        let product = Product::new(stream, Variant::Auto, format)?;
        product.launch(&weights, 1, &x.as_view(), &mut y.view_mut(), Ending::Store)?;
        check::all_close(&y.read()?, |row| wanted[row % PERIOD])?;
    }
    Ok(())
}
