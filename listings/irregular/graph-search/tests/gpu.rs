//! Every search against the CPU.

use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Result, ensure};
use cuda_kit::{upload, zeros};
use cudarc::driver::CudaStream;
use gpu_test::{Guarded, Test};
use graph_search::reference::{self, roads, scale_free};
use graph_search::{
    Graph, Pattern, Rows, Search, Steps, UNREACHED, Variant, distances,
};
use harness::{check, data};

type Stream = Arc<CudaStream>;

fn main() -> Result<ExitCode> {
    let far = |name, edges: usize| {
        Test::gpu(move |stream| follows_the_last_edge(stream, edges)).named(name)
    };
    let mut tests = vec![
        Test::command_line(env!("CARGO_PKG_NAME")),
        Test::host(the_program_reads_a_file).needs_device(),
        Test::gpu(what_does_not_fit_is_refused),
        Test::gpu(auto_pulls_among_hubs_and_seldom_waits_on_a_path),
        Test::gpu(a_pull_finds_an_edge_late_in_a_long_row),
        Test::gpu(strides_mend_a_distance_that_was_given_too_soon),
        Test::gpu(strides_start_again_when_a_list_overflows),
        Test::gpu(stress_large_graphs).needs_hardware("millions of edges"),
        far("follows_the_last_edge", 4 * LONG),
        far("past_2_to_the_32", (1 << 32) + LONG).needs_memory(17 << 30),
    ];
    tests.extend(Variant::ALL.iter().map(|&variant| {
        Test::gpu(move |stream| matches_the_cpu(stream, variant))
            .named(format!("matches_the_cpu::{}", harness::name(variant)))
    }));
    gpu_test::run(tests)
}

fn graph_of(vertices: usize, edges: impl IntoIterator<Item = [u32; 2]>) -> Rows {
    let mut edges = Vec::from_iter(edges);
    edges.sort_by_key(|edge| edge[0]);
    Rows::from_sorted([vertices; 2], edges)
}

/// Searches from each of `sources` with one scratch, and returns the last one's steps.
fn compare(
    stream: &Stream,
    variant: Variant,
    edges: &Rows,
    sources: &[u32],
) -> Result<Steps> {
    let graph = Graph::upload(stream, edges)?;
    let (mut search, mut steps) = (Search::new(&graph, variant)?, Steps::default());
    for &source in sources {
        let mut got = Guarded::holding(stream, &vec![1; edges.count()], 1)?;
        steps = search.run(source, &mut got.view_mut())?;
        check::equal(&got.read()?, &reference::distances(edges, source))?;
    }
    Ok(steps)
}

fn matches_the_cpu(stream: &Stream, variant: Variant) -> Result<()> {
    let one_way = data::random(1, 700, |rng| [rng.u32(..300), rng.u32(..300)]);
    // One vertex has every edge but one, so the second frontier is mostly dead ends.
    let star = (1..1100).map(|to| [0, to]).chain([[1050, 1100]]);
    for (edges, sources) in [
        (graph_of(1, []), &[0][..]),
        (graph_of(4, [[0, 0], [0, 1], [0, 1], [1, 0], [3, 1]]), &[0, 2, 3]),
        (graph_of(1102, star), &[0, 7]),
        (graph_of(300, one_way), &[0, 299]),
        (scale_free(257), &[1, 2]),
        (roads(50), &[24]),
    ] {
        compare(stream, variant, &edges, sources)?;
    }
    Ok(())
}

fn stress_large_graphs(stream: &Stream) -> Result<()> {
    let one_way =
        data::random(1, 1 << 20, |rng| [rng.u32(..200_003), rng.u32(..200_003)]);
    for edges in [scale_free(50_021), roads(50_021), graph_of(200_003, one_way)] {
        for &variant in Variant::ALL {
            compare(stream, variant, &edges, &[0, 1, 25_000])?;
        }
    }
    Ok(())
}

fn auto_pulls_among_hubs_and_seldom_waits_on_a_path(stream: &Stream) -> Result<()> {
    let path = graph_of(60, (1..60).map(|to| [to - 1, to]));
    for (variant, waits) in [(Variant::Queued, 6), (Variant::Auto, 5)] {
        let steps = compare(stream, variant, &path, &[0])?;
        check::equal(&[steps], &[Steps { pushes: 64, pulls: 0, waits }])?;
    }
    let hubs = scale_free(257);
    let leaf = (0..257).find(|&vertex| hubs.row(vertex).len() == 2).unwrap_or(0);
    let steps = compare(stream, Variant::Auto, &hubs, &[leaf as u32])?;
    ensure!(steps.pushes > 0 && steps.pulls > 0, "it took {steps:?}");
    Ok(())
}

/// Vertices 100 and 101 have edges from a hundred that are never reached, and only 100
/// has one more, from the source.
fn a_pull_finds_an_edge_late_in_a_long_row(stream: &Stream) -> Result<()> {
    let idle = (0..100).flat_map(|from| [[from, 100], [from, 101]]);
    let edges =
        graph_of(200, idle.chain((100..200).filter(|&v| v != 101).map(|v| [199, v])));
    let steps = compare(stream, Variant::Direction, &edges, &[199])?;
    check::equal(&[steps.pulls], &[1])
}

/// Two paths leave vertex 0 and fall to different blocks. Each has a short cut to a
/// vertex far along the other, so whichever block runs first is too generous.
fn strides_mend_a_distance_that_was_given_too_soon(stream: &Stream) -> Result<()> {
    let paths = (1..60u32).map(|to| [to.saturating_sub(2), to]);
    let edges = graph_of(60, paths.chain([[7, 14], [8, 13], [15, 30], [16, 31]]));
    compare(stream, Variant::Strides, &edges, &[0]).map(drop)
}

/// The second level just fills a block's list, and then has one vertex too many.
fn strides_start_again_when_a_list_overflows(stream: &Stream) -> Result<()> {
    let room = kernels::graph_search::strides::ROOM as u32;
    for (leaves, waits) in [(room, 1), (room + 1, 2)] {
        let star = (2..leaves + 2).map(|to| [1, to]);
        let edges = graph_of(5000, star.chain([[0, 1], [leaves + 1, 4999]]));
        let steps = compare(stream, Variant::Strides, &edges, &[0])?;
        check::equal(&[steps.waits], &[waits])?;
    }
    Ok(())
}

const LONG: usize = 2048;

/// Each vertex has `LONG` edges to vertex 0, except that 0 also leads to the last
/// vertex, whose last edge leads to 1.
fn follows_the_last_edge(stream: &Stream, edges: usize) -> Result<()> {
    let (vertices, mut targets) = (edges / LONG, zeros(stream, edges)?);
    stream.memcpy_htod(&[vertices as u32 - 1], &mut targets.slice_mut(..1))?;
    stream.memcpy_htod(&[1u32], &mut targets.slice_mut(edges - 1..))?;
    let offsets = upload(stream, &Vec::from_iter((0..=edges as u64).step_by(LONG)))?;
    let graph = Graph::directed(Pattern::new(vertices, offsets, targets)?)?;
    let mut want = vec![UNREACHED; vertices];
    (want[0], want[vertices - 1], want[1]) = (0, 1, 2);
    Variant::ALL.iter().try_for_each(|&variant| {
        let mut got = zeros(stream, vertices)?;
        Search::new(&graph, variant)?.run(0, &mut got.as_view_mut())?;
        check::equal(&stream.clone_dtoh(&got)?, &want)
    })
}

fn what_does_not_fit_is_refused(stream: &Stream) -> Result<()> {
    check::refused(Graph::upload(stream, &graph_of(2, [[0, 2]])), &["index 2"])?;
    check::refused(Graph::upload(stream, &Rows::from_sorted([2, 3], [])), &["square"])?;
    let empty = Graph::upload(stream, &graph_of(0, []))?;
    check::refused(distances(&empty, 0), &["no vertex 0"])?;
    let graph = Graph::upload(stream, &graph_of(2, [[0, 1]]))?;
    check::refused(distances(&graph, 2), &["no vertex 2"])?;
    let mut search = Search::new(&graph, Variant::Auto)?;
    let short = search.run(0, &mut zeros(stream, 1)?.as_view_mut());
    check::refused(short, &["distances has 1"])?;
    gpu_test::refuses_another_handle(|other| {
        search.run(0, &mut zeros(other, 2)?.as_view_mut())
    })
}

fn the_program_reads_a_file() -> Result<()> {
    let file = tempfile::NamedTempFile::new()?;
    std::fs::write(&file, "# FromNodeId\tToNodeId\r\n10\t500\r\n500\t7\r\n")?;
    let program = |flags: &[&str]| {
        let mut program = gpu_test::program(env!("CARGO_PKG_NAME"))?;
        program.args(["--variant", "auto", "--input"]).arg(file.path()).args(flags);
        anyhow::Ok(program)
    };
    for (flags, want) in [
        (&["--source", "500"][..], "2 are reached, the farthest in 1"),
        (&["--source", "7", "--undirected"], "3 are reached, the farthest in 2"),
    ] {
        let output = program(flags)?.output()?;
        let printed = String::from_utf8(output.stdout)?;
        ensure!(
            output.status.success() && printed.contains(want),
            "it printed {printed}"
        );
    }
    let reason = gpu_test::refusal_of(&mut program(&["--source", "0"])?)?;
    ensure!(reason.contains("no vertex 0"), "{reason}");
    Ok(())
}
