//! Elementwise work on `f32`, `f16` and `bf16`: [`convert`] between them, and
//! [`silu_gate`], the activation in the middle of a Llama-style model's feed-forward
//! step.
//!
//! ```
//! use float_maths::{bf16, convert, silu_gate};
//!
//! let stream = cuda_kit::open(0)?.default_stream();
//! let gate = convert::<f32, bf16>(&stream.clone_htod(&[0.0, 20.0])?.as_view())?;
//! let up = stream.clone_htod(&[bf16::from_f32(3.0); 2])?;
//! let out = silu_gate(&gate.as_view(), &up.as_view())?;
//! assert_eq!(stream.clone_dtoh(&out)?, [0.0, 60.0].map(bf16::from_f32));
//! # anyhow::Ok(())
//! ```
//!
//! To reuse buffers, work in place or capture a graph, make a [`Gate`].
//!
//! # Accuracy
//!
//! The arithmetic is in `f32`, and the default variant rounds to the element type once.
//! Before that its relative error is under 10 × 2⁻²⁴, to which [`Variant::Fast`] adds
//! 2·|gate| × 2⁻²⁴. A gate below −87 may be taken to have a SiLU of zero. A gate of
//! minus infinity gives NaN, as the formula does.
//!
//! # Features
//!
//! `demo`, the default, builds the demonstration and has cudarc find CUDA at run time.
//! Turn it off for a light library that leaves cudarc's features to you.

mod convert;
mod gate;
#[cfg(feature = "demo")]
pub mod reference;

pub use convert::convert;
pub use float_kit::{Float, bf16, f16};
pub use gate::{Gate, Variant, silu_gate};
