//! What the safe calls promise, and what they refuse.

use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, ensure};
use cuda_kit::Format;
use cudarc::driver::CudaStream;
use cudarc::driver::sys::{CUgraphInstantiate_flags, CUstreamCaptureMode};
use harness::check;
use rayon::prelude::*;
use tensor_cores::{Gemm, Matrix, MatrixMut, Shape, Variant, bf16, cublas, multiply};

/// Closing cuBLAS waits for the whole device, which would spoil another test's capture.
static CUBLAS_OR_CAPTURE: Mutex<()> = Mutex::new(());

pub fn one_line_products_work(stream: &Arc<CudaStream>) -> Result<()> {
    let values =
        stream.clone_htod(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0].map(bf16::from_f32))?;
    let a = Matrix::new(&values, [2, 3])?;
    let product = multiply(&a.block(0..2, 1..3)?.transposed(), &a)?.to_vec()?;
    check::equal(&product, &[22.0, 29.0, 36.0, 27.0, 36.0, 45.0].map(bf16::from_f32))?;
    check::equal(&multiply(&a.block(0..0, 0..2)?, &a)?.to_vec()?, &[])
}

pub fn cublas_takes_row_major_matrices(stream: &Arc<CudaStream>) -> Result<()> {
    let _turn = CUBLAS_OR_CAPTURE.lock();
    let values =
        stream.clone_htod(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0].map(bf16::from_f32))?;
    let (values, mut c) = (values.as_view(), stream.alloc_zeros(4)?);
    let blas = matmul::cublas::open(stream)?;
    cublas::gemm(&blas, [2, 2, 3].into(), &values, &values, &mut c.as_view_mut())?;
    check::equal(&stream.clone_dtoh(&c)?, &[22.0, 28.0, 49.0, 64.0].map(bf16::from_f32))
}

/// On tensor cores, this product is both padded and split.
pub fn replays_in_a_graph(_: &Arc<CudaStream>) -> Result<()> {
    let _turn = CUBLAS_OR_CAPTURE.lock();
    let context = cuda_kit::open(0)?;
    // SAFETY: everything is made and used on one stream.
    unsafe { context.disable_event_tracking() };
    let (stream, shape) = (context.new_stream()?, Shape { m: 19, n: 19, k: 16_384 });
    let (mut ab, mut c) =
        (stream.alloc_zeros(19 * shape.k)?, stream.alloc_zeros(19 * 19)?);
    let gemm = Gemm::new(&stream, Variant::Auto)?;
    stream.begin_capture(CUstreamCaptureMode::CU_STREAM_CAPTURE_MODE_THREAD_LOCAL)?;
    gemm.launch(shape, &ab.as_view(), &ab.as_view(), &mut c.as_view_mut())?;
    let graph = stream.end_capture(
        CUgraphInstantiate_flags::CUDA_GRAPH_INSTANTIATE_FLAG_AUTO_FREE_ON_LAUNCH,
    )?;
    let graph = graph.context("nothing was captured")?;
    [1.0, 2.0].into_iter().try_for_each(|x| {
        stream.memcpy_htod(&vec![bf16::from_f32(x); ab.len()], &mut ab)?;
        graph.launch()?;
        check::each(&stream.clone_dtoh(&c)?, |_| bf16::from_f32(16_384.0 * x * x))
    })
}

pub fn wmma_refuses_a_transpose(stream: &Arc<CudaStream>) -> Result<()> {
    let (values, mut c) = (stream.alloc_zeros(64)?, stream.alloc_zeros(64)?);
    let (a, c) =
        (Matrix::new(&values, [8, 8])?, &mut MatrixMut::new(c.as_view_mut(), [8, 8])?);
    let result = Gemm::new(stream, Variant::Wmma)?.multiply(&a, &a.transposed(), c);
    check::refused(result, &["Wmma", "default"])
}

pub fn refuses_another_handle(stream: &Arc<CudaStream>) -> Result<()> {
    let own = stream.alloc_zeros::<bf16>(1)?;
    gpu_test::refuses_another_handle(|other| {
        multiply(
            &Matrix::new(&own, [1, 1])?,
            &Matrix::new(&other.alloc_zeros(1)?, [1, 1])?,
        )
    })
}

pub fn refuses_wrong_lengths(stream: &Arc<CudaStream>) -> Result<()> {
    let (a, mut c) = (stream.alloc_zeros(64)?, stream.alloc_zeros(63)?);
    let gemm = Gemm::new(stream, Variant::CudaCores)?;
    let result =
        gemm.launch([8; 3].into(), &a.as_view(), &a.as_view(), &mut c.as_view_mut());
    check::refused(result, &["63", "64"])
}

pub fn a_rung_that_the_card_lacks_is_refused(stream: &Arc<CudaStream>) -> Result<()> {
    for side in [8, 4096] {
        let best = Variant::best(stream.context(), [side; 3].into())?;
        ensure!(best.obstacle(stream.context())?.is_none(), "{best:?} cannot run here");
    }
    for &variant in Variant::ALL {
        if variant.obstacle(stream.context())?.is_some() {
            check::refused(
                Gemm::new(stream, variant),
                &["compute capability", "best"],
            )?;
        }
    }
    Ok(())
}

/// This much can be checked with no tensor cores at hand.
pub fn compiles_to_the_instructions_that_the_chapter_describes() -> Result<()> {
    use kernels::tensor_cores::{BULK_COPIES, CLUSTERS, MMA_SYNC};
    for (source, architecture, instructions) in [
        (MMA_SYNC, "sm_80", ["mma.sync", "ldmatrix", "cp.async"]),
        (CLUSTERS, "sm_90a", ["wgmma.mma_async", "multicast", ".reqnctapercluster 2"]),
    ] {
        let ptx = String::from_utf8(cuda_kit::compile_to(
            Format::Ptx,
            source,
            architecture,
        )?)?;
        for instruction in instructions {
            ensure!(ptx.contains(instruction), "no {instruction} for {architecture}");
        }
    }
    check::refused(
        cuda_kit::compile_to(Format::Cubin, BULK_COPIES, "sm_90"),
        &["wgmma"],
    )
}

/// A compiler that cannot follow the sums warns, and waits after every `wgmma`.
pub fn the_compiler_lets_wgmma_overlap() -> Result<()> {
    use kernels::tensor_cores::{
        CLUSTERS, FITTED_TILES, POOLED_SUMS, SPECIALISED, TURNED_TILES,
    };
    let turned = (16..=256).step_by(16).map(|columns| {
        let tile = cuda_kit::Defines::new().set("TILE_COLUMNS", columns);
        tile.set("B_TRANSPOSED", 1).set("CLUSTER", 2).around(TURNED_TILES)
    });
    let split = cuda_kit::Defines::new().set("SPLIT", 1).set("TILE_COLUMNS", 64);
    let mut sources = Vec::from([SPECIALISED, CLUSTERS, POOLED_SUMS].map(String::from));
    sources.extend(turned.chain([split.around(FITTED_TILES)]));
    sources.par_iter().try_for_each(|source| {
        let (_, warnings) = cuda_kit::compile_afresh(Format::Cubin, source, "sm_90a")?;
        ensure!(warnings.is_empty(), "{warnings}");
        Ok(())
    })
}
