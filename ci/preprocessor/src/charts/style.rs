//! What a chart shows, and how its parts are told apart.

use report::{Measurement, Role};

/// Whose work a figure measures. Each side has one colour throughout the book.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Side {
    Ours,
    Library,
    Copy,
}

impl Side {
    /// A role does not settle it: a copy may be the peer, and a library only for scale.
    pub fn of(row: &Measurement) -> Self {
        let name = &*row.variant;
        let libraries =
            ["CUB", "cublas", "NPP", "cuDNN", "PyTorch", "torch.", "FlashAttention"];
        let is_library = libraries.iter().any(|it| name.starts_with(it));
        match row.role {
            Role::Peer | Role::Reference if matches!(name, "copy" | "memcpy_dtod") => {
                Self::Copy
            }
            _ if is_library || row.role == Role::Peer => Self::Library,
            _ => Self::Ours,
        }
    }

    /// The class that gives it its colour.
    pub(super) fn class(self) -> &'static str {
        match self {
            Self::Ours => "ours",
            Self::Library => "library",
            Self::Copy => "copy",
        }
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Ours => "this course",
            Self::Library => "a library",
            Self::Copy => "a plain copy",
        }
    }
}

/// One variant on one card: a bar, or a line.
pub struct Series {
    pub name: String,
    pub side: Side,
    /// Whether it is from a card other than the book's.
    pub is_guest: bool,
    /// In order of position, and never none.
    pub rows: Vec<Measurement>,
}
