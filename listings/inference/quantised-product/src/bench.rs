//! Times the products beside a plain copy and PyTorch.

use std::sync::Arc;

use anyhow::{Context, Result};
use cudarc::driver::sys::{CUgraphInstantiate_flags, CUstreamCaptureMode};
use cudarc::driver::{CudaGraph, CudaSlice, CudaStream};
use float_kit::{Float, bf16, data};
use harness::{Argument, Case, Role, Run, Torch};
use quantised_product::{
    Ending, Format, MAX_BATCH, Product, Variant, Weights, reference,
};

/// The gate and up matrices of a 70-billion-parameter Llama. Even at 4 bits they are
/// several times the size of any L2 cache.
pub const LADDER: [usize; 2] = [57_344, 8_192];

/// The matrices of an 8-billion-parameter Llama.
const LAYERS: [[usize; 2]; 5] = [
    [4_096, 4_096],
    [6_144, 4_096],
    [4_096, 14_336],
    [28_672, 4_096],
    [128_256, 4_096],
];

/// A smaller matrix takes turns with copies of itself, until they fill this many bytes.
/// A time is that of the whole round.
const COLD_BYTES: usize = 200 << 20;
const MOST_COPIES: usize = 32;

/// The rows repeat after this many, so that the CPU can check every output.
const PERIOD: usize = 61;

/// Every rung, in each format.
pub fn ladder<T: Float>(
    run: &mut Run,
    torch: &mut Torch,
    variants: &[Variant],
    formats: [Format; 3],
    shape: [usize; 2],
    batch: usize,
) -> Result<()> {
    let stream = capturable_stream(run)?;
    for format in formats {
        let problem = Problem::new(&stream, shape, format)?;
        let case = Case::bytes(short_name(format), problem.bytes());
        for &variant in variants {
            problem.time::<T>(run, &case, variant, batch)?;
        }
        problem.time_peer::<T>(run, torch, &case, batch)?;
        // A copy moves each byte twice.
        let case = Case::bytes(short_name(format), 2 * problem.bytes());
        let plain = run.open()?;
        let from = data::repeated(
            &plain,
            &harness::data::words(3, 1 << 16),
            problem.bytes() / 4,
        )?;
        let mut to = cuda_kit::zeros::<u32>(&plain, from.len())?;
        run.time_as(Role::Reference, &case, "copy", || {
            Ok(plain.memcpy_dtod(&from, &mut to)?)
        })?;
    }
    Ok(())
}

/// The last rungs on a model's shapes, and on larger batches.
pub fn sweeps<T: Float>(
    run: &mut Run,
    torch: &mut Torch,
    formats: [Format; 3],
) -> Result<()> {
    let stream = capturable_stream(run)?;
    for shape @ [rows, columns] in LAYERS {
        if !run.fits([6 * rows * columns + 4 * COLD_BYTES, 0])? {
            run.say(format!("{rows}x{columns} skipped: it does not fit in memory"));
            continue;
        }
        for format in [formats[0], formats[2]] {
            let (problem, name) =
                (Problem::new(&stream, shape, format)?, short_name(format));
            let case = Case::bytes(&format!("{name} by size"), problem.bytes())
                .at(rows * columns);
            for variant in [Variant::TensorCores, Variant::Auto] {
                if variant.runs_on(stream.context())? {
                    problem.time::<T>(run, &case, variant, 1)?;
                }
            }
            problem.time_peer::<T>(run, torch, &case, 1)?;
            if shape != LAYERS[3] {
                continue;
            }
            for batch in [1, 2, 4, MAX_BATCH] {
                let case =
                    Case::bytes(&format!("{name} by batch"), problem.bytes()).at(batch);
                for variant in [Variant::Wide, Variant::TensorCores, Variant::Auto] {
                    if variant.runs_on(stream.context())? {
                        problem.time::<T>(run, &case, variant, batch)?;
                    }
                }
                problem.time_peer::<T>(run, torch, &case, batch)?;
            }
        }
    }
    Ok(())
}

fn short_name(format: Format) -> &'static str {
    match format {
        Format::Bf16 => "bf16",
        Format::Int8 { .. } => "int8",
        Format::Int4 { .. } => "int4",
    }
}

fn capturable_stream(run: &Run) -> Result<Arc<CudaStream>> {
    let context = cuda_kit::open(run.device())?;
    // SAFETY: everything made from this handle is used on the one stream.
    unsafe { context.disable_event_tracking() };
    Ok(context.new_stream()?)
}

/// The smaller products take less time than the host needs to launch them.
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
    graph?.context("the matrix has no rows, so there is nothing to time")
}

struct Problem {
    stream: Arc<CudaStream>,
    copies: Vec<Weights>,
    /// The first `PERIOD` rows, as they are kept.
    kept: Vec<f32>,
}

impl Problem {
    fn new(
        stream: &Arc<CudaStream>,
        shape @ [rows, columns]: [usize; 2],
        format: Format,
    ) -> Result<Self> {
        let period = PERIOD.min(rows);
        let block = data::random::<bf16>(1, period * columns, 1.0);
        let kept =
            Weights::from_host(stream, &block, [period, columns], format)?.to_vec()?;
        let values = data::repeated(stream, &block, rows * columns)?;
        let pack = || Weights::from_device(stream, &values.as_view(), shape, format);
        let mut copies = vec![pack()?];
        while copies.len() < MOST_COPIES
            && copies.len() * copies[0].bytes() < COLD_BYTES
        {
            copies.push(pack()?);
        }
        Ok(Self { stream: stream.clone(), copies, kept })
    }

    /// Only the weights' bytes count.
    fn bytes(&self) -> usize {
        self.copies.iter().map(Weights::bytes).sum()
    }

    /// PyTorch's product, if it has one for these types and this shape.
    fn time_peer<T: Float>(
        &self,
        run: &mut Run,
        torch: &mut Torch,
        case: &Case,
        batch: usize,
    ) -> Result<()> {
        let ([rows, columns], format) =
            (self.copies[0].shape(), self.copies[0].format());
        let (copies, group) = (self.copies.len(), format.group());
        let is_whole =
            rows.is_multiple_of(8) && columns > 0 && columns.is_multiple_of(128);
        if T::NAME != "bf16" || format.bits() == 8 || !is_whole {
            return Ok(());
        }
        let mut arguments: Vec<(_, &dyn Argument)> = vec![
            ("rows", &rows),
            ("columns", &columns),
            ("batch", &batch),
            ("copies", &copies),
        ];
        if let Some(group) = &group {
            arguments.push(("group", group));
        }
        torch.time(run, case, short_name(format), &arguments)
    }

    fn time<T: Float>(
        &self,
        run: &mut Run,
        case: &Case,
        variant: Variant,
        batch: usize,
    ) -> Result<()> {
        let (stream, [rows, columns]) = (self.stream.clone(), self.copies[0].shape());
        let product =
            Product::<T, f32>::new(&stream, variant, self.copies[0].format())?;
        let vectors = data::random::<T>(2, batch * columns, 1.0);
        let x = cuda_kit::upload(&stream, &vectors)?;
        let mut y: CudaSlice<f32> = harness::data::poisoned(&stream, batch * rows)?;
        let graph = capture(&stream, || {
            self.copies.iter().try_for_each(|weights| {
                let y = &mut y.as_view_mut();
                product.launch(weights, batch, &x.as_view(), y, Ending::Store)
            })
        })?;
        let time = cuda_kit::time(&stream, || Ok(graph.launch()?))?;
        let name = harness::name(variant);
        run.note_time(case, &name, time);

        let period = PERIOD.min(rows);
        let wanted = Vec::from_iter((0..batch * period).map(|i| {
            let row = &self.kept[i % period * columns..][..columns];
            reference::dot(row, &vectors[i / period * columns..][..columns])
        }));
        let want = |i: usize| wanted[i / rows * period + i % rows % period];
        match float_kit::check::all_close(&stream.clone_dtoh(&y)?, want) {
            Ok(()) => Ok(()),
            wrong => run.check(&name, wrong),
        }
    }
}
