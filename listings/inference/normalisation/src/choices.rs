//! What the caller chooses.

use cudarc::driver::CudaView;

/// Which norm to take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Divides a row by its root mean square.
    Rms,
    /// Subtracts a row's mean, and divides by its standard deviation.
    Layer,
}

/// What is applied after normalising. Each has one element for each column.
#[derive(Clone, Copy)]
pub struct Weights<'a, T> {
    /// Multiplies each element.
    pub scale: &'a CudaView<'a, T>,
    /// Is then added.
    pub shift: Option<&'a CudaView<'a, T>>,
}

impl<'a, T> Weights<'a, T> {
    /// A scale with no shift.
    pub fn scale(scale: &'a CudaView<'a, T>) -> Self {
        Self { scale, shift: None }
    }
}

/// The rungs of the ladder. Each accepts any shape, type and kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Variant {
    /// A block reads its row once for each step, and another launch adds a residual.
    Passes,
    /// Some lanes, a warp or a block hold the row. Past 32,768 elements it is `Split`.
    InRegisters,
    /// A block for each piece of a row, in three launches.
    Split,
    /// A cluster of blocks holds the row in shared memory. It needs compute capability
    /// 9.0, NVRTC 12.1 and a row that fits, in at most 896 KiB, or it is `Split`.
    Cluster,
    /// `InRegisters` for short rows, and for long ones `Cluster` where that can run.
    /// What neither can hold is left to `Split`. This is the one to use.
    #[default]
    Auto,
}

impl Variant {
    /// Every variant, in the order of the chapter.
    pub const ALL: &[Self] =
        &[Self::Passes, Self::InRegisters, Self::Split, Self::Cluster, Self::Auto];
}
