//! What the safe calls promise, and what they refuse.

use std::sync::{Arc, Mutex};

use anyhow::{Context, Result};
use cudarc::driver::CudaStream;
use cudarc::driver::sys::{CUgraphInstantiate_flags, CUstreamCaptureMode};
use harness::check;
use matmul::{Input, Matmul, Matrix, MatrixMut, Shape, Variant, multiply};

/// Closing cuBLAS waits for the whole device, which would spoil another test's capture.
pub static CUBLAS_OR_CAPTURE: Mutex<()> = Mutex::new(());

pub fn one_line_products_chain(stream: &Arc<CudaStream>) -> Result<()> {
    let values = stream.clone_htod(&Vec::from_iter((0..12).map(|i| i as f32)))?;
    let whole = Matrix::new(&values, [3, 4])?;
    // [[5, 6], [9, 10]] and [[2, 6], [3, 7]]
    let (a, b) = (whole.block(1..3, 1..3)?, whole.transposed().block(2..4, 0..2)?);
    let product = multiply(&a, &b)?;
    check::equal(&product.to_vec()?, &[28.0, 72.0, 48.0, 124.0])?;
    let again = multiply(&Matrix::new(&product, [2, 2])?, &whole.block(0..2, 0..1)?)?;
    check::equal(&again.to_vec()?, &[288.0, 496.0])?;
    check::equal(&multiply(&whole.block(3..3, 2..4)?, &b)?.to_vec()?, &[])?;
    let (no_columns, no_rows) = (whole.block(1..3, 4..4)?, whole.block(3..3, 3..4)?);
    check::equal(&multiply(&no_columns, &no_rows)?.to_vec()?, &[0.0; 2])
}

pub fn writes_only_its_block(stream: &Arc<CudaStream>) -> Result<()> {
    let (ones, mut c) =
        (stream.clone_htod(&[1.0f32; 2])?, stream.clone_htod(&[5.0f32; 6])?);
    let column = Matrix::new(&ones, [2, 1])?;
    let mut whole = MatrixMut::new(c.as_view_mut(), [2, 3])?;
    let block = &mut whole.block(0..2, 1..3)?;
    Matmul::new(stream, Variant::default())?.gemm(
        1.0,
        &column,
        &column.transposed(),
        1.0,
        block,
    )?;
    check::equal(&stream.clone_dtoh(&c)?, &[5.0, 6.0, 6.0, 5.0, 6.0, 6.0])
}

/// The product is split, so each replay must use the scratch memory afresh.
pub fn replays_in_a_graph(_: &Arc<CudaStream>) -> Result<()> {
    let _turn = CUBLAS_OR_CAPTURE.lock();
    let context = cuda_kit::open(0)?;
    // SAFETY: everything is made and used on one stream.
    unsafe { context.disable_event_tracking() };
    let stream = context.new_stream()?;
    let shape = Shape { m: 31, n: 31, k: 2500 };
    let ones = stream.clone_htod(&vec![1.0f32; shape.m * shape.k])?;
    let (ones, mut c) = (ones.as_view(), stream.alloc_zeros(shape.m * shape.n)?);
    let matmul = Matmul::new(&stream, Variant::Auto)?;
    stream.begin_capture(CUstreamCaptureMode::CU_STREAM_CAPTURE_MODE_THREAD_LOCAL)?;
    matmul.launch(shape, 1.0, &ones, &ones, 1.0, &mut c.as_view_mut())?;
    let flags =
        CUgraphInstantiate_flags::CUDA_GRAPH_INSTANTIATE_FLAG_AUTO_FREE_ON_LAUNCH;
    let graph = stream.end_capture(flags)?.context("nothing was captured")?;
    (0..2).try_for_each(|_| graph.launch())?;
    check::each(&stream.clone_dtoh(&c)?, |_| 5000.0)
}

pub fn picks_a_rung_for_the_shape(stream: &Arc<CudaStream>) -> Result<()> {
    for (shape, want) in [
        ([8192, 1, 8192], Variant::OneVector),
        ([16, 16, 16], Variant::OneVector),
        ([2, 8192, 8192], Variant::MatrixVector),
        ([32, 32, 1 << 20], Variant::SplitK),
        ([8192, 8192, 16], Variant::FittedTiles),
    ] {
        check::equal(&[Variant::best(stream.context(), shape.into())?], &[want])?;
    }
    Ok(())
}

pub fn refuses_matrices_that_do_not_agree(stream: &Arc<CudaStream>) -> Result<()> {
    let matmul = Matmul::new(stream, Variant::Coalesced)?;
    let (input, mut c) = (stream.alloc_zeros(6)?, stream.alloc_zeros(4)?);
    let (input, c) = (&input.as_view(), &mut c.as_view_mut());
    let result = matmul.launch(Shape { m: 2, n: 3, k: 2 }, 1.0, input, input, 0.0, c);
    check::refused(result, &["[6, 6, 4]", "2x3x2", "[4, 6, 6]"])?;

    let a = Matrix::new(input, [2, 3])?;
    let c = &mut MatrixMut::new(c.slice_mut(..), [2, 2])?;
    check::refused(multiply(&a, &a), &["A is 2x3", "B is 2x3"])?;
    check::refused(
        matmul.gemm(1.0, &a.transposed(), &a, 0.0, c),
        &["3x3", "C is 2x2"],
    )?;
    check::refused(
        matmul.gemm(1.0, &a, &a.transposed(), 0.0, c),
        &["Coalesced", "default"],
    )
}

pub fn refuses_matrices_that_their_buffers_do_not_hold(
    stream: &Arc<CudaStream>,
) -> Result<()> {
    let (values, count) = (stream.alloc_zeros::<f32>(10)?, stream.alloc_zeros(1)?);
    check::refused(Matrix::new(&values, [3, 3]), &["10 elements", "3x3"])?;
    check::refused(Matrix::new(&values, [(1 << 63) + 5, 2]), &["10 elements"])?;
    check::refused(Matrix::strided(&values, [2, 3], 2), &["overlap", "at least 3"])?;
    check::refused(Matrix::strided(&values, [3, 3], 4), &["spans 11", "only 10"])?;
    check::refused(Matrix::strided(&values, [3, 2], 1 << 63), &["limit"])?;
    check::refused(
        Matrix::strided(&values, [3, 2], 4)?.block(0..3, 1..3),
        &["1..3", "0..2"],
    )?;
    let counted = Input::counted(&values.as_view(), &count.as_view())?;
    check::refused(Matrix::new(counted, [2, 5]), &["length from the device"])
}

pub fn refuses_another_handle(stream: &Arc<CudaStream>) -> Result<()> {
    let matmul = Matmul::new(stream, Variant::Auto)?;
    (0..3).try_for_each(|foreign| {
        gpu_test::refuses_another_handle(|other| {
            let [a, b, c] = [0, 1, 2]
                .map(|i| if i == foreign { other } else { stream }.alloc_zeros(1));
            let (a, b, mut c) = (a?, b?, c?);
            matmul.launch(
                [1; 3].into(),
                1.0,
                &a.as_view(),
                &b.as_view(),
                0.0,
                &mut c.as_view_mut(),
            )
        })
    })
}

pub fn refuses_shapes_past_its_limits() -> Result<()> {
    check::refused(Shape { m: 1, n: 1, k: 1 << 31 }.lengths(), &["limit", "split"])
}
