//! A step in which the norms and the rotation are launches of their own.

use std::sync::Arc;

use anyhow::Result;
use cuda_kit::launch::grid;
use cudarc::driver::{CudaFunction, CudaSlice, CudaStream, PushKernelArg};
use kernels::language_model::{ROTATE, rotate};
use normalisation::{Kind, Norm};
use quantised_product::Ending;

use crate::matrix::Matrix;
use crate::rung::Rung;
use crate::separate::Separate;
use crate::source::Source;
use crate::state::State;
use crate::weights::Weights;

pub struct Unfused {
    weights: Weights<Arc<Matrix>>,
    products: Separate,
    norm: Norm<f32>,
    rotate: CudaFunction,
    normed: CudaSlice<f32>,
    qkv: CudaSlice<f32>,
}

impl Unfused {
    pub fn new(stream: &Arc<CudaStream>, source: Source) -> Result<Self> {
        let config = source.config();
        let (shape, epsilon) = ([1, config.width], config.epsilon);
        Ok(Self {
            weights: Weights::load(stream, source, Ok)?,
            products: Separate::new(stream, source)?,
            norm: Norm::new(stream, Default::default(), Kind::Rms, shape, epsilon)?,
            rotate: cuda_kit::compile(stream.context(), ROTATE)?
                .load_function("rotate")?,
            normed: cuda_kit::zeros(stream, config.width)?,
            qkv: cuda_kit::zeros(stream, config.query_width() + 2 * config.kv_width())?,
        })
    }
}

impl Rung for Unfused {
    unsafe fn layers(&mut self, state: &mut State) -> Result<()> {
        let Self { weights, products, norm, normed, qkv, .. } = self;
        let pairs = grid((qkv.len() / 2).div_ceil(rotate::THREADS), rotate::THREADS)?;
        // ANCHOR: layers
        state.begin(&weights.embedding)?;
        for (n, layer) in weights.layers.iter().enumerate() {
            normalise(norm, &state.x, &layer.attention_norm, normed)?;
            products.apply(&layer.query_key_value, normed, qkv, Ending::Store)?;
            let heads = state.heads(n);
            let mut rotate = state.stream.launch_builder(&self.rotate);
            // SAFETY: the arguments match the kernel's, and the cache has room.
            unsafe { rotate.arg(&*qkv).arg(&heads).launch(pairs) }?;
            state.attend(n)?;
            let State { x, attended, inner, .. } = state;
            products.apply(&layer.attention_out, attended, x, Ending::Add)?;

            normalise(norm, x, &layer.feed_norm, normed)?;
            products.apply(&layer.gate_up, normed, inner, Ending::Gated)?;
            products.apply(&layer.down, inner, x, Ending::Add)?;
        }
        // ANCHOR_END: layers
        Ok(())
    }

    unsafe fn logits(&mut self, state: &mut State) -> Result<()> {
        let Self { weights, products, norm, normed, .. } = self;
        normalise(norm, &state.x, &weights.final_norm, normed)?;
        products.apply(&weights.output, normed, &mut state.logits, Ending::Store)
    }

    fn bytes(&self) -> usize {
        self.weights.matrices().map(|matrix| matrix.bytes.len()).sum()
    }
}

fn normalise(
    norm: &mut Norm<f32>,
    x: &CudaSlice<f32>,
    gains: &CudaSlice<f32>,
    normed: &mut CudaSlice<f32>,
) -> Result<()> {
    let gains = gains.as_view();
    let weights = normalisation::Weights::scale(&gains);
    norm.launch(&x.as_view(), weights, &mut normed.as_view_mut())
}
