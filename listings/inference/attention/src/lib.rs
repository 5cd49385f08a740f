//! Attention, `softmax(scale · Q·Kᵀ)·V`, for whole prompts and for decoding from a
//! key-value cache. It takes `f32`, `f16` and `bf16`, causal masks, grouped heads, and
//! lengths that only the GPU knows.
//!
//! Describe the work with a [`Problem`], and start with [`attend`], which allocates its
//! result.
//!
//! ```
//! use attention::{Inputs, Problem, attend};
//!
//! // Two tokens and one head. The scores are all equal, so each token is given the
//! // mean of the values up to its own.
//! let stream = cuda_kit::open(0)?.default_stream();
//! let zeros = stream.alloc_zeros::<f32>(4)?;
//! let values = stream.clone_htod(&[1.0f32, 10.0, 3.0, 30.0])?;
//! let inputs = Inputs::new(zeros.as_view(), zeros.as_view(), values.as_view());
//! let out = attend(Problem::prompt(2, [1, 1], 2), &inputs)?;
//! assert_eq!(out.to_vec()?, [1.0, 10.0, 2.0, 20.0]);
//! # anyhow::Ok(())
//! ```
//!
//! To write into a buffer of your own, or to launch many times, keep an [`Attention`].
//!
//! # Features
//!
//! `demo`, the default, adds the program and the reference on the CPU. The library needs
//! neither.

mod arguments;
mod inputs;
mod plan;
mod problem;
#[cfg(feature = "demo")]
pub mod reference;
mod resident;
mod route;
mod tensor_map;
mod variant;

pub use float_kit::{Float, bf16, f16};
pub use inputs::Inputs;
pub use pattern_kit::Column;
pub use plan::{Attention, attend};
pub use problem::{Layout, Problem};
pub use variant::Variant;
