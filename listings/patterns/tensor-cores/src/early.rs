//! Launching a kernel, perhaps before the one ahead of it has ended.

use std::ffi::c_void;
use std::{mem, ptr};

use anyhow::Result;
use cudarc::driver::{CudaFunction, CudaStream, DeviceRepr, LaunchConfig, sys};

/// A kernel's argument, as the driver takes it.
pub(crate) fn argument<T: DeviceRepr>(value: &T) -> *mut c_void {
    ptr::from_ref(value).cast_mut().cast()
}

/// Queues `kernel`, which may start as soon as the kernel ahead allows, if it is `early`.
///
/// # Safety
///
/// As for any launch. If it is `early`, the kernel must also call `wait_for_padding` before
/// it uses global memory.
pub(crate) unsafe fn launch(
    stream: &CudaStream,
    kernel: &CudaFunction,
    LaunchConfig { grid_dim, block_dim, shared_mem_bytes }: LaunchConfig,
    mut arguments: [*mut c_void; 5],
    early: bool,
) -> Result<()> {
    use sys::CUlaunchAttributeID::*;
    // An older driver cannot capture such a launch in a graph.
    let early = early && cuda_kit::driver_version()? >= (12, 3);
    stream.context().bind_to_thread()?;
    // SAFETY: zeros are valid in both structs, the pointers outlive the call, and the
    // driver only reads the arguments.
    unsafe {
        let mut overlap: sys::CUlaunchAttribute = mem::zeroed();
        overlap.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION;
        overlap.value.programmaticStreamSerializationAllowed = 1;
        let mut config: sys::CUlaunchConfig = mem::zeroed();
        (config.gridDimX, config.gridDimY, config.gridDimZ) = grid_dim;
        (config.blockDimX, config.blockDimY, config.blockDimZ) = block_dim;
        (config.sharedMemBytes, config.hStream) =
            (shared_mem_bytes, stream.cu_stream());
        (config.attrs, config.numAttrs) = (&mut overlap, early.into());
        let (kernel, arguments) = (kernel.cu_function(), arguments.as_mut_ptr());
        Ok(sys::cuLaunchKernelEx(&config, kernel, arguments, ptr::null_mut())
            .result()?)
    }
}
