//! The machinery of the general kernels, which the `tensor-cores` crate shares. To
//! multiply matrices you need none of it.
//!
//! A [`Problem`] is a product that has been checked. A [`Tiling`] cuts it into jobs, and a
//! [`Workshop`] has the kernels and the scratch memory to do them.

mod adding;
mod card;
pub mod catalogue;
pub mod cost;
pub mod few_vectors;
mod memo;
pub mod one_vector;
mod problem;
pub mod tiles;
mod tiling;
pub mod vectors;
mod workshop;

pub use card::Card;
pub use memo::Memo;
pub use problem::{Operand, Output, Problem, into_new_column, packed};
pub use tiling::Tiling;
pub use workshop::{Kernel, Recipe, Scratch, Workshop};
