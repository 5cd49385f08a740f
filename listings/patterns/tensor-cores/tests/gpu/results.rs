//! Right answers, at every shape and layout.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use cudarc::driver::CudaStream;
use gpu_test::Guarded;
use harness::{check, data};
use matmul::reference::dot;
use matmul::storage::{PLAIN, Storage};
use rayon::prelude::*;
use tensor_cores::reference::tolerance;
use tensor_cores::{Gemm, Shape, Variant, bf16};

/// Empty, single, padded, in pairs, and ragged by whole chunks. The last goes round the ring.
const SMALL: [[usize; 3]; 10] = [
    [0, 8, 8],
    [3, 0, 8],
    [3, 5, 0],
    [1, 1, 1],
    [1, 8, 8],
    [33, 31, 17],
    [34, 30, 70],
    [129, 8, 72],
    [5, 264, 24],
    [17, 40, 584],
];

/// Exact tiles; an odd number of them; and several for each SM, in more than one band,
/// with fewer steps than the outbox takes and with more.
const LARGE: [[usize; 3]; 4] =
    [[256, 256, 64], [300, 520, 200], [2400, 4104, 8], [19_000, 8, 1160]];

/// C alone has more than 2^32 elements.
pub const HUGE: Shape = Shape { m: 65_600, n: 65_544, k: 8 };

/// Whether A is transposed, and whether B is.
const TRANSPOSES: [[bool; 2]; 4] =
    [[false, false], [false, true], [true, false], [true, true]];

pub fn matches_the_cpu(stream: &Arc<CudaStream>, variant: Variant) -> Result<()> {
    let gemm = Gemm::new(stream, variant)?;
    let large =
        if cuda_kit::is_simulated(stream.context())? { &[][..] } else { &LARGE };
    for &sides in SMALL.iter().chain(large) {
        check_product(stream, &gemm, sides, PLAIN, [0; 3])?;
    }
    for offsets in [[1, 0, 0], [0, 3, 0], [0, 0, 4], [2, 4, 0]] {
        check_product(stream, &gemm, [33, 32, 24], PLAIN, offsets)?;
    }
    // Rows that start on a chunk, and end in the middle of one.
    let storage = [3, 5, 5].map(|gap| Storage { transposed: false, gap });
    check_product(stream, &gemm, [33, 27, 21], storage, [0; 3]).map(drop)
}

pub fn takes_transposes(stream: &Arc<CudaStream>, variant: Variant) -> Result<()> {
    let (gemm, mut rng) = (Gemm::new(stream, variant)?, data::Rng::with_seed(1));
    let simulated = cuda_kit::is_simulated(stream.context())?;
    let sides = if simulated { [35, 40, 24] } else { [203, 328, 200] };
    TRANSPOSES[1..].iter().try_for_each(|&transposes| {
        check_product(
            stream,
            &gemm,
            sides,
            Storage::random(&mut rng, transposes),
            [0; 3],
        )
        .map(drop)
    })
}

pub fn one_vector_may_be_on_either_side(stream: &Arc<CudaStream>) -> Result<()> {
    let gemm = Gemm::new(stream, Variant::OneVector)?;
    let stored = |transposed, gap| Storage { transposed, gap };
    let (plain, turned) = (stored(false, 0), stored(true, 0));
    for k in [8, 20, 4104] {
        for (sides, storage, offsets) in [
            ([5, 1, k], PLAIN, [0; 3]),
            ([5, 1, k], [stored(false, 8), turned, stored(false, 3)], [0, 0, 1]),
            ([1, 5, k], [plain, stored(true, 16), plain], [0; 3]),
            ([1, 5, k], [turned, turned, plain], [0; 3]),
            // A vector with gaps, or at an odd place, is read an element at a time.
            ([5, 1, k], [plain, stored(false, 1), plain], [0; 3]),
            ([5, 1, k], PLAIN, [0, 1, 0]),
            // Loads of two elements, and of four.
            ([5, 1, k], PLAIN, [0, 2, 0]),
            ([1, 6, k], PLAIN, [0; 3]),
            ([1, 12, k], PLAIN, [0; 3]),
        ] {
            check_product(stream, &gemm, sides, storage, offsets)?;
        }
    }
    Ok(())
}

/// On 132 SMs these call for the tallest tile, for turned tiles, for shared loads in pairs
/// and in fours, and for pooled sums.
pub fn the_default_takes_awkward_waves(stream: &Arc<CudaStream>) -> Result<()> {
    let gemm = Gemm::new(stream, Variant::Auto)?;
    let shapes = [
        [2100, 2112, 320],
        [1530, 1536, 512],
        [2200, 2200, 520],
        [120, 5000, 1736],
        [30, 1536, 4096],
    ];
    shapes.into_par_iter().try_for_each(|sides| {
        check_product(stream, &gemm, sides, PLAIN, [0; 3]).map(drop)
    })
}

/// On 132 SMs these call for eleven of the sixteen widths, and for all three heights.
pub fn turned_tiles_come_in_many_widths(
    stream: &Arc<CudaStream>,
    variant: Variant,
) -> Result<()> {
    let gemm = Gemm::new(stream, variant)?;
    (1..=16).into_par_iter().try_for_each(|sixteens| {
        let columns = 132 * 64 * (1 + sixteens % 3) - 8;
        let sides = [16 * sixteens - 3, columns, 72];
        check_product(stream, &gemm, sides, PLAIN, [0; 3]).map(drop)
    })
}

/// The last box of a strip is cut to each width, along k and across it. With these sides a
/// cluster also has blocks with nothing of C, and parts of unequal length.
pub fn strips_end_at_any_chunk(
    stream: &Arc<CudaStream>,
    variant: Variant,
) -> Result<()> {
    let gemm = Gemm::new(stream, variant)?;
    (1..=16).into_par_iter().try_for_each(|chunks| {
        let [a, b] = TRANSPOSES[chunks % 4];
        let storage = [a, b, false].map(|transposed| Storage { transposed, gap: 0 });
        let sides = [8 * (chunks * 7 % 41), 8 * chunks, 8 * (chunks * chunks + 2)];
        check_product(stream, &gemm, sides, storage, [0; 3]).map(drop)
    })
}

pub fn a_split_product_repeats(stream: &Arc<CudaStream>) -> Result<()> {
    let gemm = Gemm::new(stream, Variant::Auto)?;
    let k = if cuda_kit::is_simulated(stream.context())? { 2500 } else { 20_000 };
    let product = || check_product(stream, &gemm, [19, 21, k], PLAIN, [0; 3]);
    check::identical(&product()?, &product()?)
}

/// Many threads share one plan, and so its scratch memory.
pub fn stress_any_shape_and_layout(
    stream: &Arc<CudaStream>,
    variant: Variant,
) -> Result<()> {
    let gemm = Gemm::new(stream, variant)?;
    (0..40).into_par_iter().try_for_each(|seed| {
        let mut rng = data::Rng::with_seed(seed);
        let most = [
            [3000, 3000, 90],
            [800, 800, 800],
            [20, 3000, 2000],
            [3000, 20, 2000],
            [100, 100, 20_000],
        ];
        let step = [1, 8][rng.usize(..2)];
        let sides = most[seed as usize / 8]
            .map(|most| rng.usize(1..most).next_multiple_of(step));
        let storage = Storage::random(&mut rng, TRANSPOSES[seed as usize % 4]);
        check_product(stream, &gemm, sides, storage, [0; 3]).map(drop)
    })
}

/// Returns C. The margins and the gaps hold NaN, and must be neither used nor written.
fn check_product(
    stream: &Arc<CudaStream>,
    gemm: &Gemm,
    sides: [usize; 3],
    storage: [Storage; 3],
    offsets: [usize; 3],
) -> Result<Vec<f32>> {
    let shape = Shape::from(sides);
    let (sides, lengths) = (shape.sides(), shape.lengths()?);
    let host = [0, 1].map(|i| random(i as u64, lengths[i]));
    let [a, b] = [0, 1].map(|i| {
        Guarded::holding(
            stream,
            &storage[i].spread(&host[i], sides[i], bf16::NAN),
            offsets[i],
        )
    });
    let mut c = Guarded::poisoned(stream, storage[2].span(sides[2]), offsets[2])?;
    gemm.multiply(
        &storage[0].matrix(&a?.view(), sides[0])?,
        &storage[1].matrix(&b?.view(), sides[1])?,
        &mut storage[2].matrix_mut(c.view_mut(), sides[2])?,
    )?;

    let context = || format!("{shape} stored as {storage:?} at {offsets:?}");
    let [got, gaps] = storage[2].gather(c.read().with_context(context)?, sides[2]);
    ensure!(
        gaps.iter().all(|x| x.to_bits() == u16::MAX),
        "{} wrote in a gap",
        context()
    );
    let got = Vec::from_iter(got.into_iter().map(f32::from));
    check::all_close(&got, |i| {
        let want = dot(shape, &host[0], &host[1], i);
        (want, tolerance(want, shape.k))
    })
    .with_context(context)?;
    Ok(got)
}

fn random(seed: u64, len: usize) -> Vec<bf16> {
    data::floats(seed, len).into_iter().map(bf16::from_f32).collect()
}

/// An offset that wrapped would leave the last row of C poisoned.
pub fn reaches_past_32_bits(stream: &Arc<CudaStream>) -> Result<()> {
    let [a_len, b_len, c_len] = HUGE.lengths()?;
    let a = stream.clone_htod(&vec![bf16::ONE; a_len])?;
    let b = stream.clone_htod(&vec![bf16::ONE; b_len])?;
    let mut c = data::poisoned(stream, c_len)?;
    let compile = |&variant: &Variant| match variant.obstacle(stream.context())? {
        None => {
            let gemm = Gemm::new(stream, variant)?;
            gemm.prepare(HUGE)?;
            anyhow::Ok(Some((variant, gemm)))
        }
        Some(_) => Ok(None),
    };
    let rungs = Variant::ALL.par_iter().map(compile).collect::<Result<Vec<_>>>()?;
    for (variant, gemm) in rungs.into_iter().flatten() {
        data::poison(&mut c)?;
        gemm.launch(HUGE, &a.as_view(), &b.as_view(), &mut c.as_view_mut())?;
        let last_row = stream.clone_dtoh(&c.slice(c_len - HUGE.n..))?;
        check::each(&last_row, |_| bf16::from_f32(8.0))
            .with_context(|| format!("{variant:?}"))?;
    }
    Ok(())
}
