//! What this machine has, and the environment that supplies what it lacks.

use std::env::{self, consts};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{fs, io};

use anyhow::{Context, Result, ensure};
use cudarc::driver::{CudaContext, DriverError, sys};

/// When set, a test that cannot run fails instead of being ignored.
pub const NO_SKIPS: &str = "CUDA_FROM_RUST_NO_SKIPS";
/// The prefix on the names of tests that need most of a large card.
pub const LARGE: &str = "large::";
/// The version of NVRTC to fetch and use, in place of whichever is at hand.
pub const NVRTC: &str = "CUDA_FROM_RUST_NVRTC";
/// The folder of peers: those that nvcc has built, and those in Python.
pub const PEERS: &str = "CUDA_PEERS";
/// What a benchmark says when it cannot start its peer in Python.
pub const ABSENT: &str = "The peer is absent";
/// When set, each check launches the empty kernel [`MARKER`], so that a profile can be
/// split by check.
pub const MARK_CHECKS: &str = "CUDA_FROM_RUST_MARK_CHECKS";
/// The name of the kernel that [`MARK_CHECKS`] launches.
pub const MARKER: &str = "harness_marker";
/// A driver setting that gives a process one hardware queue in place of eight. It then
/// starts in a third of the time, but its streams cannot overlap.
pub const ONE_QUEUE: (&str, &str) = ("CUDA_DEVICE_MAX_CONNECTIONS", "1");
/// Set in an environment that [`environment`] made, so that it is made only once.
const PREPARED: &str = "CUDA_FROM_RUST_PREPARED";
/// The variable that the system searches for shared libraries.
pub const LIBRARY_PATH: &str = if cfg!(windows) { "PATH" } else { "LD_LIBRARY_PATH" };

/// Whether there is a GPU. One whose driver is broken counts, so that its error is
/// seen and not hidden by the simulator.
pub fn has_gpu() -> bool {
    const NO_DEVICE: DriverError = DriverError(sys::CUresult::CUDA_ERROR_NO_DEVICE);
    cuda_kit::driver_version().is_ok()
        && !matches!(CudaContext::device_count(), Ok(0) | Err(NO_DEVICE))
}

/// How many GPUs a working driver offers.
pub fn gpu_count() -> usize {
    if has_gpu() { CudaContext::device_count().unwrap_or(0) as usize } else { 0 }
}

/// What `command` prints. It must succeed.
pub fn output_of(command: &mut Command) -> Result<String> {
    let output =
        command.output().with_context(|| format!("cannot start {command:?}"))?;
    let printed = String::from_utf8_lossy(&output.stdout).into_owned();
    let errors = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{command:?} failed:\n{printed}{errors}");
    Ok(printed)
}

/// The folder that cargo built this program into, such as `target/debug`.
pub fn profile_folder() -> Result<PathBuf> {
    let mut folder = env::current_exe()?;
    folder.pop();
    if folder.ends_with("deps") {
        folder.pop();
    }
    Ok(folder)
}

/// Where `cargo xtask` puts the NVRTC and headers that it fetches.
pub fn fetched_toolkit() -> Result<PathBuf> {
    let name =
        chosen_nvrtc().map_or("cuda".to_owned(), |version| format!("cuda-{version}"));
    Ok(profile_folder()?.with_file_name(name))
}

/// The value of [`NVRTC`].
pub fn chosen_nvrtc() -> Option<String> {
    env::var(NVRTC).ok().filter(|version| !version.is_empty())
}

/// Whether that folder holds a library. A cache can leave the folder and nothing in it.
pub fn has_fetched_toolkit() -> Result<bool> {
    let files = fs::read_dir(fetched_toolkit()?.join("lib"));
    Ok(files.is_ok_and(|mut files| files.next().is_some()))
}

/// The simulator's library, as cargo builds it.
pub fn simulator_library() -> Result<PathBuf> {
    let name = libloading::library_filename("cuda_simulator");
    Ok(profile_folder()?.join("deps").join(name))
}

/// The variables under which a program finds the fetched NVRTC, if there is one, and
/// with `simulate` finds the simulator in place of the driver.
pub fn environment(simulate: bool) -> Result<Vec<(&'static str, OsString)>> {
    let mut variables = vec![(PREPARED, "1".into())];
    let mut libraries = Vec::new();
    if simulate {
        libraries.push(simulator_as_driver()?);
    }
    if has_fetched_toolkit()? {
        let toolkit = fetched_toolkit()?;
        libraries.push(toolkit.join("lib"));
        variables.push(("CUDA_PATH", toolkit.into()));
    }
    libraries.extend(env::var_os(LIBRARY_PATH).iter().flat_map(env::split_paths));
    variables.push((LIBRARY_PATH, env::join_paths(libraries)?));
    Ok(variables)
}

/// A folder in which the simulator goes by the driver's names.
fn simulator_as_driver() -> Result<PathBuf> {
    let folder = profile_folder()?.join("simulator");
    fs::create_dir_all(&folder)?;
    let names: &[&str] = match consts::OS {
        "windows" => &["cuda.dll", "nvcuda.dll"],
        "macos" => &["libcuda.dylib"],
        _ => &["libcuda.so", "libcuda.so.1"],
    };
    for name in names {
        match link(&simulator_library()?, &folder.join(name)) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            result => {
                result.context("cannot put the simulator in the driver's place")?
            }
        }
    }
    Ok(folder)
}

#[cfg(unix)]
fn link(library: &Path, name: &Path) -> io::Result<()> {
    // Relative, so that the link survives a move of the checkout.
    let file = library.file_name().unwrap_or_default();
    std::os::unix::fs::symlink(Path::new("../deps").join(file), name)
}

#[cfg(not(unix))]
fn link(library: &Path, name: &Path) -> io::Result<()> {
    fs::copy(library, name).map(drop)
}

/// Under plain `cargo test`, starts this test program again with the fetched NVRTC and,
/// if there is no GPU, the simulator. A library path cannot be changed from inside a
/// process. Returns `None` if there is nothing to add.
pub fn relaunch_with_tools() -> Result<Option<ExitCode>> {
    if env::var_os(PREPARED).is_some() {
        return Ok(None);
    }
    let simulate = simulator_library()?.is_file() && !has_gpu();
    if !simulate && !has_fetched_toolkit()? {
        return Ok(None);
    }
    let status = Command::new(env::current_exe()?)
        .args(env::args_os().skip(1))
        .envs(environment(simulate)?)
        .status()?;
    Ok(Some(if status.success() { ExitCode::SUCCESS } else { ExitCode::FAILURE }))
}
