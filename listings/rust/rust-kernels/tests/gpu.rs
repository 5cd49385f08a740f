//! The kernels against the CPU, the shipped PTX, and the check of a struct's layout.

use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use cuda_kit::{Format, compile_afresh};
use cudarc::driver::CudaStream;
use gpu_test::{Guarded, SIZES, Test};
use harness::{check, data};
use rust_kernels::rebuild::{SOURCES, ensure_current};
use rust_kernels::{Axpy, CUDA_SAXPY, Kernels, PTX, reference, same_layout};

/// A matrix of just over 2^32 elements.
const HUGE: [usize; 2] = [65_537, 65_539];

fn main() -> Result<ExitCode> {
    gpu_test::run([
        Test::gpu(saxpy_matches_the_cpu),
        Test::gpu(sum_matches_the_cpu),
        Test::gpu(transpose_matches_the_cpu),
        Test::gpu(reaches_past_32_bits).needs_memory(8 * HUGE[0] * HUGE[1]),
        Test::gpu(refuses_wrong_lengths),
        Test::gpu(refuses_another_handle),
        Test::host(the_ptx_is_current),
        Test::host(a_change_to_either_side_is_out_of_date),
        Test::host(the_ptx_suits_every_cuda_12_driver),
        Test::host(the_same_layout_compiles).needs_nvrtc(),
        Test::host(another_layout_is_refused).needs_nvrtc(),
        Test::command_line(env!("CARGO_PKG_NAME")),
    ])
}

fn saxpy_matches_the_cpu(stream: &Arc<CudaStream>) -> Result<()> {
    let kernels = Kernels::in_rust(stream)?;
    for n in SIZES {
        let (host_x, host_y) = (data::floats(1, n), data::floats(2, n));
        let x = Guarded::holding(stream, &host_x, 1)?;
        // A stray update of poison could leave it as it was.
        let mut y = Guarded::between(stream, &host_y, 3, 9.0)?;
        kernels.saxpy(-0.7, &x.view(), &mut y.view_mut())?;
        reference::check_saxpy(&y.read()?, -0.7, &host_x, &host_y).context(n)?;
    }
    Ok(())
}

fn sum_matches_the_cpu(stream: &Arc<CudaStream>) -> Result<()> {
    let kernels = Kernels::in_rust(stream)?;
    for n in SIZES.into_iter().chain([511, 512, 513]) {
        let host = reference::summands(1, n);
        let input = Guarded::holding(stream, &host, 1)?;
        let mut total = Guarded::poisoned(stream, 1, 3)?;
        kernels.sum(&input.view(), &mut total.view_mut())?;
        reference::check_sum(&total.read()?, &host).context(n)?;
    }
    Ok(())
}

fn transpose_matches_the_cpu(stream: &Arc<CudaStream>) -> Result<()> {
    let kernels = Kernels::in_rust(stream)?;
    let sides = [0, 1, 3, 31, 32, 33, 97];
    for shape in sides.into_iter().flat_map(|rows| sides.map(|columns| [rows, columns]))
    {
        let host = data::floats(1, shape[0] * shape[1]);
        let input = Guarded::holding(stream, &host, 1)?;
        let mut output = Guarded::poisoned(stream, host.len(), 3)?;
        kernels.transpose(&input.view(), &mut output.view_mut(), shape)?;
        reference::check_transpose(&output.read()?, &host, shape)
            .with_context(|| format!("{shape:?}"))?;
    }
    Ok(())
}

/// Only the last element is not 0, and an index that wrapped would never reach it.
fn reaches_past_32_bits(stream: &Arc<CudaStream>) -> Result<()> {
    let (kernels, n) = (Kernels::in_rust(stream)?, HUGE[0] * HUGE[1]);
    let (mut x, mut y) = (stream.alloc_zeros(n)?, stream.alloc_zeros(n)?);
    let mut total = stream.alloc_zeros(1)?;
    stream.memcpy_htod(&[5.0f32], &mut x.slice_mut(n - 1..))?;
    kernels.transpose(&x.as_view(), &mut y.as_view_mut(), HUGE)?;
    kernels.saxpy(2.0, &x.as_view(), &mut y.as_view_mut())?;
    kernels.sum(&y.as_view(), &mut total.as_view_mut())?;
    check::equal(&stream.clone_dtoh(&y.slice(n - 2..))?, &[0.0, 15.0])?;
    check::equal(&stream.clone_dtoh(&total)?, &[15.0])
}

fn refuses_wrong_lengths(stream: &Arc<CudaStream>) -> Result<()> {
    let kernels = Kernels::in_rust(stream)?;
    let (x, mut y) = (stream.alloc_zeros(6)?, stream.alloc_zeros(5)?);
    let (x, y) = (&x.as_view(), &mut y.as_view_mut());
    check::refused(kernels.saxpy(1.0, x, y), &["6", "5"])?;
    check::refused(kernels.sum(x, y), &["total", "5", "exactly 1"])?;
    check::refused(kernels.transpose(x, y, [2, 3]), &["5", "2x3"])
}

fn refuses_another_handle(stream: &Arc<CudaStream>) -> Result<()> {
    let (kernels, own) = (Kernels::in_rust(stream)?, stream.alloc_zeros(1)?);
    let own = &own.as_view();
    gpu_test::refuses_another_handle(|other| {
        kernels.saxpy(1.0, own, &mut other.alloc_zeros(1)?.as_view_mut())
    })?;
    gpu_test::refuses_another_handle(|other| {
        kernels.sum(own, &mut other.alloc_zeros(1)?.as_view_mut())
    })?;
    gpu_test::refuses_another_handle(|other| {
        kernels.transpose(own, &mut other.alloc_zeros(1)?.as_view_mut(), [1, 1])
    })
}

fn the_ptx_is_current() -> Result<()> {
    let modules = SOURCES.iter().flat_map(|text| text.lines());
    let modules = modules.filter(|line| line.starts_with("mod ")).count();
    // Besides its modules, the crate has a root, a manifest and a configuration.
    ensure!(SOURCES.len() == modules + 3, "add the new module to `rebuild::SOURCES`");
    ensure_current(&SOURCES, PTX)
}

fn a_change_to_either_side_is_out_of_date() -> Result<()> {
    let edited = |from: &str, to: &str| {
        let sources = SOURCES.map(|text| text.replace(from, to));
        ensure_current(&sources.each_ref().map(String::as_str), &PTX.replace(from, to))
    };
    for (from, to) in
        [("= 512", "= 256"), ("half /= 2", "half /= 4"), ("fma.rn", "fma.rz")]
    {
        check::refused(edited(from, to), &["--rebuild"]).context(from)?;
    }
    edited("\n", "\r\n")?;
    edited("// SAFETY", "// Safety")
}

/// CUDA 12.0 reads PTX up to version 8.0.
fn the_ptx_suits_every_cuda_12_driver() -> Result<()> {
    let version = PTX.lines().find_map(|line| line.strip_prefix(".version "));
    let version: f32 = version.context("it has no version")?.parse()?;
    ensure!(version <= 8.0, "it is PTX {version}");
    ensure!(PTX.lines().any(|line| line == ".target sm_75"), "it is not for sm_75");
    Ok(())
}

fn compile_checked(source: &str) -> Result<String> {
    let source = source.to_owned() + &same_layout!(Axpy { a, n });
    Ok(compile_afresh(Format::Cubin, &source, "sm_75")?.1)
}

fn the_same_layout_compiles() -> Result<()> {
    let warnings = compile_checked(CUDA_SAXPY)?;
    ensure!(warnings.is_empty(), "{warnings}");
    Ok(())
}

fn another_layout_is_refused() -> Result<()> {
    for (declared, complaint) in [
        ("Axpy { float a; unsigned n; }", "Axpy takes 16 bytes"),
        ("Axpy { unsigned long long n; float a; }", "Axpy.a is at byte 0"),
        ("Axpy { double a; unsigned long long n; }", "Axpy.a is float"),
        ("Axpy { float a; long long n; }", "Axpy.n is unsigned long long"),
        ("alignas(16) Axpy { float a; unsigned long long n; }", "aligned to 8"),
        ("Axpy { float a, b; unsigned long long n; }", "only these fields: a, n"),
    ] {
        check::refused(compile_checked(&format!("struct {declared};")), &[complaint])
            .context(declared)?;
    }
    Ok(())
}
