//! SiLU of one array, times another.

use std::marker::PhantomData;
use std::sync::Arc;

use anyhow::Result;
use cuda_kit::launch::{ensure_same_length, grid};
use cuda_kit::{Claim, address};
use cudarc::driver::{
    CudaFunction, CudaSlice, CudaStream, CudaView, CudaViewMut, DevicePtrMut,
    DeviceSlice, PushKernelArg,
};
use float_kit::Float;
use kernels::float_maths::fused::THREADS;

/// The rungs of the ladder.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Variant {
    /// One launch for the activation, and another for the product.
    Unfused,
    /// One launch, with an element for each thread.
    Fused,
    /// Sixteen bytes for each thread, unless a view is not aligned to that. This is the
    /// one to use.
    #[default]
    Packs,
    /// The same with fast maths, which is less accurate, and no quicker while memory is
    /// the limit.
    Fast,
}

impl Variant {
    /// Every variant, in the order of the chapter.
    pub const ALL: &[Self] = &[Self::Unfused, Self::Fused, Self::Packs, Self::Fast];
}

/// `silu(gate) * up`, in a new buffer. It runs on the gate's stream, and does not wait.
pub fn silu_gate<T: Float>(
    gate: &CudaView<T>,
    up: &CudaView<T>,
) -> Result<CudaSlice<T>> {
    let mut out = cuda_kit::zeros(gate.stream(), gate.len())?;
    let plan = Gate::new(gate.stream(), Variant::default())?;
    plan.launch(gate, up, &mut out.as_view_mut())?;
    Ok(out)
}

/// Compiled kernels for any length. A launch neither allocates nor waits.
pub struct Gate<T> {
    stream: Arc<CudaStream>,
    kernels: Kernels,
    element: PhantomData<T>,
}

enum Kernels {
    Unfused { activate: CudaFunction, multiply: CudaFunction },
    Fused { singles: CudaFunction, packs: Option<CudaFunction> },
}

impl<T: Float> Gate<T> {
    /// Compiles `variant` for the GPU behind `stream`.
    pub fn new(stream: &Arc<CudaStream>, variant: Variant) -> Result<Self> {
        use kernels::float_maths::{FUSED, PACKS, UNFUSED};
        // cudarc looks up a loaded kernel without making its context current.
        stream.context().bind_to_thread()?;
        let defines = float_kit::defines::<T>().set("FAST", variant == Variant::Fast);
        let load = |source, name| -> Result<CudaFunction> {
            let module =
                pattern_kit::module(stream.context(), &defines.around(source))?;
            Ok(module.load_function(name)?)
        };
        let kernels = match variant {
            Variant::Unfused => Kernels::Unfused {
                activate: load(UNFUSED, "activate")?,
                multiply: load(UNFUSED, "multiply")?,
            },
            Variant::Fused => {
                Kernels::Fused { singles: load(FUSED, "silu_gate")?, packs: None }
            }
            Variant::Packs | Variant::Fast => Kernels::Fused {
                singles: load(FUSED, "silu_gate")?,
                packs: Some(load(PACKS, "silu_gate")?),
            },
        };
        Ok(Self { stream: stream.clone(), kernels, element: PhantomData })
    }

    /// Queues `out = silu(gate) * up`. The lengths must match.
    pub fn launch(
        &self,
        gate: &CudaView<T>,
        up: &CudaView<T>,
        out: &mut CudaViewMut<T>,
    ) -> Result<()> {
        let _claim = Claim::on(&self.stream).reads(gate)?;
        ensure_same_length(("gate", gate.len()), ("the output", out.len()))?;
        self.queue(address(gate), up, out)
    }

    /// Queues `gate = silu(gate) * up`.
    pub fn launch_in_place(
        &self,
        gate: &mut CudaViewMut<T>,
        up: &CudaView<T>,
    ) -> Result<()> {
        self.queue(address(gate), up, gate)
    }

    /// `gate` is the address of a claimed buffer that is as long as `out`.
    fn queue(
        &self,
        gate: u64,
        up: &CudaView<T>,
        out: &mut CudaViewMut<T>,
    ) -> Result<()> {
        let _claim = Claim::on(&self.stream).reads(up)?.writes(out)?;
        let n = out.len();
        ensure_same_length(("gate", n), ("up", up.len()))?;
        if n == 0 {
            return Ok(());
        }
        let (out, _writing) = out.device_ptr_mut(&self.stream);
        let up = address(up);
        let launch = |kernel, arrays: &[u64], per_thread: usize| -> Result<()> {
            let mut launch = self.stream.launch_builder(kernel);
            for array in arrays {
                launch.arg(array);
            }
            let config = grid(n.div_ceil(THREADS * per_thread), THREADS)?;
            // SAFETY: each kernel is given its arrays, of n elements, and then n. The
            // one that loads packs is given only aligned ones.
            unsafe { launch.arg(&n).launch(config) }?;
            Ok(())
        };
        // ANCHOR: choose
        let all = [gate, up, out];
        let is_aligned = all.iter().all(|array| array.is_multiple_of(16));
        match &self.kernels {
            Kernels::Unfused { activate, multiply } => {
                launch(activate, &[gate, out], 1)?;
                launch(multiply, &[up, out], 1)
            }
            Kernels::Fused { packs: Some(packs), .. } if is_aligned => {
                launch(packs, &all, T::PACK)
            }
            Kernels::Fused { singles, .. } => launch(singles, &all, 1),
        }
        // ANCHOR_END: choose
    }
}
