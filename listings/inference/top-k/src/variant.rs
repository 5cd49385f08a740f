//! The rungs of the ladder.

/// The ways of selecting, in the order in which they build on one another. Each takes
/// every shape and every `k`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Variant {
    /// A block reads its row `k` times, for one maximum each time.
    RepeatedMax,
    /// A block reads its row once for each byte that it needs of the `k`-th key.
    Radix,
    /// The whole card reads the rows once, and a block then reads `k` chunks of each.
    Maxima,
    /// `Maxima` if that rules out three quarters of a row, and otherwise `Radix`. This is
    /// the one to use.
    #[default]
    Auto,
}

impl Variant {
    /// Every variant, in the order of the chapter.
    pub const ALL: &[Self] =
        &[Self::RepeatedMax, Self::Radix, Self::Maxima, Self::Auto];
}
