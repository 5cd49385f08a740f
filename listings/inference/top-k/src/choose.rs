//! The first half of the job: the keys of each row's `k` largest, in any order.

use std::sync::Arc;

use anyhow::Result;
use cuda_kit::launch::grid;
use cuda_kit::zeros;
use cudarc::driver::{CudaFunction, CudaSlice, CudaStream, CudaView, PushKernelArg};
use float_kit::Float;
use kernels::top_k as source;
use source::maxima::{BLOCK_BYTES, THREADS, VECTOR_BYTES, WARP};

use crate::variant::Variant;

pub struct Chooser {
    stream: Arc<CudaStream>,
    kernel: CudaFunction,
    threads: usize,
    /// The pass that comes first in `Maxima`, and the maxima that it leaves.
    survey: Option<(CudaFunction, CudaSlice<u32>)>,
}

impl Chooser {
    pub fn new<T: Float>(
        stream: &Arc<CudaStream>,
        variant: Variant,
        [rows, columns]: [usize; 2],
        k: usize,
    ) -> Result<Self> {
        // ANCHOR: chunks
        let pack = VECTOR_BYTES / size_of::<T>();
        let ideal = (columns / k.max(1)).isqrt();
        let lanes = ideal.div_ceil(pack).next_power_of_two().clamp(2, WARP);
        let chunks = columns.div_ceil(lanes * pack);
        let surveys =
            variant == Variant::Maxima || variant == Variant::Auto && 4 * k <= chunks;
        // ANCHOR_END: chunks
        let (text, threads) = match variant {
            Variant::RepeatedMax => {
                (source::REPEATED_MAX, source::repeated_max::THREADS)
            }
            _ if surveys => (source::MAXIMA, THREADS),
            _ => (source::RADIX, source::radix::THREADS),
        };
        let defines = float_kit::defines::<T>();
        let defines = if surveys { defines.set("LANES", lanes) } else { defines };
        let source = defines.around(text);
        let module = pattern_kit::module(stream.context(), &source)?;
        let survey = match surveys {
            true => {
                Some((module.load_function("survey")?, zeros(stream, rows * chunks)?))
            }
            false => None,
        };
        let kernel = module.load_function("choose")?;
        Ok(Self { stream: stream.clone(), kernel, threads, survey })
    }

    /// Leaves the keys in `chosen`, and may overwrite `spare`.
    ///
    /// # Safety
    ///
    /// The type, shape and `k` must be those given to `new`, with at least one row and
    /// `k` from 1 to the columns. `x` must have that shape, and the others `k` a row.
    pub unsafe fn launch<T: Float>(
        &mut self,
        x: &CudaView<T>,
        [chosen, spare]: &mut [CudaSlice<u64>; 2],
        [rows, columns]: [usize; 2],
        k: usize,
    ) -> Result<()> {
        let (width, k) = (columns as u32, k as u32);
        if let Some((survey, maxima)) = &mut self.survey {
            let blocks = rows * columns.div_ceil(BLOCK_BYTES / size_of::<T>());
            let mut launch = self.stream.launch_builder(survey);
            launch.arg(x).arg(maxima).arg(&width);
            // SAFETY: the arguments match, and there is a maximum for each chunk of x.
            unsafe { launch.launch(grid(blocks, THREADS)?) }?;
        }
        let mut launch = self.stream.launch_builder(&self.kernel);
        launch.arg(x).arg(chosen).arg(&width).arg(&k);
        if let Some((_, maxima)) = &self.survey {
            launch.arg(maxima).arg(spare);
        }
        // SAFETY: the arguments match, and the caller vouches for the sizes.
        unsafe { launch.launch(grid(rows, self.threads)?) }?;
        Ok(())
    }
}
