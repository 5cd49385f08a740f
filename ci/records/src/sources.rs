//! Which crates and files a listing is made of, and a hash of their code.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::Result;
use course::{Course, Listing, normalise};
use regex::Regex;
use sha2::{Digest, Sha256};

/// The folder of the peers' sources.
pub const PEERS: &str = "ci/peers";
/// How the names begin of the modules in it that peers in Python share.
pub const SHARED_MODULE: &str = "torch_";

static KERNEL_MODULE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\bkernels::(\w+)").unwrap());
/// A `mod` line, and the attribute that keeps it to the demonstration if it has one.
static MODULE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?m)^(#\[cfg\(feature = "demo"\)\]\s+)?(?:pub\S* )?mod (\w+);"#)
        .unwrap()
});
static EMBEDDED: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"include_(?:str|bytes)!\("([^"]+)""#).unwrap());
static HEADER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(?m)^\s*#include "([^"]+)""#).unwrap());
static IMPORT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(&format!(r"(?m)^(?:from|import) ({SHARED_MODULE}\w+)")).unwrap()
});

/// The folders of the listing and of the course's crates that it or its tests use, at any
/// remove.
pub fn crates(course: &Course, listing: &Listing) -> Result<BTreeSet<PathBuf>> {
    used_crates(course, listing, &["dev-dependencies"])
}

/// The crates behind the listing's program, and behind its own `extra` tables. Another
/// crate's optional dependencies are for that crate's demonstration, and do not count.
fn used_crates(
    course: &Course,
    listing: &Listing,
    extra: &[&str],
) -> Result<BTreeSet<PathBuf>> {
    let workspace: toml::Value = toml::from_str(&course.read("Cargo.toml")?)?;
    let shared = workspace.get("workspace").and_then(|table| table.get("dependencies"));
    reachable([listing.folder.clone()], |folder| {
        let (manifest, is_own) = (manifest(course, folder)?, folder == listing.folder);
        let keys = ["dependencies", "build-dependencies"].iter();
        let tables = keys.chain(if is_own { extra } else { &[] });
        let dependencies =
            tables.filter_map(|key| manifest.get(key)?.as_table()).flatten();
        Ok(dependencies
            .filter(|(_, dependency)| is_own || dependency.get("optional").is_none())
            .filter_map(|(name, dependency)| match dependency.get("path") {
                Some(path) => Some(normalise(&folder.join(path.as_str()?))),
                None => Some(shared?.get(name)?.get("path")?.as_str()?.into()),
            })
            .collect())
    })
}

fn manifest(course: &Course, folder: &Path) -> Result<toml::Value> {
    Ok(toml::from_str(&course.read(folder.join("Cargo.toml"))?)?)
}

/// Whether `folder` is another listing, whose `demo` feature `listing` leaves off.
pub fn is_library_only(
    course: &Course,
    listing: &Listing,
    folder: &Path,
) -> Result<bool> {
    let feature = format!("{}/demo", folder.file_name().unwrap_or_default().display());
    let manifest = manifest(course, &listing.folder)?;
    let asked = manifest.get("features").and_then(|all| all.get("demo")?.as_array());
    let is_asked = asked.is_some_and(|asked| asked.contains(&feature.into()));
    Ok(course.is_listing(folder) && !is_asked)
}

/// The files of the library in `folder`, with or without those under its `demo` feature.
pub fn library_files(
    course: &Course,
    folder: &Path,
    has_demo: bool,
) -> Result<BTreeSet<PathBuf>> {
    let root = folder.join("src/lib.rs");
    reachable([root.clone()], |file| {
        let is_root = file == root || file.ends_with("mod.rs");
        let beside =
            if is_root { file.with_file_name("") } else { file.with_extension("") };
        let text = if file.extension().is_some_and(|e| e == "rs") {
            course.read(file)?
        } else {
            String::new()
        };
        let modules = MODULE
            .captures_iter(&text)
            .filter(|found| has_demo || found.get(1).is_none())
            .flat_map(|m| [format!("{}.rs", &m[2]), format!("{}/mod.rs", &m[2])]);
        let embedded =
            EMBEDDED.captures_iter(&text).map(|found| file.with_file_name(&found[1]));
        let files = modules.map(|name| beside.join(name)).chain(embedded);
        Ok(files
            .map(|file| normalise(&file))
            .filter(|file| course.contains(file))
            .collect())
    })
}

/// The Rust files that decide what a listing's program measures. A support crate can name
/// those of its own in `[package.metadata.record]`, and leave out its messages and checks.
fn rust_files(course: &Course, listing: &Listing) -> Result<Vec<PathBuf>> {
    let mut found = course.files_in(&listing.folder.join("src"))?;
    for folder in used_crates(course, listing, &[])? {
        let manifest = manifest(course, &folder)?;
        let named = ["package", "metadata", "record", "sources"]
            .iter()
            .try_fold(&manifest, |table, key| table.get(key));
        if let Some(files) = named.and_then(toml::Value::as_array) {
            found.extend(
                files.iter().filter_map(|file| Some(folder.join(file.as_str()?))),
            );
        } else if folder.starts_with("listings") && folder != listing.folder {
            found.extend(library_files(course, &folder, !course.is_listing(&folder))?);
        }
    }
    Ok(found)
}

/// The kernels that the listing's program runs, with their headers.
pub fn kernel_files(course: &Course, listing: &Listing) -> Result<BTreeSet<PathBuf>> {
    kernels_named_in(course, listing, &rust_files(course, listing)?)
}

/// The listing's own kernels, the folders of them that `rust` names, and their headers.
pub fn kernels_named_in(
    course: &Course,
    listing: &Listing,
    rust: &[PathBuf],
) -> Result<BTreeSet<PathBuf>> {
    let kernels = Path::new("kernels");
    let mut files = course.files_in(&kernels.join(&listing.name))?;
    for file in rust {
        let text = course.read(file)?;
        for module in
            code_lines(&text).flat_map(|line| KERNEL_MODULE.captures_iter(line))
        {
            files.extend(course.files_in(&kernels.join(module[1].replace('_', "-")))?);
        }
    }
    with_headers(course, files, kernels)
}

/// The listing's peer, if it has one in Python.
pub fn python_peer(course: &Course, listing: &Listing) -> Option<PathBuf> {
    let peer = Path::new(PEERS).join(format!("{}.py", listing.name));
    course.root.join(&peer).is_file().then_some(peer)
}

/// The listing's peer with what it includes or imports, or nothing if it has none.
pub fn peer_files(course: &Course, listing: &Listing) -> Result<BTreeSet<PathBuf>> {
    let peers = Path::new(PEERS);
    if let Some(python) = python_peer(course, listing) {
        return reachable([python], |file| {
            let text = course.read(file)?;
            let modules = IMPORT.captures_iter(&text);
            Ok(modules.map(|found| peers.join(format!("{}.py", &found[1]))).collect())
        });
    }
    let peer = peers.join(format!("{}.cu", listing.name));
    with_headers(course, course.root.join(&peer).is_file().then_some(peer), peers)
}

/// A hash of the code that a record depends on. Comment lines and white space are left
/// out, so that better wording does not call for a GPU.
pub fn hash(course: &Course, listing: &Listing) -> Result<String> {
    let files = rust_files(course, listing)?
        .into_iter()
        .chain(kernel_files(course, listing)?)
        .chain(peer_files(course, listing)?);
    let mut hasher = Sha256::new();
    for file in files {
        let text = course.read(file)?;
        code_lines(&text)
            .flat_map(str::split_whitespace)
            .for_each(|word| hasher.update(word));
    }
    Ok(hasher.finalize()[..8].iter().map(|byte| format!("{byte:02x}")).collect())
}

fn code_lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter(|line| !line.trim_start().starts_with("//"))
}

fn with_headers(
    course: &Course,
    files: impl IntoIterator<Item = PathBuf>,
    base: &Path,
) -> Result<BTreeSet<PathBuf>> {
    reachable(files, |file| {
        let text = course.read(file)?;
        Ok(HEADER.captures_iter(&text).map(|header| base.join(&header[1])).collect())
    })
}

fn reachable(
    start: impl IntoIterator<Item = PathBuf>,
    next: impl Fn(&Path) -> Result<Vec<PathBuf>>,
) -> Result<BTreeSet<PathBuf>> {
    let mut seen = BTreeSet::new();
    let mut pending: Vec<_> = start.into_iter().collect();
    while let Some(path) = pending.pop() {
        if seen.insert(path.clone()) {
            pending.extend(next(&path)?);
        }
    }
    Ok(seen)
}
