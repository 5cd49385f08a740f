//! Every merge against the CPU.

use std::fmt::Debug;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, Result};
use cudarc::driver::CudaStream;
use cudarc::driver::sys::{CUgraphInstantiate_flags, CUstreamCaptureMode};
use gpu_test::{Guarded, Test};
use harness::{Number, check, data};
use merge::{Column, KeyMerge, Order, PairMerge, Value, Variant, reference};

type Stream = Arc<CudaStream>;

const UP: Order = Order::Ascending;

fn main() -> Result<ExitCode> {
    let mut tests = vec![
        Test::gpu(takes_every_type_in_either_order),
        Test::gpu(reads_lengths_from_the_device),
        Test::gpu(reports_a_list_that_is_not_sorted),
        Test::gpu(a_graph_merges_new_keys_each_time),
        Test::gpu(refuses_what_does_not_fit),
        Test::gpu(stress_long_lists).needs_hardware("millions of keys"),
        Test::gpu(is_right_past_2_to_the_32).needs_memory(36 << 30),
        Test::command_line(env!("CARGO_PKG_NAME")),
    ];
    for &variant in Variant::ALL {
        let test = |name, test: fn(&Stream, Variant) -> Result<()>| {
            Test::gpu(move |stream| test(stream, variant))
                .named(format!("{name}::{}", harness::name(variant)))
        };
        let unsorted = test("stays_in_bounds_unsorted", stays_in_bounds_unsorted);
        tests.push(test("matches_the_cpu", matches_the_cpu));
        tests.push(match variant {
            Variant::Search => unsorted.needs_hardware("keys that race for one place"),
            _ => unsorted,
        });
    }
    gpu_test::run(tests)
}

/// Sorts the lists, and merges them alone and with values, between views at random offsets.
fn compare<K: Number, V: Value + Copy + PartialEq + Debug + Sync>(
    stream: &Stream,
    (variant, order): (Variant, Order),
    mut lists: [Vec<K>; 2],
    value: fn(usize) -> V,
) -> Result<()> {
    for list in &mut lists {
        list.sort_by(|a, b| reference::compare(order, a, b));
    }
    let [a, b] = &lists;
    let (m, len) = (a.len(), a.len() + b.len());
    let sources = reference::sources(a, b, order);
    let want = Vec::from_iter(sources.iter().map(|&i| reference::pick(a, b, i)));
    let values = Vec::from_iter((0..len).map(value));
    let mut rng = data::Rng::with_seed(len as u64);
    let a = Guarded::holding(stream, a, rng.usize(..5))?;
    let b = Guarded::holding(stream, b, rng.usize(..5))?;
    let a_values = Guarded::holding(stream, &values[..m], rng.usize(..17))?;
    let b_values = Guarded::holding(stream, &values[m..], rng.usize(..17))?;

    let mut keys = Guarded::poisoned(stream, len, rng.usize(..5))?;
    let mut plan = KeyMerge::new(stream, variant, order, len)?;
    plan.launch(&a.view(), &b.view(), &mut keys.view_mut())?;
    check::identical(&keys.read()?, &want).context("keys alone")?;

    let mut keys = Guarded::poisoned(stream, len, rng.usize(..5))?;
    let mut merged = Guarded::poisoned(stream, len, rng.usize(..17))?;
    PairMerge::new(stream, variant, order, len)?.launch(
        (&a.view(), &a_values.view()),
        (&b.view(), &b_values.view()),
        (&mut keys.view_mut(), &mut merged.view_mut()),
    )?;
    check::identical(&keys.read()?, &want).context("keys of pairs")?;
    check::each(&merged.read()?, |i| values[sources[i]]).context("values")
}

fn matches_the_cpu(stream: &Stream, variant: Variant) -> Result<()> {
    let sizes = [(0, 0), (1, 0), (0, 1), (1, 1), (33, 2000), (6001, 0), (2944, 2944)];
    let random = sizes.map(|(m, n)| [data::words(1, m), data::words(2, n)]);
    let ties = |seed, n| data::random(seed, n, |rng| u32::MAX - rng.u32(..3));
    let special = [
        [ties(3, 7001), ties(4, 5003)],
        [Vec::from_iter(4000..7000), Vec::from_iter(0..4001)],
        [Vec::from_iter(0..11_776), Vec::from_iter(11_000..18_000)],
    ];
    for (case, lists) in random.into_iter().chain(special).enumerate() {
        compare(stream, (variant, UP), lists, |i| i as u32)
            .with_context(|| format!("case {case}"))?;
    }
    Ok(())
}

fn takes_every_type_in_either_order(stream: &Stream) -> Result<()> {
    fn lists<K: Number>() -> [Vec<K>; 2] {
        let edges = [0.0, -0.0, f64::NAN, -f64::NAN, 1.0].map(K::from_f64);
        let edges = [&edges[..], &[K::LOWEST, K::HIGHEST, K::from_bits(!0)]].concat();
        [(1, 2500), (2, 1601)]
            .map(|(seed, n)| [data::any_bits(seed, n), edges.clone()].concat())
    }
    for variant in [Variant::Tiles, Variant::RoughCuts] {
        let (up, down) = ((variant, UP), (variant, Order::Descending));
        compare(stream, down, lists::<u32>(), |i| i as u8)?;
        compare(stream, up, lists::<i32>(), |i| i as u16)?;
        compare(stream, up, lists::<f32>(), |i| i as f64)?;
        compare(stream, up, lists::<u64>(), |i| i as u64)?;
        compare(stream, down, lists::<i64>(), |i| i as u32)?;
        compare(stream, down, lists::<f64>(), |i| i as u8)?;
    }
    Ok(())
}

fn stress_long_lists(stream: &Stream) -> Result<()> {
    let ties = |seed, n| data::random(seed, n, |rng| rng.u32(..100_000));
    for variant in [Variant::Auto, Variant::RoughCuts] {
        compare(stream, (variant, UP), [ties(1, 2_000_003), ties(2, 700_001)], |i| {
            i as u32
        })?;
    }
    Ok(())
}

fn stays_in_bounds_unsorted(stream: &Stream, variant: Variant) -> Result<()> {
    let a = Guarded::holding(stream, &data::words(1, 9001), 1)?;
    let b = Guarded::holding(stream, &data::words(2, 11_000), 2)?;
    let mut keys = Guarded::poisoned(stream, 20_001, 3)?;
    let mut values = Guarded::poisoned(stream, 20_001, 0)?;
    let (a, b) = (a.view(), b.view());
    KeyMerge::new(stream, variant, UP, 20_001)?.launch(&a, &b, &mut keys.view_mut())?;
    let output = (&mut keys.view_mut(), &mut values.view_mut());
    PairMerge::new(stream, variant, UP, 20_001)?.launch((&a, &a), (&b, &b), output)?;
    keys.read().and(values.read()).map(drop)
}

fn reports_a_list_that_is_not_sorted(stream: &Stream) -> Result<()> {
    let sorted = Vec::from_iter(0..5000u32);
    let good = Column::upload(stream, &sorted)?;
    for fall in [0, 255, 4998] {
        let mut keys = sorted.clone();
        keys.swap(fall, fall + 1);
        let bad = Column::upload(stream, &keys)?;
        check::refused(merge::merge(&bad, &good, UP)?.to_vec(), &["not sorted"])?;
        let (_, values) = merge::merge_pairs((&good, &good), (&bad, &good), UP)?;
        check::refused(values.to_vec(), &["not sorted", "Ascending"])?;
    }
    Ok(())
}

fn reads_lengths_from_the_device(stream: &Stream) -> Result<()> {
    let counted = |keys: &[u32], count| {
        Column::upload(stream, keys)?.with_count(stream.clone_htod(&[count])?)
    };
    let (a, b) = (counted(&[1, 5, 0, 0], 2)?, counted(&[2, 5, 7], 99)?);
    check::equal(&merge::merge(&a, &b, UP)?.to_vec()?, &[1, 2, 5, 5, 7])?;
    let (_, values) = merge::merge_pairs((&a, &a), (&b, &b), UP)?;
    check::equal(&values.to_vec()?, &[1, 2, 5, 5, 7])?;
    let (keys, _) = merge::merge_pairs((&a, &counted(&[0; 4], 3)?), (&b, &b), UP)?;
    check::refused(keys.to_vec(), &["different counts"])?;

    let long = counted(&[3; 7000], 1)?;
    [Variant::Tiles, Variant::RoughCuts].into_iter().try_for_each(|variant| {
        let mut output = Guarded::poisoned(stream, 7004, 0)?;
        let mut plan = KeyMerge::new(stream, variant, UP, 7004)?;
        plan.launch(&a, &long, &mut output.view_mut())?;
        check::equal(&output.read_first(3)?, &[1, 3, 5])
    })
}

fn a_graph_merges_new_keys_each_time(_: &Stream) -> Result<()> {
    let context = cuda_kit::open(0)?;
    // SAFETY: everything here happens on one stream.
    unsafe { context.disable_event_tracking() };
    let stream = context.new_stream()?;
    let (mut a, b) = (stream.alloc_zeros::<u32>(2)?, stream.clone_htod(&[5])?);
    let mut output = stream.alloc_zeros(3)?;
    let mut plan = KeyMerge::new(&stream, Variant::Tiles, UP, 3)?;
    stream.begin_capture(CUstreamCaptureMode::CU_STREAM_CAPTURE_MODE_THREAD_LOCAL)?;
    plan.launch(&a, &b, &mut output.as_view_mut())?;
    let flags =
        CUgraphInstantiate_flags::CUDA_GRAPH_INSTANTIATE_FLAG_AUTO_FREE_ON_LAUNCH;
    let graph = stream.end_capture(flags)?.context("nothing was captured")?;
    for (keys, want) in [([1, 9], [1, 5, 9]), ([6, 7], [5, 6, 7])] {
        stream.memcpy_htod(&keys, &mut a)?;
        graph.launch()?;
        check::equal(&stream.clone_dtoh(&output)?, &want)?;
    }
    Ok(())
}

fn refuses_what_does_not_fit(stream: &Stream) -> Result<()> {
    let (keys, mut output) = (stream.alloc_zeros::<u32>(4)?, stream.alloc_zeros(8)?);
    let mut plan = KeyMerge::new(stream, Variant::Auto, UP, 6)?;
    let two = keys.slice(..2);
    check::refused(plan.launch(&keys, &two, &mut output.slice_mut(..5)), &["5", "6"])?;
    check::refused(
        plan.launch(&keys, &keys, &mut output.as_view_mut()),
        &["capacity"],
    )?;
    let uneven = merge::merge_pairs((&keys, &two), (&keys, &keys), UP);
    check::refused(uneven, &["4", "2", "must match"])?;
    let wide = PairMerge::<u32, [u32; 3]>::new(stream, Variant::Auto, UP, 6);
    check::refused(wide, &["[u32; 3]", "indices"])?;
    gpu_test::refuses_another_handle(|other| {
        plan.launch(&two, &other.alloc_zeros(2)?, &mut output.slice_mut(..4))
    })
}

/// A few keys go before, among and after more than 2^32 equal ones.
fn is_right_past_2_to_the_32(stream: &Stream) -> Result<()> {
    const MANY: usize = (1 << 32) + 5;
    const SAME: u32 = 0x0101_0101;
    let mut many = cuda_kit::zeros::<u32>(stream, MANY)?;
    data::fill_bytes(&mut many, 1)?;
    stream.memcpy_htod(&[SAME + 2], &mut many.slice_mut(MANY - 1..))?;
    let few = stream.clone_htod(&[7, SAME + 1, SAME + 3])?;
    let mut output = cuda_kit::zeros(stream, MANY + 3)?;
    for &variant in Variant::ALL {
        data::poison(&mut output)?;
        let mut plan = KeyMerge::new(stream, variant, UP, MANY + 3)?;
        plan.launch(&many, &few, &mut output.as_view_mut())?;
        check::equal(&stream.clone_dtoh(&output.slice(..2))?, &[7, SAME])?;
        let last = stream.clone_dtoh(&output.slice(MANY - 1..))?;
        check::equal(&last, &[SAME, SAME + 1, SAME + 2, SAME + 3])?;
    }
    Ok(())
}
