//! The parts of the GPU job that `cargo xtask` shares: the layout of a bundle and of its
//! results, timing, and Nsight Compute.

pub mod measuring;
pub mod ncu;

use std::path::PathBuf;

use records::Settings;
use serde::{Deserialize, Serialize};

/// The archive in a bundle that holds the programs, the peers and [`PLAN`].
pub const PAYLOAD: &str = "payload.tar.zst";
/// The list of [`Package`]s inside the payload.
pub const PLAN: &str = "plan.json";
/// The payload is compressed with a window of 2^this bytes, since its programs share
/// most of their code.
pub const WINDOW_LOG: u32 = 29;
/// What the job leaves: a folder for each listing that passed, with its record files
/// and pictures.
pub const RESULTS_ARCHIVE: &str = "results.tar";
/// The folder in the results for listings that failed or skipped a step. They are there to be
/// read, and never become records.
pub const FAILED: &str = "failed";

/// What to run for one package. Paths are inside the payload.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Package {
    /// The package's name.
    pub name: String,
    /// Its `gpu` test target.
    pub test: Option<PathBuf>,
    /// Its doc-tests.
    pub doc_tests: Vec<PathBuf>,
    /// Its whole programs.
    pub examples: Vec<PathBuf>,
    /// The rest, if the package is a listing.
    pub listing: Option<Demonstration>,
}

impl Package {
    /// Whether nothing else may use the card while this does.
    pub fn runs_alone(&self) -> bool {
        self.listing.as_ref().is_some_and(|listing| listing.settings.alone)
    }
}

/// A listing's program, and what to record about it.
#[derive(Debug, Serialize, Deserialize)]
pub struct Demonstration {
    /// The program.
    pub program: PathBuf,
    /// The source of its peer, if nvcc has to build it.
    pub peer: Option<PathBuf>,
    /// What its manifest asks for.
    pub settings: Settings,
    /// The hash of the code that the program was built from.
    pub sources: String,
}

/// A command line as a reader would type it.
pub fn typed(start: &str, flags: &[String]) -> String {
    // Quoting `2^26` would be correct too, but noisy.
    let is_plain =
        |flag: &str| flag.chars().all(|c| c.is_alphanumeric() || "^-_.=/".contains(c));
    flags.iter().fold(start.to_owned(), |line, flag| match shlex::try_quote(flag) {
        Ok(quoted) if !is_plain(flag) => format!("{line} {quoted}"),
        _ => format!("{line} {flag}"),
    })
}
