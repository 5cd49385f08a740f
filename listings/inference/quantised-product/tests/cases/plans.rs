//! Refusals, graphs and repeatable results.

use std::mem;
use std::sync::Arc;

use anyhow::{Context, Result};
use cuda_kit::zeros;
use cudarc::driver::sys::{CUgraphInstantiate_flags, CUstreamCaptureMode};
use cudarc::driver::{CudaGraph, CudaStream};
use float_kit::data;
use gpu_test::Test;
use harness::check::{equal, identical, refused};
use quantised_product::{Ending, Format, Product, Variant, Weights, multiply};

const FORMAT: Format = Format::Int4 { group: 32 };

pub fn tests() -> Vec<Test> {
    vec![
        Test::gpu(bad_matrices_are_refused),
        Test::gpu(bad_launches_are_refused),
        Test::gpu(a_vector_gives_the_same_bits_in_any_batch),
        Test::host(each_product_waits_for_the_one_before)
            .needs_device()
            .needs_capability(9, 0),
        Test::host(a_graph_adds_each_time_it_is_replayed).needs_device(),
    ]
}

fn bad_matrices_are_refused(stream: &Arc<CudaStream>) -> Result<()> {
    let make = |shape, format| Weights::from_host(stream, &[1.0; 6], shape, format);
    refused(make([2, 4], FORMAT), &["2x4", "6 elements", "exactly 8"])?;
    refused(make([usize::MAX, 2], FORMAT), &["limit"])?;
    refused(make([1 << 20, 1 << 18], FORMAT), &["64 GiB", "split"])?;
    for group in [0, 48, 256] {
        refused(make([2, 3], Format::Int8 { group }), &["32, 64 or 128"])?;
        let product =
            Product::<f32>::new(stream, Variant::Auto, Format::Int4 { group });
        refused(product, &["32, 64 or 128"])?;
    }
    Ok(())
}

fn bad_launches_are_refused(stream: &Arc<CudaStream>) -> Result<()> {
    let weights = Weights::from_host(stream, &[1.0; 6], [3, 2], FORMAT)?;
    let product = Product::<f32>::new(stream, Variant::Auto, FORMAT)?;
    let launch = |weights: &Weights, batch, [x, y]: [usize; 2], ending| {
        let (x, mut y) = (zeros(stream, x)?, zeros(stream, y)?);
        product.launch(weights, batch, &x.as_view(), &mut y.as_view_mut(), ending)
    };
    refused(launch(&weights, 0, [0, 0], Ending::Store), &["1 to 8", "not 0"])?;
    refused(launch(&weights, 9, [18, 27], Ending::Store), &["1 to 8", "not 9"])?;
    refused(launch(&weights, 2, [3, 6], Ending::Store), &["x has 3", "exactly 4"])?;
    refused(launch(&weights, 2, [4, 3], Ending::Add), &["y has 3", "exactly 6"])?;
    refused(launch(&weights, 1, [2, 1], Ending::Gated), &["3 rows cannot be gated"])?;
    let plain = Weights::from_host(stream, &[1.0; 6], [3, 2], Format::Bf16)?;
    refused(
        launch(&plain, 1, [2, 3], Ending::Store),
        &["bf16", "int4 in groups of 32"],
    )?;

    let one_line = |len| multiply(&weights, &zeros::<f32>(stream, len)?.as_view());
    refused(one_line(3), &["whole vectors of 2"])?;
    refused(one_line(18), &["1 to 8"])?;
    gpu_test::refuses_another_handle(|other| {
        multiply(&weights, &zeros::<f32>(other, 2)?.as_view())
    })
}

fn a_vector_gives_the_same_bits_in_any_batch(stream: &Arc<CudaStream>) -> Result<()> {
    let values = data::random::<f32>(1, 5 * 576, 1.0);
    let weights = Weights::from_host(stream, &values, [5, 576], FORMAT)?;
    let x = stream.clone_htod(&data::random::<f32>(2, 8 * 576, 1.0))?;
    let together = stream.clone_dtoh(&multiply(&weights, &x.as_view())?)?;
    let alone = stream.clone_dtoh(&multiply(&weights, &x.slice(7 * 576..))?)?;
    identical(&alone, &together[7 * 5..])
}

/// Each product reads what the last has just written, and adds to what that has just read.
fn each_product_waits_for_the_one_before() -> Result<()> {
    const SIDE: usize = 3000;
    let stream = &capturable_stream()?;
    let values = data::random::<f32>(1, SIDE * SIDE, 0.003);
    let start = data::random::<f32>(2, SIDE, 1.0);
    for (format, plain) in
        [(FORMAT, Variant::TensorCores), (Format::Bf16, Variant::Wide)]
    {
        let weights = Weights::from_host(stream, &values, [SIDE, SIDE], format)?;
        let chain = |variant| {
            let product = Product::<f32>::new(stream, variant, format)?;
            let (mut x, mut y) = (stream.clone_htod(&start)?, zeros(stream, SIDE)?);
            // In a graph they run back to back, however slow the host is.
            let graph = capture(stream, || {
                for _ in 0..100 {
                    product.launch(
                        &weights,
                        1,
                        &x.as_view(),
                        &mut y.as_view_mut(),
                        Ending::Add,
                    )?;
                    mem::swap(&mut x, &mut y);
                }
                Ok(())
            })?;
            graph.launch()?;
            anyhow::Ok(stream.clone_dtoh(&x)?)
        };
        identical(&chain(Variant::Auto)?, &chain(plain)?)?;
    }
    Ok(())
}

fn a_graph_adds_each_time_it_is_replayed() -> Result<()> {
    let stream = capturable_stream()?;
    let weights = Weights::from_host(&stream, &[15.0, 2.0], [1, 2], FORMAT)?;
    let product = Product::<f32>::new(&stream, Variant::Auto, FORMAT)?;
    let (x, mut y) = (stream.clone_htod(&[1.0, -4.0])?, zeros(&stream, 1)?);
    let graph = capture(&stream, || {
        product.launch(&weights, 1, &x.as_view(), &mut y.as_view_mut(), Ending::Add)
    })?;
    (0..3).try_for_each(|_| graph.launch())?;
    equal(&stream.clone_dtoh(&y)?, &[21.0])
}

fn capturable_stream() -> Result<Arc<CudaStream>> {
    let context = cuda_kit::open(0)?;
    // SAFETY: everything made from this handle is used on the one stream.
    unsafe { context.disable_event_tracking() };
    Ok(context.new_stream()?)
}

fn capture(
    stream: &Arc<CudaStream>,
    work: impl FnOnce() -> Result<()>,
) -> Result<CudaGraph> {
    stream.begin_capture(CUstreamCaptureMode::CU_STREAM_CAPTURE_MODE_THREAD_LOCAL)?;
    let queued = work();
    let flags =
        CUgraphInstantiate_flags::CUDA_GRAPH_INSTANTIATE_FLAG_AUTO_FREE_ON_LAUNCH;
    let graph = stream.end_capture(flags);
    queued?;
    graph?.context("nothing was captured")
}
