//! What the inference listings share: the [`Float`] types that a model is stored in,
//! and the [`Team`] of threads or [`Cluster`] of blocks that holds one of a matrix's
//! [`Rows`]. The device's side is in `kernels/floats`.
//!
//! # Features
//!
//! `demo` adds what demonstrations and tests need: the `--type` flag, seeded data, and
//! comparisons with an `f64` reference.

#[cfg(feature = "demo")]
pub mod check;
mod cluster;
#[cfg(feature = "demo")]
pub mod data;
#[cfg(feature = "demo")]
mod flag;
mod float;
mod rows;
mod team;

pub use cluster::Cluster;
#[cfg(feature = "demo")]
pub use flag::Type;
pub use float::{Float, defines};
pub use half::{bf16, f16};
pub use rows::Rows;
pub use team::{Team, Widths};
