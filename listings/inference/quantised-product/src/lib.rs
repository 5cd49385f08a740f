//! The product of a matrix of weights with one to eight vectors, which is most of the
//! work of generating text. The weights are kept as bf16, or as 8-bit or 4-bit codes.
//!
//! ```
//! use quantised_product::{Format, Weights, multiply};
//!
//! let stream = cuda_kit::open(0)?.default_stream();
//! let values = [-1.0f32, 0.5, 6.5, 15.0, 0.0, 3.0];
//! let weights = Weights::from_host(&stream, &values, [2, 3], Format::Int4 { group: 32 })?;
//! let x = stream.clone_htod(&[1.0f32, 2.0, 4.0])?;
//! assert_eq!(stream.clone_dtoh(&multiply(&weights, &x.as_view())?)?, [26.0, 27.0]);
//! # anyhow::Ok(())
//! ```
//!
//! To reuse buffers, fuse an [`Ending`] or capture a graph, make a [`Product`].
//!
//! # Accuracy
//!
//! The product is that of the weights as they are kept, which [`Weights::to_vec`] gives.
//! Sums are made in `f32`, in an order that depends on the shape, the variant and the
//! card, and is the same on every run. On tensor cores an `f32` input is good to one part
//! in 2¹⁶, and the other types are exact. A NaN or an infinity in a vector, or in a row
//! of bf16, makes the sums that include it NaN or infinite, and touches no others.
//!
//! # Features
//!
//! `demo`, the default, builds the demonstration and has cudarc find CUDA at run time.
//! Turn it off for a light library that leaves cudarc's features to you.

mod format;
mod packed;
mod product;
#[cfg(feature = "demo")]
pub mod reference;
mod rung;
mod variant;
mod weights;

pub use float_kit::{Float, bf16, f16};
pub use format::Format;
pub use product::{Ending, MAX_BATCH, Product, multiply};
pub use variant::Variant;
pub use weights::Weights;
