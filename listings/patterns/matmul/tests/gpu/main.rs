//! Every way of multiplying against the CPU.

mod calls;
mod product;
mod results;

use std::process::ExitCode;

use anyhow::Result;
use calls::*;
use gpu_test::Test;
use matmul::{Variant, cublas};
use results::*;

fn main() -> Result<ExitCode> {
    let rungs = Variant::ALL.iter().map(|&variant| {
        Test::gpu(move |stream| matches_the_cpu(stream, variant))
            .named(format!("matches_the_cpu::{}", harness::name(variant)))
    });
    let layouts =
        [Variant::SplitK, Variant::MatrixVector, Variant::Auto].map(|variant| {
            Test::gpu(move |stream| takes_any_layout(stream, variant))
                .named(format!("takes_any_layout::{}", harness::name(variant)))
        });
    gpu_test::run(
        rungs.chain(layouts).chain([
            Test::gpu(one_vector_takes_short_rows_and_long),
            Test::gpu(each_tile_works_whole_and_split),
            Test::gpu(a_split_product_repeats),
            Test::host(tails_go_to_the_idle_sms),
            Test::gpu(stress_an_uneven_split).needs_memory(2 << 30),
            Test::gpu(cublas_takes_row_major_matrices)
                .unless(|| cublas::obstacle(&*cuda_kit::open(0)?)),
            Test::gpu(a_private_row_may_be_longer_than_its_array),
            Test::gpu(stress_pipelines_over_many_tiles)
                .needs_hardware("copies that overlap"),
            Test::gpu(stress_any_shape_and_layout).needs_hardware("this many products"),
            Test::gpu(is_right_past_2_to_the_31_elements).needs_memory(9 << 30),
            Test::gpu(one_line_products_chain),
            Test::gpu(writes_only_its_block),
            Test::gpu(replays_in_a_graph),
            Test::gpu(picks_a_rung_for_the_shape),
            Test::gpu(refuses_matrices_that_do_not_agree),
            Test::gpu(refuses_matrices_that_their_buffers_do_not_hold),
            Test::gpu(refuses_another_handle),
            Test::host(refuses_shapes_past_its_limits),
            Test::command_line(env!("CARGO_PKG_NAME")),
        ]),
    )
}
