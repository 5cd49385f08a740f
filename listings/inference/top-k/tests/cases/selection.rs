//! Every variant at awkward shapes, and on awkward values.

use std::sync::Arc;

use anyhow::{Context, Result};
use cuda_kit::zeros;
use cudarc::driver::CudaStream;
use float_kit::{Float, bf16, data, f16};
use gpu_test::{Guarded, Test};
use harness::check::{equal, refused};
use top_k::{TopK, Variant, largest, reference};

pub fn tests() -> Vec<Test> {
    let mut tests = vec![
        Test::gpu(the_order_is_as_documented),
        Test::gpu(every_k_merges),
        Test::gpu(chunks_of_every_length),
        Test::gpu(rows_that_crowd_the_best_chunks),
        Test::gpu(bad_calls_are_refused),
        Test::gpu(an_input_past_four_billion_elements).needs_memory(10 << 30),
    ];
    for &variant in Variant::ALL {
        let name = harness::name(variant);
        tests.push(
            Test::gpu(move |s| shapes(s, variant)).named(format!("{name}_shapes")),
        );
        tests.push(Test::gpu(move |s| ties(s, variant)).named(format!("{name}_ties")));
    }
    tests
}

/// The margins are infinite, since a selection would pass over NaN.
fn compare<T: Float>(
    stream: &Arc<CudaStream>,
    variant: Variant,
    (x, offset): (&[T], usize),
    shape @ [rows, columns]: [usize; 2],
    k: usize,
) -> Result<()> {
    let input = Guarded::between(stream, x, offset, T::from_f32(f32::INFINITY))?;
    let mut values = Guarded::poisoned(stream, rows * k, offset)?;
    let mut positions = Guarded::poisoned(stream, rows * k, offset)?;
    let mut plan = TopK::new(stream, variant, shape, k)?;
    plan.launch(&input.view(), &mut values.view_mut(), &mut positions.view_mut())?;
    reference::check((&values.read()?, &positions.read()?), x, columns, k)
        .with_context(|| format!("{k} of {rows}x{columns} {}", T::NAME))
}

fn shapes(stream: &Arc<CudaStream>, variant: Variant) -> Result<()> {
    for (shape @ [rows, columns], k, offset) in [
        ([0, 5], 2, 0),
        ([3, 0], 0, 0),
        ([2, 9], 0, 0),
        ([1, 1], 1, 0),
        ([3, 33], 33, 1),
        ([2, 128], 1, 0),
        ([2, 129], 2, 0),
        ([3, 513], 4, 0),
        ([1, 1024], 8, 3),
        ([2, 4225], 5, 0),
    ] {
        // Any bits at all, so there are NaNs and subnormals among them.
        let x = harness::data::any_bits::<f32>(1, rows * columns);
        compare(stream, variant, (&x, offset), shape, k)?;
    }
    Ok(())
}

fn ties(stream: &Arc<CudaStream>, variant: Variant) -> Result<()> {
    let pools: [&[f32]; 4] = [
        &[0.0, -0.0, -1.0],
        &[f32::NAN, -f32::NAN],
        &[f32::NAN, f32::NEG_INFINITY],
        &[f32::INFINITY, 1.0, 2.0, f32::NAN],
    ];
    for pool in pools {
        let x = harness::data::random(2, 2100, |rng| pool[rng.usize(..pool.len())]);
        compare(stream, variant, (&data::narrowed::<bf16>(&x), 0), [1, 2100], 4)?;
    }
    Ok(())
}

fn the_order_is_as_documented(stream: &Arc<CudaStream>) -> Result<()> {
    let x =
        [f32::NAN, -0.0, f32::NEG_INFINITY, 0.0, f32::INFINITY, -0.0, -f32::NAN, 1e-45];
    let (values, positions) = largest(&stream.clone_htod(&x)?.as_view(), [1, 8], 8)?;
    let order = [4, 7, 1, 3, 5, 2, 0, 6];
    equal(&stream.clone_dtoh(&positions)?, &order)?;
    harness::check::identical(
        &stream.clone_dtoh(&values)?,
        &order.map(|at| x[at as usize]),
    )
}

fn every_k_merges(stream: &Arc<CudaStream>) -> Result<()> {
    let x = data::random::<f16>(3, 2 * 1100, 4.0);
    for k in [256, 257, 513, 1100] {
        compare(stream, Variant::Auto, (&x, 0), [2, 1100], k)?;
    }
    compare(stream, Variant::Maxima, (&x, 1), [2, 1100], 300)
}

/// These leave more survivors than shared memory holds, or put the best in the last chunk.
fn rows_that_crowd_the_best_chunks(stream: &Arc<CudaStream>) -> Result<()> {
    const COLUMNS: usize = 5001;
    let rows: [fn(f32) -> f32; 3] = [|i| i, |i| -i, |_| 2.5];
    let x = rows.map(|value| (0..COLUMNS).map(move |i| value(i as f32)));
    let x = Vec::from_iter(x.into_iter().flatten());
    compare(stream, Variant::Maxima, (&x, 0), [3, COLUMNS], 20)?;
    compare(stream, Variant::Maxima, (&x, 0), [3, COLUMNS], 300)
}

/// These give a chunk to 32, 16, 8, 4 and 2 lanes. Only the first row is aligned.
fn chunks_of_every_length(stream: &Arc<CudaStream>) -> Result<()> {
    const COLUMNS: usize = 8451;
    let x = data::random::<f32>(5, 2 * COLUMNS, 4.0);
    let select = |k| compare(stream, Variant::Auto, (&x, 0), [2, COLUMNS], k);
    [1, 3, 12, 50, 200].into_iter().try_for_each(select)
}

fn bad_calls_are_refused(stream: &Arc<CudaStream>) -> Result<()> {
    let x = zeros::<f32>(stream, 6)?;
    refused(largest(&x.as_view(), [2, 3], 4), &["k is 4", "3 elements"])?;
    refused(largest(&x.as_view(), [2, 4], 1), &["2x4", "exactly 8"])?;
    refused(largest(&x.as_view(), [usize::MAX, 2], 1), &["limit"])?;
    let mut plan = TopK::new(stream, Variant::Auto, [2, 3], 2)?;
    let mut launch = |x: &cudarc::driver::CudaSlice<f32>, values, positions| {
        let (mut values, mut positions) =
            (zeros(stream, values)?, zeros(stream, positions)?);
        plan.launch(
            &x.as_view(),
            &mut values.as_view_mut(),
            &mut positions.as_view_mut(),
        )
    };
    refused(launch(&x, 3, 4), &["values has 3", "exactly 4"])?;
    refused(launch(&x, 4, 5), &["positions has 5", "exactly 4"])?;
    gpu_test::refuses_another_handle(|other| launch(&zeros(other, 6)?, 4, 4))
}

fn an_input_past_four_billion_elements(stream: &Arc<CudaStream>) -> Result<()> {
    let shape @ [rows, columns] = [32_771, 131_072];
    let block = data::random::<bf16>(4, 3 * columns, 8.0);
    let x = data::repeated(stream, &block, rows * columns)?;
    let (values, positions) = largest(&x.as_view(), shape, 50)?;
    let got = (stream.clone_dtoh(&values)?, stream.clone_dtoh(&positions)?);
    reference::check((&got.0, &got.1), &block, columns, 50)
}
