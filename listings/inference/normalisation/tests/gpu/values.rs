//! Shapes, residuals and awkward values.

use std::sync::Arc;

use anyhow::{Result, ensure};
use cudarc::driver::CudaStream;
use float_kit::{Float, Team, Type, bf16, check, data, with_float};
use gpu_test::{Guarded, Test};
use normalisation::reference::{Reference, added};
use normalisation::{Kind, Norm, Variant, Weights};

const EPSILON: f32 = 1e-5;

pub fn tests() -> Vec<Test> {
    let mut tests = vec![
        Test::gpu(every_size_of_team),
        Test::gpu(every_size_of_cluster).needs_capability(9, 0),
    ];
    for &variant in Variant::ALL.iter().filter(|&&variant| variant != Variant::Auto) {
        for kind in [Kind::Rms, Kind::Layer] {
            let name = format!("{}_{}", harness::name(variant), harness::name(kind));
            let mut add = |test: Test, suffix: &str| {
                let test = test.named(format!("{name}_{suffix}"));
                let is_cluster = variant == Variant::Cluster;
                tests.push(if is_cluster { test.needs_capability(9, 0) } else { test });
            };
            for ty in Type::ALL {
                let test = Test::gpu(
                    move |stream| with_float!(ty, T => shapes::<T>(Setting { stream, variant, kind })),
                );
                add(test, &harness::name(ty));
            }
            let test =
                Test::gpu(move |stream| awkward(Setting { stream, variant, kind }));
            add(test, "awkward_values");
        }
    }
    tests
}

#[derive(Clone, Copy)]
struct Setting<'a> {
    stream: &'a Arc<CudaStream>,
    variant: Variant,
    kind: Kind,
}

impl Setting<'_> {
    /// Several blocks for the rungs that cut rows up, and otherwise short enough for two
    /// teams to share a warp.
    fn columns(self) -> usize {
        match self.variant {
            Variant::Split => Team::FOR_PIECE.capacity() + 40,
            Variant::Cluster => 40_008,
            _ => 232,
        }
    }

    /// Checks one launch, in which the `unaligned`th of the five arrays is, if there is
    /// one.
    fn compare<T: Float>(
        self,
        x: &[T],
        old: Option<&[T]>,
        columns: usize,
        unaligned: Option<usize>,
    ) -> Result<Vec<T>> {
        let Self { stream, variant, kind } = self;
        let offset = |array| usize::from(unaligned == Some(array));
        let [scales, shifts] = [3, 4].map(|seed| data::random::<T>(seed, columns, 2.0));
        let input = Guarded::holding(stream, x, offset(0))?;
        let mut residual = Guarded::holding(stream, old.unwrap_or(&[]), offset(1))?;
        let scale = Guarded::holding(stream, &scales, offset(2))?;
        let shift = Guarded::holding(stream, &shifts, offset(3))?;
        let mut y = Guarded::poisoned(stream, x.len(), offset(4))?;
        let (scale, shift, has_shift) = (scale.view(), shift.view(), old.is_some());
        let weights = Weights { scale: &scale, shift: has_shift.then_some(&shift) };

        let rows = x.len().checked_div(columns).unwrap_or(3);
        let mut norm = Norm::new(stream, variant, kind, [rows, columns], EPSILON)?;
        let sum = old.map(|old| added(old, x));
        if let Some(sum) = &sum {
            let (input, y) = (&input.view(), &mut y.view_mut());
            norm.launch_with_residual(input, &mut residual.view_mut(), weights, y)?;
            check::identical(&residual.read()?, sum)?;
        } else {
            norm.launch(&input.view(), weights, &mut y.view_mut())?;
        }
        let (got, shift) = (y.read()?, has_shift.then_some(&shifts[..]));
        let reference = Reference { kind, epsilon: EPSILON, scale: &scales, shift };
        reference.check(&got, sum.as_deref().unwrap_or(x), variant)?;
        Ok(got)
    }

    fn random<T: Float>(
        self,
        [rows, columns]: [usize; 2],
        unaligned: Option<usize>,
    ) -> Result<()> {
        let [mut x, old] =
            [1, 2].map(|seed| data::random::<T>(seed, rows * columns, 1.0));
        // The last value dominates the variance, and its square overflows an f16.
        x.last_mut().into_iter().for_each(|last| *last = T::from_f32(300.0));
        self.compare(&x, Some(&old), columns, unaligned).map(drop)
    }
}

fn shapes<T: Float>(setting: Setting) -> Result<()> {
    let columns = setting.columns();
    for shape in [[0, columns], [2, columns], [2, columns - 1]] {
        setting.random::<T>(shape, None)?;
    }
    setting.compare(&data::random::<T>(5, columns, 1.0), None, columns, None)?;
    if size_of::<T>() == 4 {
        setting.random::<T>([3, 0], None)?;
        setting.random::<T>([5, 1], None)?;
        (0..5).try_for_each(|array| setting.random::<T>([1, 232], Some(array)))?;
    }
    Ok(())
}

fn every_size_of_team(stream: &Arc<CudaStream>) -> Result<()> {
    let setting = Setting { stream, variant: Variant::InRegisters, kind: Kind::Layer };
    for shape in [[67, 8], [7, 500], [3, 1001], [1, 32_768], [1, 32_769]] {
        setting.random::<f32>(shape, None)?;
    }
    let auto = Setting { variant: Variant::Auto, kind: Kind::Rms, ..setting };
    [4096, 32_769]
        .into_iter()
        .try_for_each(|columns| auto.random::<bf16>([2, columns], None))
}

/// Lengths on both sides of each number of blocks, and of the limit.
fn every_size_of_cluster(stream: &Arc<CudaStream>) -> Result<()> {
    let setting = Setting { stream, variant: Variant::Cluster, kind: Kind::Layer };
    for bytes in [128, 32 << 10, 64 << 10, 128 << 10, 896 << 10] {
        for step in 0..3 {
            setting.random::<bf16>([9, bytes / 2 + step - 1], None)?;
        }
    }
    // Many more clusters than the card holds at once.
    setting.random::<f32>([200, 40_008], None)
}

fn awkward(setting: Setting) -> Result<()> {
    let columns = setting.columns();
    let noise = data::random::<f32>(1, columns, 1.0);
    let around = |mean: f32, spread: f32| {
        Vec::from_iter(noise.iter().map(|x| mean + spread * x))
    };
    let ending = |last: f32| [&noise[1..], &[last]].concat();
    let rows = [
        around(0.0, 0.0),
        around(0.1, 0.0),
        around(f32::MAX, 0.0),
        around(1e6, 0.5),
        around(0.0, f32::MAX),
        around(1e25, 1e20),
        around(0.0, 1e-30),
        ending(-1e30),
        ending(f32::NAN),
        ending(f32::INFINITY),
    ];
    let got = setting.compare(&rows.concat(), None, columns, None)?;
    let constant = if setting.kind == Kind::Layer { 3 } else { 1 };
    ensure!(
        got[..constant * columns].iter().all(|&y| y == 0.0),
        "a constant row is not zero"
    );
    Ok(())
}
