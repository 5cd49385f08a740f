//! `cargo xtask book` and `cargo xtask serve`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use anyhow::Result;
use course::Course;
use walkdir::WalkDir;
use xtask::cargo;

use crate::workbench;

/// Where `book.toml` puts the site.
const SITE: &str = "target/book";
/// The support crates that a listing's library brings with it.
const KITS: [&str; 8] = [
    "cuda-kit",
    "float-kit",
    "foreign-memory",
    "hopper-kit",
    "kernel-headers",
    "kernels",
    "pattern-kit",
    "sparse-files",
];

/// Builds the pages, and the workbench if it is wanted.
pub fn build(course: &Course, draft: bool, has_workbench: bool) -> Result<()> {
    let workbench = has_workbench.then(|| workbench::build(course)).transpose()?;
    eprintln!(
        "Building the program that makes the book. The first time takes a minute."
    );
    let mut preprocessor = Command::new(cargo::build_program("preprocessor")?);
    eprintln!("Making the pages and the downloads.");
    preprocessor.arg("build").args(draft.then_some("--draft"));
    if let Some(folder) = &workbench {
        preprocessor.arg("--rungs").arg(folder.join("rungs"));
    }
    cargo::succeed(&mut preprocessor)?;
    if let Some(folder) = &workbench {
        copy_folder(folder, &course.root.join(SITE).join("workbench"))?;
    }
    for name in libraries(course) {
        let folder = course.root.join(SITE).join("api").join(name.replace('-', "_"));
        fs::create_dir_all(&folder)?;
        fs::write(folder.join("index.html"), include_str!("no_api.html"))?;
    }
    Ok(())
}

fn libraries(course: &Course) -> impl Iterator<Item = &str> {
    course.listings.iter().map(|listing| &*listing.name).chain(KITS)
}

/// Builds the book and serves it. The libraries' documentation follows while it is read.
pub fn serve(course: &Course, port: u16, has_workbench: bool) -> Result<ExitCode> {
    build(course, false, has_workbench)?;
    eprintln!("Building the web server.");
    let mut server = Command::new(cargo::build_program("server")?);
    let mut server =
        server.arg(course.root.join(SITE)).arg(port.to_string()).spawn()?;
    // It fails at once if the port is taken.
    std::thread::sleep(std::time::Duration::from_millis(500));
    if server.try_wait()?.is_none()
        && let Err(error) = add_api(course)
    {
        eprintln!("The book is served without the libraries' documentation: {error:#}");
    }
    Ok(cargo::exit_code(server.wait()?))
}

/// Adds rustdoc's pages for each library, as a user's crate sees it, under `api/`.
pub fn add_api(course: &Course) -> Result<()> {
    eprintln!("Documenting the libraries.");
    let built: PathBuf = machine::profile_folder()?.with_file_name("api");
    let mut doc = cargo::command("doc");
    doc.args(["--quiet", "--no-deps", "--lib", "--no-default-features"]);
    doc.arg("--features=cuda-kit/dynamic-loading").arg("--target-dir").arg(&built);
    doc.args(libraries(course).map(|name| format!("--package={name}")));
    cargo::succeed(doc.env("RUSTDOCFLAGS", "--deny warnings --deny missing_docs"))?;
    copy_folder(&built.join("doc"), &course.root.join(SITE).join("api"))?;
    eprintln!("The libraries' documentation is in the book, under api/.");
    Ok(())
}

fn copy_folder(from: &Path, to: &Path) -> Result<()> {
    for entry in WalkDir::new(from) {
        let entry = entry?;
        let copy = to.join(entry.path().strip_prefix(from)?);
        if entry.file_type().is_dir() {
            fs::create_dir_all(copy)?;
        } else {
            fs::copy(entry.path(), copy)?;
        }
    }
    Ok(())
}
