//! Every variant against the CPU. One that the card lacks is ignored by name.

mod calls;
mod compare;
mod results;

use std::process::ExitCode;
use std::sync::Arc;

use anyhow::Result;
use attention::Variant;
use calls::*;
use cudarc::driver::CudaStream;
use gpu_test::Test;
use results::*;

type OfVariant = fn(&Arc<CudaStream>, Variant) -> Result<()>;

fn main() -> Result<ExitCode> {
    let mut tests = vec![
        Test::gpu(one_graph_serves_every_length),
        Test::gpu(a_split_cache_gives_the_same_bits_each_time),
        Test::gpu(a_new_thread_can_make_a_plan),
        Test::gpu(takes_buffers_that_are_not_aligned),
        Test::gpu(a_nan_in_use_is_not_hidden),
        Test::gpu(auto_chooses_by_size_type_and_card),
        Test::gpu(refuses_bad_problems),
        Test::gpu(refuses_wrong_lengths),
        Test::gpu(refuses_another_handle),
        Test::gpu(a_rung_that_the_card_lacks_is_refused),
        Test::gpu(reaches_past_32_bits).needs_memory(11 << 30),
        Test::gpu(stress_many_jobs_and_moving_tops).needs_hardware("this many jobs"),
        Test::host(the_reference_gives_the_chapters_example),
        Test::command_line(env!("CARGO_PKG_NAME")),
    ];
    let of_each: [(&str, OfVariant); _] = [
        ("takes_any_lengths", takes_any_lengths),
        ("padding_never_leaks", padding_never_leaks),
        ("counts_each_key_once", counts_each_key_once),
        ("takes_large_scores", takes_large_scores),
        ("takes_other_heads_and_types", takes_other_heads_and_types),
    ];
    for &variant in Variant::ALL {
        let of = |(name, test): (&str, OfVariant)| {
            Test::gpu(move |stream| test(stream, variant))
                .named(format!("{name}::{}", harness::name(variant)))
                .unless(move || variant.obstacle(&*cuda_kit::open(0)?))
        };
        if variant != Variant::Auto {
            tests.extend(of_each.map(of));
        }
        let stress = of(("stress_any_problem", stress_any_problem));
        tests.push(stress.needs_hardware("this many problems"));
    }
    gpu_test::run(tests)
}
