//! The rungs of the ladder.

/// The ways of merging, in the order in which they build on one another. All are stable,
/// and take every type of key and value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Variant {
    /// Each element searches the other list for its place.
    Search,
    /// Each thread searches once, for the start of its few places.
    CoRanks,
    /// The merge path is cut into tiles, and a block merges each in shared memory.
    Tiles,
    /// The cuts are only rough, and each block loads a little more than its tile.
    RoughCuts,
    /// Small tiles, whose blocks find their own cuts.
    OneLaunch,
    /// One of the last two, chosen by the length. This is the one to use.
    #[default]
    Auto,
}

impl Variant {
    /// Every variant, in the order of the chapter.
    pub const ALL: &[Self] = &[
        Self::Search,
        Self::CoRanks,
        Self::Tiles,
        Self::RoughCuts,
        Self::OneLaunch,
        Self::Auto,
    ];
}
