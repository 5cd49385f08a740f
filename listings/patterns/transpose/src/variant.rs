//! The rungs of the ladder.

/// The ways of transposing, from the plainest to the fastest. Those before `Packed`
/// take only elements of 4 bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Variant {
    /// Reads rows and writes columns.
    Naive,
    /// Turns each tile in shared memory, so that it writes rows too.
    Tiled,
    /// Pads the tile, so that its columns have no bank conflicts.
    Padded,
    /// Takes the tiles in the order that they lie in the output.
    Ordered,
    /// Uses a tile eight times as large.
    Large,
    /// Moves 16 bytes an access. Falls back to `Large` on unaligned views, and when a
    /// side is not a multiple of 4.
    Wide,
    /// The same for elements of any size. It moves them singly on unaligned views, and
    /// when a side is not a whole number of accesses.
    Packed,
    /// Moves several elements of 1 or 2 bytes at a time even then. Otherwise it is `Packed`.
    Skewed,
    /// Fits the tile to a matrix with a side under 256. Otherwise it is `Packed`.
    Thin,
    /// `Packed` with small tiles and few instructions, for a matrix that fits in the cache.
    SmallTiles,
    /// Whichever of the last four is the fastest for the shape and the card.
    #[default]
    Auto,
}

impl Variant {
    /// Every variant, in the order of the chapter.
    pub const ALL: &[Self] = &[
        Self::Naive,
        Self::Tiled,
        Self::Padded,
        Self::Ordered,
        Self::Large,
        Self::Wide,
        Self::Packed,
        Self::Skewed,
        Self::Thin,
        Self::SmallTiles,
        Self::Auto,
    ];

    /// Whether it can move elements of this many bytes.
    pub fn takes(self, bytes: usize) -> bool {
        use Variant::{Auto, Packed, Skewed, SmallTiles, Thin};
        let is_general = matches!(self, Packed | Skewed | Thin | SmallTiles | Auto);
        bytes == 4 || is_general && matches!(bytes, 1 | 2 | 8)
    }
}
