//! The safe calls.

use std::marker::PhantomData;
use std::sync::Arc;

use anyhow::{Result, bail};
use cuda_kit::launch::ensure_length;
use cuda_kit::{Claim, is_aligned, zeros};
use cudarc::driver::{CudaStream, CudaViewMut, DeviceSlice};
use float_kit::Float;
use pattern_kit::Column;

use crate::inputs::Inputs;
use crate::problem::Problem;
use crate::route::Route;
use crate::variant::Variant;

/// Queues `problem` on Q's stream, and returns the output without waiting.
///
/// It fails where [`Attention::new`] or [`Attention::launch`] would. The first call for a
/// size of head compiles a kernel.
pub fn attend<T: Float, C: Float>(
    problem: Problem,
    inputs: &Inputs<T, C>,
) -> Result<Column<T>> {
    inputs.ensure_fit(&problem)?;
    let stream = inputs.q.stream();
    let mut out = Column::from(zeros(stream, inputs.q.len())?);
    let mut plan = Attention::new(stream, problem, Variant::default())?;
    plan.launch(inputs, &mut out.values_mut())?;
    Ok(out)
}

/// One [`Problem`], ready to be launched many times and on any buffers. Its queries and
/// output have type `T`, and its keys and values type `C`.
///
/// A plan holds scratch memory, so a graph that has captured a launch must not outlive it,
/// or run beside another of its launches. On one card, the same problem and inputs always
/// give the same bits.
///
/// ```
/// use attention::{Attention, Inputs, Problem, Variant, bf16};
///
/// let stream = cuda_kit::open(0)?.default_stream();
/// let problem = Problem::decoding(4, [1, 1], 1);
/// let mut plan = Attention::<f32, bf16>::new(&stream, problem, Variant::default())?;
///
/// let (q, mut out) = (stream.alloc_zeros(1)?, stream.alloc_zeros(1)?);
/// let cache = stream.clone_htod(&[2.0, 4.0, f32::NAN, f32::NAN].map(bf16::from_f32))?;
/// let length = stream.clone_htod(&[2])?;
/// let inputs = Inputs::new(q.as_view(), cache.as_view(), cache.as_view());
/// plan.launch(&inputs.with_key_lengths(length.as_view()), &mut out.as_view_mut())?;
/// assert_eq!(stream.clone_dtoh(&out)?, [3.0]);
/// # anyhow::Ok(())
/// ```
pub struct Attention<T, C = T> {
    stream: Arc<CudaStream>,
    problem: Problem,
    rung: Variant,
    /// `None` if there is no output to write.
    route: Option<Route>,
    /// For buffers that are not aligned, once there have been any.
    unaligned: Option<Route>,
    types: PhantomData<(T, C)>,
}

impl<T: Float, C: Float> Attention<T, C> {
    /// Compiles `variant` for `problem`, and allocates its scratch memory. Use
    /// `Variant::default()`, which runs anywhere, unless you are comparing rungs.
    ///
    /// It fails if the problem is [not valid](Problem::lengths), or the card
    /// [cannot run](Variant::obstacle) the variant.
    pub fn new(
        stream: &Arc<CudaStream>,
        problem: Problem,
        variant: Variant,
    ) -> Result<Self> {
        let [outputs, _] = problem.lengths()?;
        if let Some(obstacle) = variant.obstacle(stream.context())? {
            bail!("{variant:?} {obstacle}; the default variant runs on any card");
        }
        let rung = variant.fit::<T, C>(stream.context(), &problem)?;
        let route = (outputs > 0).then(|| Route::new::<T, C>(stream, &problem, rung));
        Ok(Self {
            stream: stream.clone(),
            problem,
            rung,
            route: route.transpose()?,
            unaligned: None,
            types: PhantomData,
        })
    }

    /// The rung that runs for buffers that start on multiples of 16 bytes.
    pub fn rung(&self) -> Variant {
        self.rung
    }

    /// Queues the attention, with no wait and no allocation. Every element of `out` is
    /// written, and a query that sees no key is given zeros. The first launch with a buffer
    /// that is not aligned may compile `Tiled`.
    ///
    /// Scores and sums are kept in `f32`, and a score may be as large as that can hold. A
    /// NaN or an infinity in a token that is in use spoils the rows that see it. In V it
    /// may also spoil earlier rows of the same sequence.
    ///
    /// # Errors
    ///
    /// The buffers must have the problem's [lengths](Problem::lengths), and belong to the
    /// stream's `CudaContext` handle.
    pub fn launch(
        &mut self,
        inputs: &Inputs<T, C>,
        out: &mut CudaViewMut<T>,
    ) -> Result<()> {
        let Self { stream, problem, rung, route, unaligned, .. } = self;
        inputs.ensure_fit(problem)?;
        ensure_length("the output", out.len(), inputs.q.len())?;
        let _claim = inputs.read_by(Claim::on(stream).writes(out)?)?;
        let Some(mut route) = route.as_mut() else { return Ok(()) };
        let takes_any = matches!(rung, Variant::Plain | Variant::Tiled);
        if !(takes_any || inputs.are_aligned() && is_aligned(out)) {
            route = match unaligned {
                Some(route) => route,
                None => unaligned.insert(Route::new::<T, C>(
                    stream,
                    problem,
                    Variant::Tiled,
                )?),
            };
        }
        // SAFETY: the route was made for this problem and these types, and the buffers'
        // lengths and alignment have just been checked.
        unsafe { route.launch(stream, inputs, out) }
    }
}
