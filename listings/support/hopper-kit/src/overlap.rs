//! Launching a kernel that may start before the one in front of it has ended.
//!
//! The device's side is `kernels/hopper/overlap.cuh`.

use std::ffi::c_void;
use std::{mem, ptr};

use anyhow::Result;
use cudarc::driver::{
    CudaContext, CudaFunction, CudaStream, DeviceRepr, LaunchConfig, sys,
};

/// Whether the card can start a kernel early, and the driver capture that in a graph.
pub fn is_possible(context: &CudaContext) -> Result<bool> {
    Ok(context.compute_capability()? >= (9, 0)
        && cuda_kit::driver_version()? >= (12, 3))
}

/// A kernel's argument, as [`launch`] takes it.
pub fn argument<T: DeviceRepr>(value: &T) -> *const c_void {
    ptr::from_ref(value).cast()
}

/// Queues `kernel`, which may start as soon as the one in front allows, if it is `early`.
///
/// # Safety
///
/// As for any launch, and cudarc tracks none of the buffers. If it is `early`, that must be
/// [possible](is_possible), and `wait_for_previous` must have returned before the kernel
/// writes global memory, or reads what the kernels in front of it write.
pub unsafe fn launch(
    stream: &CudaStream,
    kernel: &CudaFunction,
    LaunchConfig { grid_dim, block_dim, shared_mem_bytes }: LaunchConfig,
    arguments: &mut [*const c_void],
    early: bool,
) -> Result<()> {
    use sys::CUlaunchAttributeID::*;
    stream.context().bind_to_thread()?;
    // SAFETY: zeros are valid in both structs, the pointers outlive the call, and the
    // driver only reads the arguments.
    unsafe {
        let mut config: sys::CUlaunchConfig = mem::zeroed();
        (config.gridDimX, config.gridDimY, config.gridDimZ) = grid_dim;
        (config.blockDimX, config.blockDimY, config.blockDimZ) = block_dim;
        (config.sharedMemBytes, config.hStream) =
            (shared_mem_bytes, stream.cu_stream());
        // ANCHOR: early
        let mut overlap: sys::CUlaunchAttribute = mem::zeroed();
        overlap.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION;
        overlap.value.programmaticStreamSerializationAllowed = 1;
        (config.attrs, config.numAttrs) = (&mut overlap, early.into());
        let (kernel, arguments) = (kernel.cu_function(), arguments.as_mut_ptr().cast());
        sys::cuLaunchKernelEx(&config, kernel, arguments, ptr::null_mut()).result()?;
        // ANCHOR_END: early
    }
    Ok(())
}
