//! The rungs of the ladder.

use anyhow::Result;
use cudarc::driver::CudaContext;

/// The ways of multiplying, in the order in which they build on one another. Each takes
/// every format, shape, batch and ending.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Variant {
    /// A thread walks along each row.
    ThreadPerRow,
    /// A warp does, so that its loads are coalesced.
    WarpPerRow,
    /// A thread loads 16 bytes of four rows, and uses them for the whole batch.
    Wide,
    /// Tensor cores do the arithmetic. It needs compute capability 8.0.
    TensorCores,
    /// `TensorCores`, which asks for its first weights while the kernel in front of it
    /// ends. That takes compute capability 9.0, and before it the two are the same.
    Overlapped,
    /// `Wide` for one vector unless the weights have 4 bits, and on older cards. Otherwise
    /// `TensorCores`. Either is overlapped. This is the one to use.
    #[default]
    Auto,
}

impl Variant {
    /// Every variant, in the order of the chapter.
    pub const ALL: &[Self] = &[
        Self::ThreadPerRow,
        Self::WarpPerRow,
        Self::Wide,
        Self::TensorCores,
        Self::Overlapped,
        Self::Auto,
    ];

    /// Whether this can run on the card behind `context`.
    pub fn runs_on(self, context: &CudaContext) -> Result<bool> {
        let is_tensor = matches!(self, Self::TensorCores | Self::Overlapped);
        Ok(!is_tensor || context.compute_capability()? >= (8, 0))
    }
}
