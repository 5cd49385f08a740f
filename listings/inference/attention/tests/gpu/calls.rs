//! The library as a caller meets it.

use std::sync::Arc;
use std::thread;

use anyhow::{Context, Result, anyhow, ensure};
use attention::reference::Data;
use attention::{Attention, Float, Inputs, Problem, Variant, attend, bf16};
use cuda_kit::{upload, zeros};
use cudarc::driver::CudaStream;
use cudarc::driver::sys::{CUgraphInstantiate_flags, CUstreamCaptureMode};
use float_kit::check::identical;
use float_kit::data::repeated;
use harness::check::{equal, refused};

use crate::compare::{compare, compare_at, random};

/// The cache is never cleared, so the simulator would report any use of its far end.
pub fn one_graph_serves_every_length(_: &Arc<CudaStream>) -> Result<()> {
    let context = cuda_kit::open(0)?;
    // SAFETY: everything is made and used on one stream.
    unsafe { context.disable_event_tracking() };
    let stream = context.new_stream()?;
    let mut data = random::<f32, bf16>(Problem::decoding(600, [6, 2], 128))?;
    let (q, mut out) = (upload(&stream, &data.q)?, zeros(&stream, data.q.len())?);
    // SAFETY: each token is written before a length takes it in.
    let (mut k, mut v) =
        unsafe { (stream.alloc(data.k.len())?, stream.alloc(data.k.len())?) };
    let mut length = zeros(&stream, 1)?;
    let mut plan = Attention::new(&stream, data.problem, Variant::Auto)?;

    stream.begin_capture(CUstreamCaptureMode::CU_STREAM_CAPTURE_MODE_THREAD_LOCAL)?;
    let inputs = Inputs::new(q.as_view(), k.as_view(), v.as_view());
    plan.launch(&inputs.with_key_lengths(length.as_view()), &mut out.as_view_mut())?;
    let flags =
        CUgraphInstantiate_flags::CUDA_GRAPH_INSTANTIATE_FLAG_AUTO_FREE_ON_LAUNCH;
    let graph = stream.end_capture(flags)?.context("nothing was captured")?;

    for tokens in [1, 2, 128, 129, 300, u32::MAX, 257, 0] {
        let used = ..(tokens as usize).min(600) * 2 * 128;
        stream.memcpy_htod(&data.k[used], &mut k.slice_mut(used))?;
        stream.memcpy_htod(&data.v[used], &mut v.slice_mut(used))?;
        stream.memcpy_htod(&[tokens], &mut length)?;
        graph.launch()?;
        data.key_lengths = Some(vec![tokens]);
        data.check(plan.rung(), &stream.clone_dtoh(&out)?)
            .with_context(|| format!("with {tokens} tokens"))?;
    }
    Ok(())
}

pub fn a_split_cache_gives_the_same_bits_each_time(
    stream: &Arc<CudaStream>,
) -> Result<()> {
    let data = random::<f32, bf16>(Problem::decoding(700, [3, 1], 128))?;
    let (q, k) = (upload(stream, &data.q)?, upload(stream, &data.k)?);
    let v = upload(stream, &data.v)?;
    let again =
        attend(data.problem, &Inputs::new(q.as_view(), k.as_view(), v.as_view()))?;
    identical(&compare(stream, Variant::Auto, &data)?, &again.to_vec()?)
}

/// The kernel is loaded by then, and the thread has never used the device.
pub fn a_new_thread_can_make_a_plan(stream: &Arc<CudaStream>) -> Result<()> {
    let problem = Problem::decoding(700, [3, 1], 128);
    let plan = || Attention::<f32, bf16>::new(stream, problem, Variant::Auto);
    let first = plan()?;
    let second = thread::scope(|scope| scope.spawn(plan).join());
    let second = second.map_err(|_| anyhow!("the thread panicked"))??;
    equal(&[second.rung()], &[first.rung()])
}

pub fn takes_buffers_that_are_not_aligned(stream: &Arc<CudaStream>) -> Result<()> {
    for (queries, offsets) in
        [(8, [1, 0, 0, 0]), (4, [0, 4, 0, 0]), (4, [0, 0, 1, 0]), (8, [0, 0, 0, 1])]
    {
        let data = random::<bf16, bf16>(Problem {
            queries,
            ..Problem::prompt(9, [1, 1], 64)
        })?;
        compare_at(stream, Variant::Auto, &data, offsets)?;
    }
    Ok(())
}

/// A NaN in the last key reaches the last query, and no other.
pub fn a_nan_in_use_is_not_hidden(stream: &Arc<CudaStream>) -> Result<()> {
    let mut data = random::<bf16, bf16>(Problem::prompt(8, [1, 1], 64))?;
    data.k[7 * 64] = bf16::NAN;
    for &variant in Variant::ALL {
        if variant.obstacle(stream.context())?.is_none() {
            let got = compare(stream, variant, &data)?;
            equal(&[got.iter().filter(|x| x.is_nan()).count()], &[64])?;
        }
    }
    Ok(())
}

pub fn auto_chooses_by_size_type_and_card(stream: &Arc<CudaStream>) -> Result<()> {
    use Variant::*;
    fn rung<T: Float>(stream: &Arc<CudaStream>, problem: Problem) -> Result<Variant> {
        Ok(Attention::<T>::new(stream, problem, Auto)?.rung())
    }
    let problems = [
        Problem::decoding(4096, [32, 8], 64),
        Problem::decoding(4096, [64, 8], 64),
        Problem::prompt(4096, [32, 8], 64),
    ];
    let got = problems.map(|problem| rung::<bf16>(stream, problem));
    let wanted = match stream.context().compute_capability()? {
        (9, 0) => [MmaSync, MmaSync, GuessedTop],
        (8.., _) => [MmaSync, MmaSync, WideWarps],
        _ => [SplitCache, SplitCache, Tiled],
    };
    equal(&got.into_iter().collect::<Result<Vec<_>>>()?, &wanted)?;
    equal(&[rung::<f32>(stream, problems[0])?], &[SplitCache])?;
    equal(&[rung::<f32>(stream, Problem::prompt(4096, [32, 8], 255))?], &[Tiled])
}

pub fn refuses_bad_problems(stream: &Arc<CudaStream>) -> Result<()> {
    let good = Problem::prompt(4, [4, 2], 64);
    let scaled = |scale| Problem { scale: Some(scale), ..good };
    let huge = 1 << 30;
    for (problem, words) in [
        (Problem { kv_heads: 3, ..good }, "multiple of kv_heads"),
        (Problem { kv_heads: 0, ..good }, "multiple of kv_heads"),
        (Problem { heads: 0, kv_heads: 0, ..good }, "multiple of kv_heads"),
        (Problem { head_size: 0, ..good }, "head size is 0"),
        (scaled(0.0), "the scale is 0"),
        (scaled(-1.0), "the scale is -1"),
        (scaled(f32::NAN), "the scale is NaN"),
        (scaled(f32::MAX), "between"),
        (Problem { keys: 1 << 31, ..good }, "keys is over the limit"),
        (Problem { queries: usize::MAX, ..good }, "over the limit"),
        (Problem { batch: usize::MAX, ..good }, "over the limit"),
        (Problem { batch: 64, ..Problem::prompt(huge, [1, 1], huge) }, "2^64"),
        (Problem::prompt(1 << 24, [1, 1], 512), "fewer queries"),
    ] {
        refused(Attention::<bf16>::new(stream, problem, Variant::Auto), &[words])?;
    }
    Ok(())
}

pub fn refuses_wrong_lengths(stream: &Arc<CudaStream>) -> Result<()> {
    let problem = Problem::decoding(2, [4, 1], 64);
    let mut plan = Attention::<bf16>::new(stream, problem, Variant::Auto)?;
    let (x, mut out) = (zeros(stream, 300)?, zeros(stream, 300)?);
    let lengths = zeros(stream, 2)?;
    for ([q, k, v, o, l], words) in [
        ([255, 128, 128, 256, 1], ["Q has 255", "256"]),
        ([256, 129, 128, 256, 1], ["K has 129", "128"]),
        ([256, 128, 0, 256, 1], ["V has 0", "128"]),
        ([256, 128, 128, 128, 1], ["output has 128", "256"]),
        ([256, 128, 128, 256, 0], ["lengths has 0", "exactly 1"]),
    ] {
        let inputs = Inputs::new(x.slice(..q), x.slice(..k), x.slice(..v));
        let inputs = inputs.with_lengths(lengths.slice(..l));
        refused(plan.launch(&inputs, &mut out.slice_mut(..o)), &words)?;
    }
    Ok(())
}

pub fn refuses_another_handle(stream: &Arc<CudaStream>) -> Result<()> {
    let x = zeros::<bf16>(stream, 4 * 64)?;
    gpu_test::refuses_another_handle(|other| {
        let length = zeros(other, 1)?;
        let inputs = Inputs::new(x.as_view(), x.as_view(), x.as_view());
        attend(
            Problem::prompt(4, [1, 1], 64),
            &inputs.with_key_lengths(length.as_view()),
        )
    })
}

pub fn a_rung_that_the_card_lacks_is_refused(stream: &Arc<CudaStream>) -> Result<()> {
    let plan = Attention::<bf16>::new(
        stream,
        Problem::prompt(0, [1, 1], 64),
        Variant::MmaSync,
    );
    if stream.context().compute_capability()? < (8, 0) {
        return refused(plan, &["8.0 or later", "default variant"]);
    }
    ensure!(plan?.rung() == Variant::MmaSync, "another rung was chosen");
    Ok(())
}

/// The last sequence's cache starts past element 2^32. One buffer is both K and V.
pub fn reaches_past_32_bits(stream: &Arc<CudaStream>) -> Result<()> {
    let problem = Problem { batch: 9, ..Problem::decoding(1 << 22, [4, 1], 128) };
    let mut data = Data::<bf16>::random(problem, 100_003)?;
    (data.v, data.key_lengths) = (data.k.clone(), Some(vec![300; 9]));
    let cache = repeated(stream, &data.k, problem.lengths()?[1])?;
    let (q, lengths) = (upload(stream, &data.q)?, upload(stream, &[300; 9])?);
    let inputs = Inputs::new(q.as_view(), cache.as_view(), cache.as_view())
        .with_key_lengths(lengths.as_view());
    for &variant in Variant::ALL {
        if variant.obstacle(stream.context())?.is_none() {
            let mut plan = Attention::new(stream, problem, variant)?;
            let mut out = zeros(stream, q.len())?;
            plan.launch(&inputs, &mut out.as_view_mut())?;
            data.check(plan.rung(), &stream.clone_dtoh(&out)?)?;
        }
    }
    Ok(())
}
