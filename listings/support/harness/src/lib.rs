//! What a listing's demonstration needs and its library does not: flags, seeded data,
//! checks against the CPU, and timing beside a peer.

mod bench;
mod case;
pub mod check;
pub mod data;
mod flags;
mod peer;
mod run;
mod size;
mod torch;
mod types;

pub use bench::Contender;
pub use case::Case;
pub use cuda_kit::address;
pub use flags::{Ladder, NoFlags, name, parse_shape, select};
pub use report::{Role, duration, rounded};
pub use run::{Run, main};
pub use torch::{Argument, Torch};
pub use types::{Number, Type};
