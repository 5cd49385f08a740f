//! Right answers, at every shape and layout.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use cudarc::driver::CudaStream;
use harness::{check, data};
use kernels::matmul::{FITTED_TILES, SPLIT_K};
use matmul::engine::{Card, Problem, Scratch, Tiling, Workshop, catalogue, tiles};
use matmul::storage::Storage;
use matmul::{Matmul, Matrix, MatrixMut, Shape, Variant, cublas, reference, shapes};
use rayon::prelude::*;

use crate::calls::CUBLAS_OR_CAPTURE;
use crate::product::{Product, SCALED};

/// Whether A is transposed, and whether B is.
const TRANSPOSES: [[bool; 2]; 4] =
    [[false, false], [false, true], [true, false], [true, true]];

pub fn matches_the_cpu(stream: &Arc<CudaStream>, variant: Variant) -> Result<()> {
    let (matmul, plain) = (Matmul::new(stream, variant)?, [1.0, 0.0]);
    for (sides, factors, offsets) in [
        ([0, 5, 3], plain, [0, 0, 0]),
        ([5, 0, 3], plain, [0, 0, 0]),
        ([3, 5, 0], plain, [0, 0, 0]),
        ([3, 5, 0], SCALED, [0, 0, 0]),
        ([1, 1, 1], plain, [0, 0, 0]),
        ([9, 1, 70], SCALED, [0, 0, 0]),
        // An alpha of 0, with and without a beta.
        ([3, 5, 7], [0.0, -0.5], [0, 0, 0]),
        ([3, 5, 7], [0.0, 0.0], [0, 0, 0]),
        ([3, 5, 7], [0.0, 1.0], [0, 0, 0]),
        // A whole tile, and a ragged one beside it and below it.
        ([129, 259, 3], plain, [0, 0, 0]),
        ([130, 260, 4], SCALED, [4, 4, 4]),
        // Enough steps for a pipeline to come round to its first stage again.
        ([17, 20, 68], plain, [4, 4, 4]),
        ([18, 21, 67], SCALED, [0, 0, 0]),
        // Sides that allow 16-byte accesses, in views of which one does not.
        ([20, 20, 8], SCALED, [1, 0, 0]),
        ([20, 20, 8], SCALED, [0, 2, 0]),
        ([20, 20, 8], plain, [0, 0, 3]),
    ] {
        Product { factors, offsets, ..Product::plain(sides) }.check(stream, &matmul)?;
    }
    Ok(())
}

pub fn takes_any_layout(stream: &Arc<CudaStream>, variant: Variant) -> Result<()> {
    let (matmul, mut rng) = (Matmul::new(stream, variant)?, data::Rng::with_seed(1));
    for transposes in TRANSPOSES {
        for sides in [[36, 40, 24], [35, 33, 21], [4, 44, 300], [37, 3, 261], [2, 3, 0]]
        {
            let storage = Storage::random(&mut rng, transposes);
            Product { factors: SCALED, storage, ..Product::plain(sides) }
                .check(stream, &matmul)?;
        }
    }
    Ok(())
}

/// From a thread for each sum to several blocks, in loads of each width.
pub fn one_vector_takes_short_rows_and_long(stream: &Arc<CudaStream>) -> Result<()> {
    let matmul = Matmul::new(stream, Variant::OneVector)?;
    let shapes = [
        [1, 700, 4],
        [1, 68, 100],
        [1, 70, 102],
        [2, 8, 4200],
        [1, 4, 70_000],
        [2, 3, 66_001],
    ];
    let cases = Vec::from_iter(
        shapes.into_iter().flat_map(|sides| [(sides, false), (sides, true)]),
    );
    cases.into_par_iter().try_for_each(|(sides, along_k)| {
        let storage =
            [false, along_k, false].map(|transposed| Storage { transposed, gap: 0 });
        let product = Product { factors: SCALED, storage, ..Product::plain(sides) };
        product.check(stream, &matmul).map(drop)
    })
}

/// The choice would need a large product to reach most tiles, so this names each one.
pub fn each_tile_works_whole_and_split(stream: &Arc<CudaStream>) -> Result<()> {
    let workshop = Workshop::new(stream, SPLIT_K, Scratch::Borrowed)?;
    let all = [catalogue::TILES, catalogue::FOR_RAGGED_B, catalogue::FOR_TRANSPOSED_B];
    let mut cases = Vec::new();
    for (kind, tiles) in all.into_iter().enumerate() {
        let tiles = tiles.iter().filter_map(|tile| tile.on(workshop.card(), 4));
        cases.extend(tiles.enumerate().map(|(i, tile)| (tile, kind, i % 2 == 0)));
    }
    cases.into_par_iter().try_for_each(|(tile, kind, a_transposed)| {
        let [rows, columns] = tile.sides;
        // Only the first kind has rows of whole quads.
        let (sides, gap) = match kind {
            0 => ([rows / 2 + 4, 2 * columns + 4, 52], 4),
            _ => ([rows / 2 + 5, 2 * columns + 3, 53], 3),
        };
        let storage = [a_transposed, kind == 2, false]
            .map(|transposed| Storage { transposed, gap });
        let product = Product { factors: SCALED, storage, ..Product::plain(sides) };
        let multiply = |problem: &Problem| {
            // Two of the three tiles stay whole, and the other has a short last part.
            let tiling = Tiling::new(problem.shape, tile.sides)?.split_every(2, 48);
            let recipe = tiles::recipe(FITTED_TILES, tile, problem);
            // SAFETY: both were made for this problem, which `queue` holds.
            unsafe { tiles::launch(&workshop, &recipe, tiling, problem) }
        };
        product
            .check_with(stream, &|alpha, a, b, beta, c| {
                Problem::queue(stream, alpha, (a, b), beta, c, &multiply)
            })
            .map(drop)
            .with_context(|| format!("{tile:?}"))
    })
}

pub fn tails_go_to_the_idle_sms() -> Result<()> {
    let card = Card { sms: 132, shared_bytes: 228 << 10, capability: (9, 0) };
    let choose = |sides: [usize; 3]| {
        tiles::choose_with_tails(&Problem::like(sides.into(), 4)?, card)
    };
    // 116 tiles are left over, so each of 16 SMs has up to 8 tails, of about a ninth.
    let choice @ (_, tiling) = choose([4096; 3])?;
    ensure!(tiles::has_tails(choice, card), "{choice:?} has no tails");
    check::equal(
        &[tiling.split_tiles(), tiling.parts(), tiling.depth()],
        &[116, 2, 3664],
    )?;
    for shape in shapes::draw(2, 200).into_iter().flatten() {
        let (_, tiling) = choose([shape.m, shape.n, shape.k])?;
        ensure!(
            4 * tiling.scratch_len() <= card.sms << 18,
            "{shape} has too many parts"
        );
    }
    Ok(())
}

/// C is one row of the largest tiles, a little shorter than a wave. Small whole numbers
/// give exact sums, so any other rung's result must be the same.
pub fn stress_an_uneven_split(stream: &Arc<CudaStream>) -> Result<()> {
    let card = Card::of(stream.context())?;
    let shape = Shape { m: 127, n: card.sms * 7 / 8 * 256 - 4, k: 4099 };
    if card.capability >= (8, 0) {
        check::equal(
            &[Variant::best(stream.context(), shape)?],
            &[Variant::UnevenSplit],
        )?;
    }
    let [a, b, c] = shape
        .lengths()?
        .map(|len| data::random(len as u64, len, |rng| f32::from(rng.i8(-4..=4))));
    let (a, b) = (stream.clone_htod(&a)?, stream.clone_htod(&b)?);
    let [got, want] = [Variant::Auto, Variant::Coalesced].map(|variant| {
        let (matmul, mut c) = (Matmul::new(stream, variant)?, stream.clone_htod(&c)?);
        matmul.launch(
            shape,
            2.0,
            &a.as_view(),
            &b.as_view(),
            -1.0,
            &mut c.as_view_mut(),
        )?;
        anyhow::Ok(stream.clone_dtoh(&c)?)
    });
    check::equal(&got?, &want?)
}

pub fn a_split_product_repeats(stream: &Arc<CudaStream>) -> Result<()> {
    let matmul = Matmul::new(stream, Variant::Auto)?;
    for (sides, rung) in [
        ([31, 29, 2500], Variant::SplitK),
        ([33, 4, 5000], Variant::MatrixVector),
        ([1, 33, 20_000], Variant::OneVector),
    ] {
        check::equal(&[Variant::best(stream.context(), sides.into())?], &[rung])?;
        let product = Product { factors: SCALED, ..Product::plain(sides) };
        check::identical(
            &product.check(stream, &matmul)?,
            &product.check(stream, &matmul)?,
        )?;
    }
    Ok(())
}

pub fn cublas_takes_row_major_matrices(stream: &Arc<CudaStream>) -> Result<()> {
    let _turn = CUBLAS_OR_CAPTURE.lock();
    let shape = Shape { m: 18, n: 21, k: 67 };
    let host = shape.lengths()?.map(|len| data::floats(len as u64, len));
    let [a, b, c] = host.each_ref().map(|values| stream.clone_htod(values));
    let (a, b, mut c, blas) = (a?, b?, c?, cublas::open(stream)?);
    cublas::sgemm(
        &blas,
        shape,
        2.0,
        &a.as_view(),
        &b.as_view(),
        1.0,
        &mut c.as_view_mut(),
    )?;
    check::all_close(&stream.clone_dtoh(&c)?, |i| {
        let product = reference::dot(shape, &host[0], &host[1], i);
        (2.0 * product + f64::from(host[2][i]), reference::tolerance(shape.k))
    })
}

pub fn a_private_row_may_be_longer_than_its_array(
    stream: &Arc<CudaStream>,
) -> Result<()> {
    let matmul = Matmul::new(stream, Variant::PrivateRow)?;
    for (k, beta) in [(256, 0.5), (257, 0.0), (600, 0.5)] {
        Product { factors: [0.75, beta], ..Product::plain([3, 5, k]) }
            .check(stream, &matmul)?;
    }
    Ok(())
}

pub fn stress_pipelines_over_many_tiles(stream: &Arc<CudaStream>) -> Result<()> {
    let mut rng = data::Rng::with_seed(1);
    for variant in [Variant::Pipelined, Variant::SmallTiles] {
        let matmul = Matmul::new(stream, variant)?;
        for step in [1, 4] {
            let sides =
                [700..900, 700..900, 80..120].map(|side| rng.usize(side) / step * step);
            Product { factors: SCALED, ..Product::plain(sides) }
                .check(stream, &matmul)?;
        }
    }
    Ok(())
}

/// Many threads share one plan, and so its scratch memory.
pub fn stress_any_shape_and_layout(stream: &Arc<CudaStream>) -> Result<()> {
    let matmul = Matmul::new(stream, Variant::Auto)?;
    (0..64).into_par_iter().try_for_each(|seed| {
        let mut rng = data::Rng::with_seed(seed);
        let most =
            [[1500, 1500, 90], [20, 3000, 2000], [3000, 20, 2000], [100, 100, 20_000]];
        let step = [1, 4][rng.usize(..2)];
        let sides = most[seed as usize / 16]
            .map(|most| rng.usize(1..most).next_multiple_of(step));
        let storage = Storage::random(&mut rng, TRANSPOSES[seed as usize % 4]);
        let factors = [SCALED, [1.0, 0.0]][rng.usize(..2)];
        Product { factors, storage, ..Product::plain(sides) }
            .check(stream, &matmul)
            .map(drop)
    })
}

/// First A and then C has over 2^31 elements, with over 65,535 tiles down its side. Only
/// the last row of A is not zero.
pub fn is_right_past_2_to_the_31_elements(stream: &Arc<CudaStream>) -> Result<()> {
    use Variant::*;
    const ROWS: usize = (1 << 24) + 1;
    for (n, k) in [(1, 128), (128, 1)] {
        let (last_row, host_b) = (data::floats(1, k), data::floats(2, k * n));
        let mut a = stream.alloc_zeros(ROWS * k)?;
        stream.memcpy_htod(&last_row, &mut a.slice_mut((ROWS - 1) * k..))?;
        let (b, mut c) = (stream.clone_htod(&host_b)?, stream.alloc_zeros(ROWS * n)?);
        let (a, b) = (Matrix::new(&a, [ROWS, k])?, Matrix::new(&b, [k, n])?);
        for variant in
            [Coalesced, Coarsened, Pipelined, FittedTiles, MatrixVector, OneVector]
        {
            data::poison(&mut c)?;
            let output = &mut MatrixMut::new(c.as_view_mut(), [ROWS, n])?;
            Matmul::new(stream, variant)?.gemm(1.0, &a, &b, 0.0, output)?;
            let got = stream.clone_dtoh(&c.slice((ROWS - 1) * n..))?;
            let want = |i| reference::dot(Shape { m: 1, n, k }, &last_row, &host_b, i);
            check::all_close(&got, |i| (want(i), reference::tolerance(k)))
                .with_context(|| format!("{variant:?} with n = {n}"))?;
        }
    }
    Ok(())
}
