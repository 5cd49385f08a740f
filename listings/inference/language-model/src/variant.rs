//! The rungs of the ladder.

use crate::config::Config;

/// The ways of taking a step, in the order in which they build on one another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Variant {
    /// One launch for each operation.
    Separate,
    /// Each product also does the operations on either side of it.
    Fused,
    /// The fused step, replayed as a graph.
    Graph,
    /// Each product fetches weights while the kernel in front of it ends. Before compute
    /// capability 9.0 it is `Graph`. This is the one to use.
    #[default]
    Overlapped,
    /// The same with matrices that are rounded to four bits, which changes the results.
    FourBit,
}

impl Variant {
    /// Every variant, in the order of the chapter.
    pub const ALL: &[Self] =
        &[Self::Separate, Self::Fused, Self::Graph, Self::Overlapped, Self::FourBit];

    /// The operations queued for each token. Choosing the token counts as one.
    pub fn launches(self, config: &Config) -> usize {
        match self {
            Self::Separate => 11 * config.layers + 4,
            _ => 5 * config.layers + 3,
        }
    }
}
