//! A model on the GPU, and the text that it has read so far.

use std::iter;
use std::sync::Arc;

use anyhow::{Result, ensure};
use bytesize::ByteSize;
use cudarc::driver::CudaGraph;
use quantised_product::Weights;
use top_k::Sampler;

use crate::config::Config;
use crate::fused::Fused;
use crate::matrix::Matrix;
use crate::options::Options;
use crate::rung::Rung;
use crate::source::Source;
use crate::state::State;
use crate::unfused::Unfused;
use crate::variant::Variant;

/// A model that reads one text, a token at a time. It has a stream of its own.
pub struct Model {
    /// A step that only reads a token, and one that also chooses the next. They come first
    /// so that they are dropped before the buffers and kernels whose addresses they hold.
    graphs: Option<[CudaGraph; 2]>,
    rung: Box<dyn Rung>,
    sampler: Sampler<f32>,
    state: State,
    config: Config,
    /// The host's copy of `state.length`.
    length: usize,
    capacity: usize,
}

impl Model {
    /// Puts a [`Checkpoint`](crate::Checkpoint) or a [`Seeded`](crate::Seeded) model on a
    /// GPU. It fails at once if the model will not fit.
    pub fn new<'a>(source: impl Into<Source<'a>>, options: Options) -> Result<Self> {
        let source = source.into();
        let (config, needed) = (source.config().clone(), options.memory(source)?);
        let context = cuda_kit::open(options.device)?;
        let (free, _) = context.mem_get_info()?;
        ensure!(
            needed <= free,
            "the model needs {} of GPU memory and {} is free; keep fewer tokens, or use \
             the four-bit variant or a smaller model",
            ByteSize(needed as u64),
            ByteSize(free as u64)
        );
        // SAFETY: this handle on the context is private, and only one stream uses it.
        unsafe { context.disable_event_tracking() };
        let stream = &context.new_stream()?;
        let capacity = options.capacity.min(config.context);
        let mut model = Self {
            graphs: None,
            sampler: Sampler::new(stream, [1, config.vocabulary], options.sampling)?,
            state: State::new(stream, &config, source.format(), capacity)?,
            rung: match options.variant {
                Variant::Separate => Box::new(Unfused::new(stream, source)?),
                Variant::Fused | Variant::Graph | Variant::Overlapped => {
                    let overlaps = options.variant == Variant::Overlapped;
                    Box::new(Fused::<Arc<Matrix>>::new(stream, source, overlaps)?)
                }
                Variant::FourBit => {
                    Box::new(Fused::<Weights>::new(stream, source, true)?)
                }
            },
            config,
            length: 0,
            capacity,
        };
        if !matches!(options.variant, Variant::Separate | Variant::Fused) {
            // ANCHOR: capture
            // SAFETY: the model owns everything that a step uses, and `step` replays one
            // only while the cache has room.
            let mut capture =
                |chooses| unsafe { graphs::capture(stream, || model.queue(chooses)) };
            model.graphs = Some([capture(false)?, capture(true)?]);
            // ANCHOR_END: capture
        }
        Ok(model)
    }

    /// Reads `tokens`, after any that it has read already, and chooses the next.
    /// If they are refused, the model is as it was.
    pub fn read(&mut self, tokens: &[u32]) -> Result<u32> {
        ensure!(!tokens.is_empty(), "the prompt has no tokens; give it some text");
        self.ensure_room(tokens.len())?;
        let vocabulary = self.config.vocabulary;
        let highest = tokens.iter().copied().max().unwrap_or(0);
        ensure!(
            (highest as usize) < vocabulary,
            "there is no token {highest} in a vocabulary of {vocabulary}; use the model's \
             own tokeniser"
        );
        for (i, &token) in tokens.iter().enumerate() {
            self.state.stream.memcpy_htod(&[token], &mut self.state.token)?;
            self.step(i + 1 == tokens.len())?;
        }
        self.chosen()
    }

    /// Reads the token that it chose last, and chooses another.
    pub fn advance(&mut self) -> Result<u32> {
        ensure!(self.length > 0, "the model has chosen nothing; read a prompt first");
        self.step(true)?;
        self.chosen()
    }

    /// Reads `prompt`, and then gives tokens until the cache is full or an end token comes,
    /// which is left out. Each is worked out only when it is asked for.
    pub fn generate(&mut self, prompt: &[u32]) -> impl Iterator<Item = Result<u32>> {
        let (mut prompt, mut goes_on) = (Some(prompt), true);
        iter::from_fn(move || {
            let next = match prompt.take() {
                Some(prompt) => self.read(prompt),
                None if goes_on && self.room() > 0 => self.advance(),
                None => return None,
            };
            goes_on =
                matches!(next, Ok(token) if !self.config.end_tokens.contains(&token));
            (goes_on || next.is_err()).then_some(next)
        })
    }

    /// The score of each token in the vocabulary, when the last one was chosen.
    pub fn logits(&self) -> Result<Vec<f32>> {
        Ok(self.state.stream.clone_dtoh(&self.state.logits)?)
    }

    /// Forgets the text, so that the next token read is the first.
    pub fn clear(&mut self) -> Result<()> {
        self.state.stream.memset_zeros(&mut self.state.length)?;
        self.length = 0;
        Ok(self.state.stream.synchronize()?)
    }

    /// How many more tokens it can read.
    pub fn room(&self) -> usize {
        self.capacity - self.length
    }

    /// The bytes of weights that it reads for each token, apart from those of the norms.
    pub fn bytes_for_a_token(&self) -> usize {
        self.rung.bytes()
    }

    // ANCHOR: step
    fn step(&mut self, chooses: bool) -> Result<()> {
        self.ensure_room(1)?;
        self.length += 1;
        match &self.graphs {
            Some(graphs) => Ok(graphs[usize::from(chooses)].launch()?),
            // SAFETY: the cache has room.
            None => unsafe { self.queue(chooses) },
        }
    }

    /// # Safety
    ///
    /// The cache must not be full when the work runs.
    unsafe fn queue(&mut self, chooses: bool) -> Result<()> {
        let Self { rung, sampler, state, .. } = self;
        // SAFETY: the rung and the state were made from one source.
        unsafe { rung.layers(state) }?;
        if chooses {
            // SAFETY: likewise.
            unsafe { rung.logits(state) }?;
            sampler.launch(&state.logits.as_view(), &mut state.token.as_view_mut())?;
        }
        Ok(())
    }
    // ANCHOR_END: step

    /// Waits for the steps that are queued.
    fn chosen(&self) -> Result<u32> {
        let State { stream, token, logits, .. } = &self.state;
        let token = stream.clone_dtoh(token)?[0];
        // The sampler gives token 0 if every logit is NaN.
        ensure!(
            token != 0 || !stream.clone_dtoh(&logits.slice(..1))?[0].is_nan(),
            "the model's logits are not numbers; its weights may be damaged"
        );
        Ok(token)
    }

    fn ensure_room(&self, tokens: usize) -> Result<()> {
        ensure!(
            tokens <= self.room(),
            "the context holds {} tokens, with room for {} more and not {tokens}; shorten \
             the text, or clear the model",
            self.capacity,
            self.room()
        );
        Ok(())
    }
}
