//! Reuse, graphs, refusals and very large inputs.

use std::sync::Arc;
use std::thread;

use anyhow::{Context, Result};
use cudarc::driver::CudaStream;
use cudarc::driver::sys::{CUgraphInstantiate_flags, CUstreamCaptureMode};
use float_kit::{bf16, check, data};
use gpu_test::{Guarded, Test, refuses_another_handle};
use harness::check::refused;
use softmax::{Mask, Options, Softmax, Variant, reference, softmax};

pub fn tests() -> Vec<Test> {
    vec![
        Test::gpu(a_row_is_the_same_alone_and_in_place),
        Test::host(a_graph_sees_new_lengths).needs_device(),
        Test::gpu(a_new_thread_can_plan_with_a_loaded_kernel),
        Test::gpu(mistakes_are_refused),
        Test::gpu(indices_pass_32_bits).needs_memory(18 << 30),
    ]
}

fn a_row_is_the_same_alone_and_in_place(stream: &Arc<CudaStream>) -> Result<()> {
    let columns = 8200;
    let scores = data::random::<f32>(1, 2 * columns, 8.0);
    for &variant in Variant::ALL {
        let mut plan = Softmax::new(stream, variant, [2, columns])?;
        let both = Guarded::holding(stream, &scores, 0)?;
        let mut output = Guarded::poisoned(stream, scores.len(), 0)?;
        plan.launch(&both.view(), Options::default(), &mut output.view_mut())?;
        let mut second = Guarded::holding(stream, &scores[columns..], 0)?;
        plan.launch_in_place(&mut second.view_mut(), Options::default())?;
        check::identical(&second.read()?, &output.read()?[columns..])?;
    }
    Ok(())
}

fn a_graph_sees_new_lengths() -> Result<()> {
    let context = cuda_kit::open(0)?;
    // SAFETY: every buffer is used on the one stream.
    unsafe { context.disable_event_tracking() };
    let stream = context.new_stream()?;
    for (variant, columns) in
        [(Variant::Auto, 128), (Variant::Cooperative, 8200), (Variant::Cluster, 8200)]
    {
        let mut plan = Softmax::<f32>::new(&stream, variant, [1, columns])?;
        let mut buffer = stream.alloc_zeros(columns)?;
        let mut length = stream.alloc_zeros::<u32>(1)?;
        stream
            .begin_capture(CUstreamCaptureMode::CU_STREAM_CAPTURE_MODE_THREAD_LOCAL)?;
        let options = Options { scale: 1.0, mask: Mask::Lengths(&length.as_view()) };
        plan.launch_in_place(&mut buffer.as_view_mut(), options)?;
        let flags =
            CUgraphInstantiate_flags::CUDA_GRAPH_INSTANTIATE_FLAG_AUTO_FREE_ON_LAUNCH;
        let graph = stream.end_capture(flags)?.context("nothing was captured")?;
        for visible in [columns, 7] {
            let mut scores = data::random(visible as u64, columns, 8.0);
            stream.memcpy_htod(&scores, &mut buffer)?;
            stream.memcpy_htod(&[visible as u32], &mut length)?;
            graph.launch()?;
            scores[visible..].fill(f32::NEG_INFINITY);
            reference::check_rows(
                &stream.clone_dtoh(&buffer)?,
                &scores,
                columns,
                1.0,
                variant,
            )?;
        }
    }
    Ok(())
}

fn a_new_thread_can_plan_with_a_loaded_kernel(stream: &Arc<CudaStream>) -> Result<()> {
    let new = || Softmax::<f32>::new(stream, Variant::Cooperative, [1, 8]);
    new()?;
    let mut plan = thread::scope(|scope| scope.spawn(new).join().unwrap())?;
    let mut scores = Guarded::holding(stream, &[3.0; 8], 0)?;
    plan.launch_in_place(&mut scores.view_mut(), Options::default())?;
    check::identical(&scores.read()?, &[0.125; 8])
}

fn mistakes_are_refused(stream: &Arc<CudaStream>) -> Result<()> {
    let new = |shape| Softmax::<f32>::new(stream, Variant::Auto, shape);
    refused(new([1, 1 << 31]), &["over the limit"])?;
    refused(new([1 << 30, 1 << 30]), &["2^31 blocks"])?;
    let (mut plan, scores) = (new([3, 4])?, stream.alloc_zeros(16)?);
    refused(softmax(&scores.as_view(), 5), &["16 elements", "rows of 5"])?;
    refused(softmax(&scores.as_view(), 0), &["16 elements", "rows of 0"])?;

    let mut output = Guarded::poisoned(stream, 16, 0)?;
    let mut launch = |from, to, scale, mask| {
        let options = Options { scale, mask };
        plan.launch(
            &scores.slice(..from),
            options,
            &mut output.view_mut().slice_mut(..to),
        )
    };
    let (lengths, keep) = (stream.alloc_zeros(2)?, stream.alloc_zeros(5)?);
    let (lengths, keep) = (lengths.as_view(), keep.as_view());
    refused(launch(16, 16, 1.0, Mask::None), &["4 rows", "for 3"])?;
    refused(launch(12, 8, 1.0, Mask::None), &["12 elements", "has 8"])?;
    refused(launch(12, 12, 1.0, Mask::Lengths(&lengths)), &["2 rows", "input 3"])?;
    refused(launch(12, 12, 1.0, Mask::Keep(&keep)), &["5 bytes", "rows of 4"])?;
    refused(launch(12, 12, 1.0, Mask::Causal { queries: 0 }), &["0 rows"])?;
    for scale in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        refused(launch(12, 12, scale, Mask::None), &["the scale is"])?;
    }
    refuses_another_handle(|other| {
        let lengths = other.alloc_zeros(3)?;
        let options = Options { scale: 1.0, mask: Mask::Lengths(&lengths.as_view()) };
        plan.launch_in_place(&mut output.view_mut().slice_mut(..12), options)
    })?;
    output.read_first(0).map(drop)
}

/// A team, a cluster, cooperating blocks, and three launches with more pieces than
/// threads to merge.
fn indices_pass_32_bits(stream: &Arc<CudaStream>) -> Result<()> {
    let block = data::random::<bf16>(1, 100_003, 8.0);
    let scores = data::repeated(stream, &block, (1 << 32) + (1 << 22))?;
    for columns in [1 << 12, 1 << 17, 1 << 20, 1 << 22] {
        let output = softmax(&scores.as_view(), columns)?;
        let last = scores.len() - columns..;
        let got = stream.clone_dtoh(&output.slice(last.clone()))?;
        let scores = stream.clone_dtoh(&scores.slice(last))?;
        reference::check_rows(&got, &scores, columns, 1.0, Variant::Auto)?;
    }
    Ok(())
}
