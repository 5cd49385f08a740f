//! A step in which a layer is four products and attention.

use std::sync::Arc;

use anyhow::Result;
use cuda_kit::{Defines, address};
use cudarc::driver::{CudaFunction, CudaSlice, CudaStream, DeviceRepr, LaunchConfig};
use hopper_kit::overlap::{self, argument};

use crate::config::Config;
use crate::matrix::Matrix;
use crate::rung::Rung;
use crate::source::Source;
use crate::state::State;
use crate::weights::Weights;

/// A way of keeping a matrix, which has its own `product` behind `layer.cuh`.
pub trait Kept: Send + Sized {
    /// The kernels' `Matrix`.
    type Argument: DeviceRepr;

    /// The text of the kernels for the matrices of `source`.
    fn kernels(source: Source, defines: Defines) -> Result<String>;

    fn keep(matrix: Arc<Matrix>, config: &Config) -> Result<Self>;

    fn argument(&self) -> Self::Argument;

    /// The grid for a product with this matrix.
    fn grid(&self) -> Result<LaunchConfig>;

    fn bytes(&self) -> usize;
}

pub struct Fused<M> {
    stream: Arc<CudaStream>,
    weights: Weights<M>,
    /// Whether a product may start before the kernel in front of it has ended.
    early: bool,
    epsilon: f32,
    to_heads: CudaFunction,
    to_inner: CudaFunction,
    onto_residual: CudaFunction,
    to_logits: CudaFunction,
}

/// `Norm` in `ends.cuh`: the address of the gains, and epsilon.
#[derive(Clone, Copy)]
#[repr(C)]
struct Norm(u64, f32);

// SAFETY: it is plain numbers, laid out as the kernel has them.
unsafe impl DeviceRepr for Norm {}

impl<M: Kept> Fused<M> {
    /// `overlaps` is ignored on a card that cannot.
    pub fn new(
        stream: &Arc<CudaStream>,
        source: Source,
        overlaps: bool,
    ) -> Result<Self> {
        let (config, context) = (source.config(), stream.context());
        let early = overlaps && overlap::is_possible(context)?;
        let defines = Defines::new().set("OVERLAP", u8::from(early));
        let module = cuda_kit::compile(context, &M::kernels(source, defines)?)?;
        Ok(Self {
            stream: stream.clone(),
            weights: Weights::load(stream, source, |matrix| M::keep(matrix, config))?,
            early,
            epsilon: config.epsilon,
            to_heads: module.load_function("to_heads")?,
            to_inner: module.load_function("to_inner")?,
            onto_residual: module.load_function("onto_residual")?,
            to_logits: module.load_function("to_logits")?,
        })
    }

    /// Queues one of the kernels, which differ only in their last two arguments.
    ///
    /// # Safety
    ///
    /// `gains` and `to` must be what `kernel` takes, and every length must suit `matrix`.
    unsafe fn product(
        &self,
        kernel: &CudaFunction,
        matrix: &M,
        from: &CudaSlice<f32>,
        gains: Option<&CudaSlice<f32>>,
        to: impl DeviceRepr,
    ) -> Result<()> {
        let norm = gains.map(|gains| Norm(address(gains), self.epsilon));
        let (weights, from) = (matrix.argument(), address(from));
        let mut arguments = vec![argument(&weights), argument(&from)];
        arguments.extend(norm.as_ref().map(argument));
        arguments.push(argument(&to));
        // SAFETY: the caller vouches for the arguments, and the kernel was compiled to wait
        // if it is early.
        unsafe {
            overlap::launch(
                &self.stream,
                kernel,
                matrix.grid()?,
                &mut arguments,
                self.early,
            )
        }
    }
}

impl<M: Kept> Rung for Fused<M> {
    unsafe fn layers(&mut self, state: &mut State) -> Result<()> {
        let Self { weights, to_heads, to_inner, onto_residual: onto, .. } = &*self;
        let (to_x, inner) = (address(&state.x), address(&state.inner));
        // ANCHOR: layers
        state.begin(&weights.embedding)?;
        for (n, layer) in weights.layers.iter().enumerate() {
            // SAFETY: the weights and buffers come from one config, and the cache has room.
            unsafe {
                let (norm, heads) = (Some(&layer.attention_norm), state.heads(n));
                self.product(to_heads, &layer.query_key_value, &state.x, norm, heads)?;
                state.attend(n)?;
                self.product(onto, &layer.attention_out, &state.attended, None, to_x)?;

                let norm = Some(&layer.feed_norm);
                self.product(to_inner, &layer.gate_up, &state.x, norm, inner)?;
                self.product(onto, &layer.down, &state.inner, None, to_x)?;
            }
        }
        // ANCHOR_END: layers
        Ok(())
    }

    unsafe fn logits(&mut self, state: &mut State) -> Result<()> {
        let Weights { output, final_norm, .. } = &self.weights;
        let to = address(&state.logits);
        // SAFETY: the weights and buffers come from one config.
        unsafe { self.product(&self.to_logits, output, &state.x, Some(final_norm), to) }
    }

    fn bytes(&self) -> usize {
        self.weights.matrices().map(M::bytes).sum()
    }
}
