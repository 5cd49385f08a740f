//! Copies of the operands that the tensor-core kernels cannot load as they lie.

use anyhow::Result;
use cudarc::driver::{CudaSlice, DeviceRepr, PushKernelArg};
use kernels::tensor_cores::pad::{CHUNK, THREADS};
use kernels::tensor_cores::{PAD, persistent::PANEL};
use matmul::engine::{Operand, Recipe, Workshop};

/// The `Copy` of `kernels/tensor-cores/pad.cu`.
#[repr(C)]
struct Copy {
    from: Operand,
    to: u64,
    chunks: i32,
    blocks: u32,
}

// SAFETY: it holds only numbers, laid out as in C.
unsafe impl DeviceRepr for Copy {}

pub(crate) fn recipe() -> Recipe {
    Recipe { source: PAD, entry: "pad", threads: THREADS, ..Recipe::default() }
}

/// The pitch of a copy, with which no row of a box straddles two cache lines.
fn pitch(operand: &Operand) -> usize {
    let columns = operand.columns as usize;
    columns.next_multiple_of(columns.next_power_of_two().clamp(CHUNK, PANEL))
}

/// About how much longer a product takes if `elements` of its operands are copied first.
pub(crate) fn nanoseconds(elements: usize) -> f64 {
    if elements == 0 { 0.0 } else { 2000.0 + elements as f64 * 0.0015 }
}

/// The blocks that copy `operand`, each of which fills `THREADS` chunks.
fn blocks(operand: &Operand) -> usize {
    (operand.rows as usize * pitch(operand)).div_ceil(THREADS * CHUNK)
}

/// Queues one launch that copies the `operands` to rows that start on multiples of 16
/// bytes and end in zeros, and points each at its copy. The copies last as long as the
/// buffer that is returned. With no operands it does nothing.
///
/// # Safety
///
/// Each must be a live matrix of `bf16`, and not empty.
pub(crate) unsafe fn pad(
    workshop: &Workshop,
    operands: [Option<&mut Operand>; 2],
) -> Result<Option<CudaSlice<u16>>> {
    let all: usize = operands.iter().flatten().map(|operand| blocks(operand)).sum();
    if all == 0 {
        return Ok(None);
    }
    let (kernel, stream) = (workshop.kernel(&recipe())?, workshop.stream());
    let config = kernel.config(all)?;
    // SAFETY: the kernel writes every element of a copy before anything reads it.
    let buffer = unsafe { stream.alloc::<u16>(all * THREADS * CHUNK) }?;
    let mut free = cuda_kit::address(&buffer);
    let [first, second] = operands.map(|operand| {
        let Some(operand) = operand else {
            let from = Operand { data: 0, rows: 0, columns: 0, pitch: 0 };
            return Copy { from, to: 0, chunks: 0, blocks: 0 };
        };
        let (from, to, pitch, blocks) =
            (*operand, free, pitch(operand), blocks(operand));
        (operand.data, operand.pitch) = (to, pitch as i32);
        free += (blocks * THREADS * CHUNK * size_of::<u16>()) as u64;
        Copy { from, to, chunks: (pitch / CHUNK) as i32, blocks: blocks as u32 }
    });
    // SAFETY: the arguments match the kernel's, and the buffer has room for each chunk.
    unsafe {
        stream.launch_builder(&kernel.function).arg(&first).arg(&second).launch(config)
    }?;
    Ok(Some(buffer))
}
