//! What every rung must get right.

use std::sync::Arc;

use anyhow::Result;
use attention::reference::Data;
use attention::{Float, Layout, Problem, Variant, bf16, f16};
use cudarc::driver::CudaStream;
use harness::check;
use harness::data::Rng;

use crate::compare::{compare, random};

fn sized([queries, keys]: [usize; 2], heads: [usize; 2], head_size: usize) -> Problem {
    Problem { queries, ..Problem::prompt(keys, heads, head_size) }
}

pub fn takes_any_lengths(stream: &Arc<CudaStream>, variant: Variant) -> Result<()> {
    let of = |tokens, heads| sized(tokens, heads, 64);
    for problem in [
        Problem { batch: 0, ..of([4, 4], [1, 1]) },
        of([0, 5], [1, 1]),
        of([4, 0], [1, 1]),
        of([1, 1], [4, 1]),
        of([64, 64], [1, 1]),
        of([131, 131], [1, 1]),
        of([66, 17], [2, 2]),
        // A group that no tile divides, and more heads than a band holds.
        of([24, 65], [6, 2]),
        Problem { batch: 3, causal: false, ..of([4, 33], [6, 3]) },
        Problem { batch: 2, layout: Layout::HeadsFirst, ..of([6, 70], [4, 2]) },
        Problem { scale: Some(0.02), causal: false, ..of([4, 128], [1, 1]) },
        // The first row sees nothing of the last part.
        of([4, 258], [1, 1]),
    ] {
        compare(stream, variant, &random::<bf16, bf16>(problem)?)?;
    }
    Ok(())
}

/// The padding is NaN, and some lengths are beyond the buffers.
pub fn padding_never_leaks(stream: &Arc<CudaStream>, variant: Variant) -> Result<()> {
    let queries = [0, 1, 3, 17, u32::MAX, 18];
    let keys = [9, 1, 0, 65, 1 << 31, 7];
    for (causal, layout) in [(true, Layout::TokensFirst), (false, Layout::HeadsFirst)] {
        let problem =
            Problem { batch: 6, causal, layout, ..sized([18, 70], [2, 1], 64) };
        compare(
            stream,
            variant,
            &random::<bf16, bf16>(problem)?.ragged(&queries, &keys),
        )?;
    }
    let problem = Problem { batch: 3, ..sized([2, 400], [2, 1], 64) };
    let data = random::<bf16, bf16>(problem)?.ragged(&[1, 2, 2], &[385, 129, 0]);
    compare(stream, variant, &data).map(drop)
}

/// The weights are equal, and each column of V picks out every 64th key, so that to drop
/// or repeat one key would change a result by a tenth.
pub fn counts_each_key_once(stream: &Arc<CudaStream>, variant: Variant) -> Result<()> {
    let mut data = random::<bf16, bf16>(sized([8, 581], [1, 1], 64))?;
    data.q.fill(bf16::ZERO);
    for (i, value) in data.v.iter_mut().enumerate() {
        *value = if i / 64 % 64 == i % 64 { bf16::ONE } else { bf16::ZERO };
    }
    compare(stream, variant, &data).map(drop)
}

/// One column decides the scores, which are exact, so the tolerance for them is no help.
pub fn takes_large_scores(stream: &Arc<CudaStream>, variant: Variant) -> Result<()> {
    const KEYS: usize = 200;
    let problem = Problem { scale: Some(1.0), ..sized([4, KEYS], [1, 1], 64) };
    let mut data = random::<bf16, bf16>(problem)?;
    let mut attend = |query: f32, key: fn(f32) -> f32| {
        let spread =
            |i: usize, x| bf16::from_f32(if i.is_multiple_of(64) { x } else { 0.0 });
        data.q = Vec::from_iter((0..4 * 64).map(|i| spread(i, query)));
        data.k =
            Vec::from_iter((0..KEYS * 64).map(|i| spread(i, key((i / 64) as f32))));
        let got = compare(stream, variant, &data)?;
        anyhow::Ok((got[3 * 64..].to_vec(), data.v.clone()))
    };
    // The top creeps up by less than the slack in each tile, leaps, and stays behind.
    for query in [0.0625, 1.0, -1.0] {
        attend(query, |key| key)?;
    }
    // However large the scores, the best key takes all the weight.
    for (query, winner) in [(1e30, KEYS - 1), (-1e30, 0)] {
        let (last_row, v) = attend(query, |key| key + 1.0)?;
        check::equal(&last_row, &v[winner * 64..][..64])?;
    }
    Ok(())
}

/// Each head and type is another kernel, so a rung takes those that differ for it.
pub fn takes_other_heads_and_types(
    stream: &Arc<CudaStream>,
    variant: Variant,
) -> Result<()> {
    fn at<T: Float, C: Float>(
        stream: &Arc<CudaStream>,
        variant: Variant,
        head_size: usize,
    ) -> Result<()> {
        let (tokens, heads) = match variant {
            Variant::WideWarps => ([35, 70], [4, 1]),
            Variant::Warpgroups | Variant::GuessedTop => ([200, 450], [3, 1]),
            Variant::Plain => ([2, 9], [3, 1]),
            _ => ([2, 140], [3, 1]),
        };
        compare(stream, variant, &random::<T, C>(sized(tokens, heads, head_size))?)
            .map(drop)
    }
    match variant {
        Variant::Plain => at::<f32, f16>(stream, variant, 1)?,
        Variant::Tiled => at::<f32, f32>(stream, variant, 255)?,
        Variant::MmaSync => {
            at::<f16, f16>(stream, variant, 72)?;
            at::<bf16, bf16>(stream, variant, 100)?;
        }
        Variant::WideWarps => {
            at::<bf16, bf16>(stream, variant, 128)?;
            at::<bf16, bf16>(stream, variant, 256)?;
        }
        Variant::Warpgroups | Variant::GuessedTop => {
            for head_size in [8, 72, 128, 136] {
                at::<bf16, bf16>(stream, variant, head_size)?;
            }
            at::<f16, f16>(stream, variant, 40)?;
            at::<f16, f16>(stream, variant, 128)?;
        }
        _ => {
            at::<f32, bf16>(stream, variant, 128)?;
            at::<f32, f32>(stream, variant, 24)?;
            at::<f16, f16>(stream, variant, 131)?;
        }
    }
    at::<f32, f32>(stream, variant, 260)
}

pub fn stress_any_problem(stream: &Arc<CudaStream>, variant: Variant) -> Result<()> {
    let mut rng = Rng::with_seed(16);
    for _ in 0..12 {
        let (batch, kv_heads) = (rng.usize(1..4), rng.usize(1..3));
        let tokens = if rng.bool() {
            [1, rng.usize(..3000)]
        } else {
            [rng.usize(..50), rng.usize(..300)]
        };
        let problem = Problem {
            batch,
            causal: rng.bool(),
            layout: if rng.bool() { Layout::TokensFirst } else { Layout::HeadsFirst },
            ..sized(tokens, [4 * kv_heads, kv_heads], 128)
        };
        let [queries, keys] = tokens.map(|room| {
            Vec::from_iter((0..batch).map(|_| rng.u32(..room as u32 * 3 / 2 + 2)))
        });
        compare(
            stream,
            variant,
            &random::<bf16, bf16>(problem)?.ragged(&queries, &keys),
        )?;
    }
    Ok(())
}

/// There are several jobs for each block, of which some are empty. The scores rise or
/// fall along the keys, so that guesses hold in some rows and fail in others.
pub fn stress_many_jobs_and_moving_tops(stream: &Arc<CudaStream>) -> Result<()> {
    const TOKENS: u32 = 520;
    let mut rng = Rng::with_seed(17);
    for (causal, layout) in [(true, Layout::HeadsFirst), (false, Layout::TokensFirst)] {
        let problem = Problem::prompt(TOKENS as usize, [6, 2], 16);
        let problem = Problem { batch: 24, causal, layout, ..problem };
        let [queries, keys] = [(); 2].map(|()| {
            Vec::from_iter((0..24).map(|_| rng.u32(..2 * TOKENS).saturating_sub(200)))
        });
        let mut data = random::<f16, f16>(problem)?;
        let step = if causal { 16 } else { 32 };
        for (i, key) in data.k.iter_mut().enumerate().step_by(16) {
            *key = f16::from_f32((i / step % TOKENS as usize) as f32 / 10.0);
        }
        compare(stream, Variant::Auto, &data.ragged(&queries, &keys))?;
    }
    Ok(())
}

/// Weights of 2, 1, 8 and 4 on values of 30, 0, 15 and 45.
pub fn the_reference_gives_the_chapters_example() -> Result<()> {
    let data = Data::<f32> {
        problem: Problem { scale: Some(2f32.ln()), ..Problem::decoding(4, [1, 1], 1) },
        q: vec![1.0],
        k: vec![1.0, 0.0, 3.0, 2.0],
        v: vec![30.0, 0.0, 15.0, 45.0],
        query_lengths: None,
        key_lengths: None,
    };
    data.check(Variant::Tiled, &[24.0])?;
    check::refused(data.check(Variant::Tiled, &[24.001]), &["element 0"])
}
