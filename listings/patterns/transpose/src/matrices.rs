//! The demonstration's buffers, and one comparison of variants on them.

use std::fmt::Debug;

use anyhow::Result;
use cuda_kit::launch::ensure_shape;
use cudarc::driver::{CudaSlice, DeviceRepr, ValidAsZeroBits};
use harness::data::{self, Rng};
use harness::{Case, Role, Run, address, check};
use rayon::prelude::*;
use transpose::{Transpose, Variant, source_of};

/// An element of one of the four sizes.
pub trait Sample:
    DeviceRepr + ValidAsZeroBits + Copy + Default + PartialEq + Debug + Send + Sync
{
    const NAME: &str;
    /// The name of cuBLAS's routine for it, and of the peer that calls that.
    const PEER: Option<[&str; 2]>;
    /// A random value that is not poison.
    fn draw(rng: &mut Rng) -> Self;
}

macro_rules! samples {
    ($($ty:ident, $peer:expr, $rng:ident => $draw:expr;)*) => {$(
        impl Sample for $ty {
            const NAME: &str = stringify!($ty);
            const PEER: Option<[&str; 2]> = $peer;
            fn draw($rng: &mut Rng) -> Self {
                $draw
            }
        }
    )*};
}

samples! {
    u8, None, rng => rng.u8(..u8::MAX);
    u16, None, rng => rng.u16(..u16::MAX);
    f32, Some(["cublasSgeam", "transpose"]), rng => rng.f32() * 2.0 - 1.0;
    f64, Some(["cublasDgeam", "transpose_f64"]), rng => rng.f64() * 2.0 - 1.0;
}

/// Random elements and room for their transpose. A smaller matrix uses the start of each.
pub struct Matrices<T> {
    host: Vec<T>,
    want: Vec<T>,
    got: Vec<T>,
    input: CudaSlice<T>,
    output: CudaSlice<T>,
    /// Something to keep the GPU busy with, if the matrices are to be timed.
    ballast: Option<CudaSlice<u8>>,
}

impl<T: Sample> Matrices<T> {
    pub fn new(run: &mut Run, shape: [usize; 2], is_timed: bool) -> Result<Self> {
        let (stream, n) = (run.open()?, shape[0] * shape[1]);
        ensure_shape(&shape, n, n)?;
        let host = data::random(1, n, T::draw);
        let (input, output) =
            (cuda_kit::upload(&stream, &host)?, cuda_kit::zeros(&stream, n)?);
        let [want, got] = [(); 2].map(|()| vec![T::default(); n]);
        let ballast =
            is_timed.then(|| cuda_kit::zeros(&stream, 1 << 26)).transpose()?;
        Ok(Self { host, want, got, input, output, ballast })
    }

    /// Checks each variant on `shape`, and in a benchmark times it as `case`, perhaps `at`
    /// a position of a sweep.
    pub fn compare(
        &mut self,
        run: &mut Run,
        case: &str,
        at: Option<usize>,
        shape @ [rows, columns]: [usize; 2],
        variants: &[Variant],
    ) -> Result<()> {
        let (stream, n) = (run.open()?, rows * columns);
        if n > self.host.len() {
            run.say(format!("{rows}x{columns} does not fit in memory here"));
            return Ok(());
        }
        let (input, mut output) = (self.input.slice(..n), self.output.slice_mut(..n));
        let (host, want, got) = (&self.host, &mut self.want[..n], &mut self.got[..n]);
        run.say(format!("transposing {rows} rows of {columns} {}", T::NAME));
        want.par_iter_mut()
            .enumerate()
            .for_each(|(i, want)| *want = host[source_of(i, shape)]);
        let mut rungs = Vec::new();
        for &variant in variants {
            let (name, plan) =
                (harness::name(variant), Transpose::for_type(&stream, variant)?);
            data::poison(&mut output)?;
            plan.launch(&input, &mut output, shape)?;
            stream.memcpy_dtoh(&output, got)?;
            run.check(&name, check::equal(got, want))?;
            rungs.push((name, plan));
        }
        let Some(ballast) = &mut self.ballast else { return Ok(()) };
        // A small matrix is done before the host can queue the next. Keeping the GPU busy
        // while they are queued leaves the host's delays out of every contender's times.
        let mut get_ahead = || match n * size_of::<T>() < ballast.len() {
            true => (0..128).try_for_each(|_| stream.memset_zeros(ballast)),
            false => Ok(()),
        };

        let case = Case::bytes(case, 2 * n * size_of::<T>());
        let case = at.into_iter().fold(case, Case::at);
        for (name, plan) in &rungs {
            get_ahead()?;
            run.time(&case, name, || plan.launch(&input, &mut output, shape))?;
        }
        if let Some([label, peer]) = T::PEER.filter(|_| n > 0) {
            let arguments =
                [address(&input), address(&output), rows as u64, columns as u64];
            get_ahead()?;
            // SAFETY: these are the arguments that the peer lists, and both views hold
            // rows × columns elements of its type.
            unsafe { run.time_peer(&case, label, peer, &arguments) }?;
        }
        get_ahead()?;
        let copy = || Ok(stream.memcpy_dtod(&input, &mut output)?);
        run.time_as(Role::Reference, &case, "copy", copy)
    }
}
