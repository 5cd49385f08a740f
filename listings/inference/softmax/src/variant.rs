//! The rungs of the ladder.

/// The ways of taking a softmax. Each accepts any shape, type and mask.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Variant {
    /// A block reads its row three times.
    ThreePasses,
    /// The largest score and the sum are found in one pass.
    Online,
    /// Some lanes, a warp or a block hold the row. Past 32,768 elements it is `Split`.
    InRegisters,
    /// A block for each piece of a row, in three launches.
    Split,
    /// The blocks hold their pieces, and wait for one another. It is `Split` if the
    /// card cannot hold a whole row at once, and past 2,097,152 elements.
    Cooperative,
    /// A cluster of blocks holds the row in shared memory. It needs compute capability
    /// 9.0, NVRTC 12.1 and a row that fits, in at most 896 KiB, or it is `Cooperative`.
    Cluster,
    /// `InRegisters` for short rows, and for long ones `Cluster` where that can run.
    /// What neither can hold is left to `Cooperative`. This is the one to use.
    #[default]
    Auto,
}

impl Variant {
    /// Every variant, in the order of the chapter.
    pub const ALL: &[Self] = &[
        Self::ThreePasses,
        Self::Online,
        Self::InRegisters,
        Self::Split,
        Self::Cooperative,
        Self::Cluster,
        Self::Auto,
    ];
}
