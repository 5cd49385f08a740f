//! Every variant against the CPU. One that the card lacks is ignored by name.

mod calls;
mod results;

use std::process::ExitCode;
use std::sync::Arc;

use anyhow::Result;
use calls::*;
use cudarc::driver::CudaStream;
use gpu_test::Test;
use results::*;
use tensor_cores::Variant::{self, *};

fn main() -> Result<ExitCode> {
    let mut tests = vec![
        Test::gpu(one_line_products_work),
        Test::gpu(a_split_product_repeats),
        Test::gpu(one_vector_may_be_on_either_side),
        Test::gpu(the_default_takes_awkward_waves)
            .needs_hardware("products this large"),
        Test::gpu(replays_in_a_graph),
        Test::gpu(refuses_wrong_lengths),
        Test::gpu(wmma_refuses_a_transpose).needs_capability(8, 0),
        Test::gpu(refuses_another_handle),
        Test::gpu(a_rung_that_the_card_lacks_is_refused),
        Test::gpu(cublas_takes_row_major_matrices)
            .unless(|| matmul::cublas::obstacle(&*cuda_kit::open(0)?)),
        Test::gpu(reaches_past_32_bits).needs_memory(3 * HUGE.m * HUGE.n),
        Test::host(compiles_to_the_instructions_that_the_chapter_describes)
            .needs_nvrtc(),
        Test::host(the_compiler_lets_wgmma_overlap).needs_nvrtc(),
        Test::command_line(env!("CARGO_PKG_NAME")),
    ];
    for &variant in Variant::ALL {
        tests.push(of(variant, "matches_the_cpu", matches_the_cpu));
        if variant != Wmma {
            tests.push(of(variant, "takes_transposes", takes_transposes));
        }
    }
    tests.push(of(
        TurnedTiles,
        "turned_tiles_come_in_many_widths",
        turned_tiles_come_in_many_widths,
    ));
    for variant in [FittedTiles, PooledSums, TurnedTiles, SharedLoads] {
        tests.push(of(variant, "strips_end_at_any_chunk", strips_end_at_any_chunk));
    }
    for variant in [MmaSync, PooledSums, TurnedTiles, SharedLoads, SlicedK, Auto] {
        let test =
            of(variant, "stress_any_shape_and_layout", stress_any_shape_and_layout);
        tests.push(test.needs_hardware("this many products"));
    }
    gpu_test::run(tests)
}

fn of(
    variant: Variant,
    name: &str,
    test: fn(&Arc<CudaStream>, Variant) -> Result<()>,
) -> Test {
    Test::gpu(move |stream| test(stream, variant))
        .named(format!("{name}::{}", harness::name(variant)))
        .unless(move || variant.obstacle(&*cuda_kit::open(0)?))
}
