//! A matrix on the device, in the type that its checkpoint has.

use std::sync::Arc;

use anyhow::Result;
use cuda_kit::Defines;
use cuda_kit::launch::grid;
use cudarc::driver::{CudaModule, CudaSlice, CudaStream, DeviceRepr, LaunchConfig};
use kernels::language_model::fused::{MOST_THREADS, ROWS, WARP};

use crate::config::Config;
use crate::format::Format;
use crate::fused::Kept;
use crate::source::Source;

pub struct Matrix {
    pub bytes: CudaSlice<u8>,
    pub format: Format,
    pub sides: [usize; 2],
}

/// `Matrix` in `product.cuh`: an address, rows and columns.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct MatrixArgument(u64, u32, u32);

// SAFETY: it is plain numbers, laid out as the kernel has them.
unsafe impl DeviceRepr for MatrixArgument {}

impl Kept for Arc<Matrix> {
    type Argument = MatrixArgument;

    fn kernels(source: Source, defines: Defines) -> Result<String> {
        let defines = defines.set("ELEMENT", source.format().cuda());
        Ok(defines.around(kernels::language_model::FUSED))
    }

    fn keep(matrix: Arc<Matrix>, _: &Config) -> Result<Self> {
        Ok(matrix)
    }

    fn argument(&self) -> MatrixArgument {
        let [rows, columns] = self.sides;
        MatrixArgument(cuda_kit::address(&self.bytes), rows as u32, columns as u32)
    }

    fn grid(&self) -> Result<LaunchConfig> {
        let [rows, columns] = self.sides;
        let packs = columns * self.format.bytes() / 16;
        let threads = packs.next_multiple_of(WARP).min(MOST_THREADS);
        grid(rows.div_ceil(ROWS), threads)
    }

    fn bytes(&self) -> usize {
        self.bytes.len()
    }
}

/// Compiles a kernel whose `Element` is `format`.
pub fn compile(
    stream: &CudaStream,
    format: Format,
    kernel: &str,
) -> Result<Arc<CudaModule>> {
    let source = Defines::new().set("ELEMENT", format.cuda()).around(kernel);
    cuda_kit::compile(stream.context(), &source)
}
