//! The rungs of the ladder.

/// The ways of searching, in the order of the chapter. All give the same distances.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Variant {
    /// A thread for every vertex, at every level.
    Vertices,
    /// A thread for each vertex of the frontier.
    Frontier,
    /// Equal shares of the frontier's edges.
    Balanced,
    /// The same, but while the frontier is large the other vertices look for it.
    Direction,
    /// `Frontier`, with many levels queued between one wait and the next.
    Queued,
    /// Each block goes many levels in one launch. If the frontier outgrows shared
    /// memory, the search starts again as `Queued`.
    Strides,
    /// The one to use: `Direction`, or `Strides` if no vertex has many edges.
    #[default]
    Auto,
}

impl Variant {
    /// Every variant, in the order of the chapter.
    pub const ALL: &[Self] = &[
        Self::Vertices,
        Self::Frontier,
        Self::Balanced,
        Self::Direction,
        Self::Queued,
        Self::Strides,
        Self::Auto,
    ];
}
