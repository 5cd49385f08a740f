//! The rungs of the ladder, and the choice among them.

use anyhow::Result;
use cudarc::driver::CudaContext;
use cudarc::driver::sys::CUdevice_attribute::CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT;
use float_kit::Float;
use kernels::attention::{mma_sync, warpgroups, wide_warps};

use crate::problem::Problem;

/// The largest head that any rung but `Plain` can hold.
const LARGEST_HEAD: usize = 256;
/// Above this, a warp has registers and shared memory for fewer rows.
const LARGE_HEAD: usize = 128;

// ANCHOR: variants
/// The ways of attending, in the order of the chapter. Each takes any problem, by
/// falling back on another where it says so.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Variant {
    /// Three kernels, with four bytes of scratch memory for every score. Every rung
    /// falls back on it for heads of over 256 elements.
    Plain,
    /// One kernel, with a running softmax. The later rungs fall back on it if a buffer
    /// does not start on a multiple of 16 bytes.
    Tiled,
    /// Tensor cores, for one 16-bit type throughout and heads of a multiple of 8.
    /// Otherwise it is `Tiled`.
    MmaSync,
    /// Twice the rows for each warp, for heads of up to 128. Otherwise it is `MmaSync`.
    WideWarps,
    /// Hopper's own instructions, for heads of up to 128. Otherwise it is `MmaSync`.
    Warpgroups,
    /// The same, with no search for the top in most tiles.
    GuessedTop,
    /// For a few queries: streams the keys, and splits them among blocks.
    SplitCache,
    /// Chooses by the problem, the types and the card.
    #[default]
    Auto,
}
// ANCHOR_END: variants

impl Variant {
    /// Every variant.
    pub const ALL: &[Self] = &[
        Self::Plain,
        Self::Tiled,
        Self::MmaSync,
        Self::WideWarps,
        Self::Warpgroups,
        Self::GuessedTop,
        Self::SplitCache,
        Self::Auto,
    ];

    /// Why this variant cannot run on this card, or `None` if it can.
    pub fn obstacle(self, context: &CudaContext) -> Result<Option<String>> {
        let (major, minor) = context.compute_capability()?;
        let needed = match self {
            Self::MmaSync | Self::WideWarps if major < 8 => "8.0 or later",
            Self::Warpgroups | Self::GuessedTop if (major, minor) != (9, 0) => {
                "9.0 exactly"
            }
            _ => return Ok(None),
        };
        Ok(Some(format!("needs compute capability {needed}, not {major}.{minor}")))
    }

    // ANCHOR: fit
    /// The rung that runs `problem`, if its buffers are aligned.
    pub(crate) fn fit<T: Float, C: Float>(
        self,
        context: &CudaContext,
        problem: &Problem,
    ) -> Result<Self> {
        use Variant::*;
        let (head, rows) = (problem.head_size, problem.rows());
        let on_tensor_cores = MmaSync.obstacle(context)?.is_none()
            && (T::NAME == C::NAME && size_of::<T>() == 2)
            && head.is_multiple_of(mma_sync::CHUNK);
        let on_hopper = Warpgroups.obstacle(context)?.is_none();
        let is_wide = head <= LARGE_HEAD && problem.keys > 0;
        let sms = multiprocessors(context)?;
        // Whether jobs of this size would be over half full, and be enough of them.
        let suits =
            |size: usize, enough| rows > size / 2 && problem.jobs(size) >= enough;
        Ok(match self {
            _ if head > LARGEST_HEAD => Plain,
            Plain | Tiled | SplitCache => self,
            Auto if !on_tensor_cores && suits(tiled_rows(head), sms) => Tiled,
            Auto if !on_tensor_cores => SplitCache,
            _ if !on_tensor_cores => Tiled,
            _ if !is_wide => MmaSync,
            // On a third of the SMs, it still keeps up with `MmaSync` on all of them.
            Auto if on_hopper && suits(warpgroups::ROWS, sms / 3) => GuessedTop,
            Auto if suits(wide_warps::ROWS, sms) => WideWarps,
            Auto => MmaSync,
            named => named,
        })
    }
    // ANCHOR_END: fit
}

/// The rows in a job of `tiled.cu`.
pub(crate) fn tiled_rows(head_size: usize) -> usize {
    if head_size <= LARGE_HEAD { 32 } else { 8 }
}

pub(crate) fn multiprocessors(context: &CudaContext) -> Result<usize> {
    Ok(context.attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)? as usize)
}
