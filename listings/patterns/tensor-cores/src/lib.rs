//! `C = A·B` on the tensor cores, for `bf16` matrices of any shape. Products are summed in
//! `f32`, and each sum is rounded to `bf16` once, at the end. A card whose tensor cores
//! lack `bf16` gives the same result with its ordinary arithmetic.
//!
//! Start with [`multiply`], which allocates its result. A [`Matrix`] says how a buffer is
//! to be read: as it stands, transposed, or as a part of something larger.
//!
//! ```
//! use tensor_cores::{Matrix, bf16, multiply};
//!
//! let stream = cuda_kit::open(0)?.default_stream();
//! let values = stream.clone_htod(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0].map(bf16::from_f32))?;
//! let a = Matrix::new(&values, [2, 3])?;
//! let product = multiply(&a, &a.transposed())?.to_vec()?;
//! assert_eq!(product, [14.0, 32.0, 32.0, 77.0].map(bf16::from_f32));
//! # anyhow::Ok(())
//! ```
//!
//! To write into a matrix of your own, or to multiply many times, keep a [`Gemm`].
//!
//! # Features
//!
//! `demo`, the default, adds the program, its tolerance and the same product from cuBLAS.
//! The library needs none of them.

mod choice;
#[cfg(feature = "demo")]
pub mod cublas;
mod estimate;
mod fitting;
mod hopper;
mod padding;
mod plan;
#[cfg(feature = "demo")]
pub mod reference;
mod route;
mod slices;
mod tensor_map;
mod variant;

pub use half::bf16;
pub use matmul::{Column, Input, Matrix, MatrixMut, Shape};
pub use plan::{Gemm, multiply};
pub use variant::Variant;
