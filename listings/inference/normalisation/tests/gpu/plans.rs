//! Reuse, graphs, refusals and very large inputs.

use std::sync::Arc;

use anyhow::{Context, Result};
use cudarc::driver::CudaStream;
use cudarc::driver::sys::{CUgraphInstantiate_flags, CUstreamCaptureMode};
use float_kit::{bf16, check, data};
use gpu_test::{Guarded, Test, refuses_another_handle};
use harness::check::refused;
use normalisation::reference::Reference;
use normalisation::{Kind, Norm, Variant, Weights, layer_norm, rms_norm};

pub fn tests() -> Vec<Test> {
    vec![
        Test::host(a_row_is_the_same_alone_in_place_and_in_a_graph).needs_device(),
        Test::gpu(mistakes_are_refused),
        Test::gpu(indices_pass_32_bits).needs_memory(18 << 30),
    ]
}

fn a_row_is_the_same_alone_in_place_and_in_a_graph() -> Result<()> {
    let context = cuda_kit::open(0)?;
    // SAFETY: every buffer is used on the one stream.
    unsafe { context.disable_event_tracking() };
    let stream = context.new_stream()?;
    for (variant, columns) in [
        (Variant::Passes, 500),
        (Variant::Auto, 232),
        (Variant::Split, 8200),
        (Variant::Cluster, 8201),
    ] {
        // The first row overflows, and so sends its whole warp round again.
        let rows =
            [data::random::<f32>(1, columns, 1e30), data::random(2, columns, 1.0)];
        let scale = stream.clone_htod(&data::random(3, columns, 1.0))?;
        let scale = scale.as_view();
        let mut norm = Norm::new(&stream, variant, Kind::Layer, [2, columns], 1e-5)?;
        let both = stream.clone_htod(&rows.concat())?;
        let mut y = Guarded::poisoned(&stream, 2 * columns, 0)?;
        norm.launch(&both.as_view(), Weights::scale(&scale), &mut y.view_mut())?;

        let mut alone = stream.alloc_zeros(columns)?;
        stream
            .begin_capture(CUstreamCaptureMode::CU_STREAM_CAPTURE_MODE_THREAD_LOCAL)?;
        norm.launch_in_place(&mut alone.as_view_mut(), Weights::scale(&scale))?;
        let flags =
            CUgraphInstantiate_flags::CUDA_GRAPH_INSTANTIATE_FLAG_AUTO_FREE_ON_LAUNCH;
        let graph = stream.end_capture(flags)?.context("nothing was captured")?;
        for (row, want) in rows.iter().zip(y.read()?.chunks(columns)) {
            stream.memcpy_htod(row, &mut alone)?;
            graph.launch()?;
            check::identical(&stream.clone_dtoh(&alone)?, want)?;
        }
    }
    Ok(())
}

fn mistakes_are_refused(stream: &Arc<CudaStream>) -> Result<()> {
    let new = |shape, epsilon| {
        Norm::<f32>::new(stream, Variant::Auto, Kind::Layer, shape, epsilon)
    };
    for epsilon in [0.0, -1e-5, 2.0, f32::NAN] {
        refused(new([1, 4], epsilon), &["epsilon is", "1e-5"])?;
    }
    refused(new([1 << 31, 4], 1e-5), &["over the limit"])?;
    let zeros = stream.alloc_zeros::<f32>(16)?;
    let first = |len: usize| zeros.slice(..len);
    refused(rms_norm(&first(16), &first(5), 1e-5), &["16 elements", "rows of 5"])?;
    refused(rms_norm(&first(16), &first(0), 1e-5), &["16 elements", "rows of 0"])?;
    refused(layer_norm(&first(16), &first(4), &first(3), 1e-5), &["shift has 3"])?;

    let (mut norm, scale) = (new([3, 4], 1e-5)?, first(4));
    let weights = Weights::scale(&scale);
    let mut y = Guarded::poisoned(stream, 16, 0)?;
    let mut residual = Guarded::poisoned(stream, 12, 0)?;
    refused(norm.launch(&first(16), weights, &mut y.view_mut()), &["4 rows", "for 3"])?;
    refused(norm.launch(&first(12), weights, &mut y.view_mut()), &["output has 16"])?;
    let mut add = |len, weights| {
        let (residual, y) = (&mut residual.view_mut(), &mut y.view_mut());
        norm.launch_with_residual(
            &first(len),
            residual,
            weights,
            &mut y.slice_mut(..len),
        )
    };
    let short = first(3);
    refused(add(8, weights), &["residual has 12"])?;
    refused(add(12, Weights::scale(&short)), &["scale has 3", "exactly 4"])?;
    refuses_another_handle(|other| {
        rms_norm(&first(4), &other.alloc_zeros(4)?.as_view(), 1e-5)
    })?;
    residual.read_first(0)?;
    y.read_first(0).map(drop)
}

/// A team, a cluster, and three launches with more pieces than threads to merge them.
fn indices_pass_32_bits(stream: &Arc<CudaStream>) -> Result<()> {
    let block = data::random::<bf16>(1, 100_003, 8.0);
    let x = data::repeated(stream, &block, (1 << 32) + (1 << 22))?;
    for columns in [1 << 12, 1 << 17, 1 << 22] {
        let (weights, last) = (x.slice(..columns), x.len() - columns..);
        let y = layer_norm(&x.as_view(), &weights, &weights, 1e-5)?;
        let scale = &stream.clone_dtoh(&weights)?;
        let reference =
            Reference { kind: Kind::Layer, epsilon: 1e-5, scale, shift: Some(scale) };
        let got = stream.clone_dtoh(&y.slice(last.clone()))?;
        reference.check(&got, &stream.clone_dtoh(&x.slice(last))?, Variant::Auto)?;
    }
    Ok(())
}
