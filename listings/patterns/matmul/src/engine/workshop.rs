//! The kernels and the scratch memory of one plan.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Result, ensure};
use cuda_kit::Defines;
use cuda_kit::launch::grid;
use cudarc::driver::sys::CUfunction_attribute::CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
use cudarc::driver::{CudaFunction, CudaSlice, CudaStream, DevicePtrMut, LaunchConfig};

use super::adding::add_parts;
use super::card::Card;
use super::problem::Output;
use super::tiling::Tiling;

/// The floats of scratch memory for each SM: one of the largest tiles.
pub(super) const SCRATCH_AN_SM: usize = 128 * 256;

/// How to compile one kernel from a source that can make many.
#[derive(Clone, Debug, Default)]
pub struct Recipe {
    /// The CUDA C++.
    pub source: &'static str,
    /// The kernel's name.
    pub entry: &'static str,
    /// The macros to define.
    pub defines: Vec<(&'static str, usize)>,
    /// C++ constants that must have these values, or it does not compile.
    pub sizes: Vec<(&'static str, usize)>,
    /// The size of a block, which must be the source's `THREADS`.
    pub threads: usize,
    /// Dynamic shared memory. Unless it is 0, it must be the size of the source's `Shared`.
    pub shared_bytes: usize,
}

/// A compiled [`Recipe`].
#[derive(Clone, Debug)]
pub struct Kernel {
    /// What to launch.
    pub function: CudaFunction,
    threads: usize,
    shared_bytes: u32,
}

impl Kernel {
    /// A launch of `blocks` blocks.
    pub fn config(&self, blocks: usize) -> Result<LaunchConfig> {
        let mut config = grid(blocks, self.threads)?;
        config.shared_mem_bytes = self.shared_bytes;
        Ok(config)
    }
}

/// Where the parts of a split product go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scratch {
    /// In 128 KiB for each SM, allocated once.
    Kept,
    /// In twice that, which an uneven split may need.
    Doubled,
    /// In memory that is allocated in stream order, by each launch that needs some.
    Borrowed,
}

/// A source's address, and the macros that it was compiled with.
type Key = (usize, Vec<(&'static str, usize)>);

/// Compiles each kernel when it is first wanted, and finishes split products.
pub struct Workshop {
    stream: Arc<CudaStream>,
    card: Card,
    adder: Recipe,
    overlaps: bool,
    /// Each has its own lock, so that threads compile different ones side by side, and the
    /// same one once.
    kernels: Mutex<HashMap<Key, Arc<Mutex<Option<Kernel>>>>>,
    /// Locked across both kernels of a split product, so that no other comes between.
    scratch: Mutex<Option<CudaSlice<f32>>>,
}

impl Workshop {
    /// A workshop on `stream`, where `adder` is the `split_k.cu` for the element type.
    pub fn new(
        stream: &Arc<CudaStream>,
        adder: &'static str,
        scratch: Scratch,
    ) -> Result<Self> {
        let card = Card::of(stream.context())?;
        // That handle is a different stream in each thread, so a lock would order nothing.
        const PER_THREAD_STREAM: usize = 2;
        let keeps = scratch != Scratch::Borrowed
            && stream.cu_stream().addr() != PER_THREAD_STREAM;
        let an_sm = SCRATCH_AN_SM * if scratch == Scratch::Doubled { 2 } else { 1 };
        // SAFETY: each part is written before it is read.
        let scratch = keeps.then(|| unsafe { stream.alloc(card.sms * an_sm) });
        let threads = kernels::matmul::split_k::THREADS;
        Ok(Self {
            stream: stream.clone(),
            card,
            adder: Recipe {
                source: adder,
                entry: "add_parts",
                threads,
                ..Recipe::default()
            },
            overlaps: hopper_kit::overlap::is_possible(stream.context())?,
            kernels: Mutex::default(),
            scratch: Mutex::new(scratch.transpose()?),
        })
    }

    /// The stream that everything is queued on.
    pub fn stream(&self) -> &Arc<CudaStream> {
        &self.stream
    }

    /// The GPU behind it.
    pub fn card(&self) -> Card {
        self.card
    }

    /// Whether a launch may overlap the one before it.
    pub fn overlaps(&self) -> bool {
        self.overlaps
    }

    /// The kernel for `recipe`, which is compiled if this is its first use.
    pub fn kernel(&self, recipe: &Recipe) -> Result<Kernel> {
        let key = (recipe.source.as_ptr().addr(), recipe.defines.clone());
        let slot = lock(&self.kernels).entry(key).or_default().clone();
        let mut slot = lock(&slot);
        if let Some(kernel) = &*slot {
            return Ok(kernel.clone());
        }
        // ANCHOR: compile
        let Recipe { source, entry, threads, shared_bytes, .. } = *recipe;
        let mut defines = Defines::new().require(format!("THREADS == {threads}"));
        for (name, value) in &recipe.defines {
            defines = defines.set(name, value);
        }
        for (name, value) in &recipe.sizes {
            defines = defines.require(format!("{name} == {value}"));
        }
        if shared_bytes > 0 {
            defines = defines.require(format!("sizeof(Shared) == {shared_bytes}"));
        }
        let module =
            pattern_kit::module(self.stream.context(), &defines.around(source))?;
        let function = module.load_function(entry)?;
        // A launch may have more than 48 KiB only if the kernel has asked.
        let limit = CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
        function.set_attribute(limit, shared_bytes as i32)?;
        // ANCHOR_END: compile
        let kernel = Kernel { function, threads, shared_bytes: shared_bytes as u32 };
        Ok(slot.insert(kernel).clone())
    }

    /// Compiles `recipe`, and whatever else [`run`](Self::run) will need for `tiling`.
    pub fn prepare(&self, recipe: &Recipe, tiling: &Tiling) -> Result<()> {
        if tiling.parts() > 1 {
            self.kernel(&self.adder)?;
        }
        self.kernel(recipe).map(drop)
    }

    /// Has `launch` queue the jobs of `tiling`, and then adds up any parts into `c`.
    ///
    /// # Safety
    ///
    /// `c` must be alive, and have the shape that `tiling` was made for and the element
    /// type of this workshop. `launch` must queue one kernel, which writes every part.
    pub unsafe fn run(
        &self,
        mut tiling: Tiling,
        c: &Output,
        launch: &dyn Fn(&Tiling) -> Result<()>,
    ) -> Result<()> {
        if tiling.parts() == 1 {
            return launch(&tiling);
        }
        let adder = self.kernel(&self.adder)?.function;
        let mut kept = lock(&self.scratch);
        let mut borrowed = None;
        let scratch = match &mut *kept {
            Some(kept) => kept,
            None => {
                // SAFETY: each part is written before it is read.
                borrowed.insert(unsafe { self.stream.alloc(tiling.scratch_len()) }?)
            }
        };
        ensure!(tiling.scratch_len() <= scratch.len(), "there are too many parts");
        let (address, _in_use) = scratch.device_ptr_mut(&self.stream);
        tiling.scratch = address;
        launch(&tiling)?;
        // SAFETY: the caller vouches for `c`, and the parts have just been queued.
        unsafe { add_parts(&self.stream, &adder, c, &tiling, self.overlaps) }
    }
}

/// Nothing here is left half done by a panic, so a poisoned lock is as good as any.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
