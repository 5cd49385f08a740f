//! The host's side of two features that came with compute capability 9.0, and that cudarc
//! does not wrap: launches that [`overlap`], and the [`TensorMap`] by which the copy engine
//! knows an array. The device's side is in `kernels/hopper`.

pub mod overlap;
mod tensor_map;

pub use tensor_map::TensorMap;
