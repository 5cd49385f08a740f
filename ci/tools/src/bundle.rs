//! `cargo xtask bundle`: the GPU job, packed for a machine with no Rust and no network.

use std::collections::BTreeMap;
use std::env;
use std::fs::{self, File};
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use bytesize::ByteSize;
use cargo_metadata::{Artifact, Message};
use gpu_job::{Demonstration, PAYLOAD, PLAN, Package, WINDOW_LOG};
use machine::{profile_folder, simulator_library};
use records::{Course, Listing, sources};
use xtask::cargo;
use zstd::zstd_safe::CParameter::{HashLog, LdmMinMatch, SearchLog};

const COMPRESSION_LEVEL: i32 = 9;

/// Packs the listings called `names`, or everything, and returns the bundle's folder.
pub fn make(course: &Course, names: &[String]) -> Result<PathBuf> {
    ensure!(
        cfg!(target_os = "linux"),
        "the GPU job runs on Linux; on Windows, use WSL"
    );
    let packages = packages(course, names)?;
    let staging = tempfile::tempdir_in(profile_folder()?)?;
    let mut payload = Payload { folder: staging.path(), packages };
    payload.add_programs(course)?;
    payload.add_doc_tests()?;
    let plan = Vec::from_iter(payload.packages.values());
    fs::write(payload.folder.join(PLAN), serde_json::to_vec(&plan)?)?;

    let bundle = profile_folder()?.with_file_name("bundle");
    fs::create_dir_all(&bundle)?;
    eprintln!("Compressing {} packages", plan.len());
    compress(staging.path(), &bundle.join(PAYLOAD))?;
    copy_stripped(&profile_folder()?.join("gpu-job"), &bundle.join("gpu-job"))?;
    fs::copy(course.root.join("ci/gpu-job.sh"), bundle.join("gpu-job.sh"))?;

    let sizes =
        [PAYLOAD, "gpu-job"].map(|file| Ok(fs::metadata(bundle.join(file))?.len()));
    let size = ByteSize(sizes.into_iter().sum::<Result<_>>()?);
    println!("The bundle ({size}) is in {}. Its gpu-job.sh runs it.", bundle.display());
    Ok(bundle)
}

/// The packages that have something to run on a GPU: the listings, and any other with a
/// test target called `gpu` or an example, less the listings that are `unrecorded`.
fn packages(course: &Course, names: &[String]) -> Result<BTreeMap<String, Package>> {
    let unrecorded =
        BTreeMap::from_iter(course.listings.iter().filter_map(|listing| {
            Some((&listing.name, listing.settings.unrecorded.as_ref()?))
        }));
    if let Some((name, why)) =
        names.iter().find_map(|name| unrecorded.get_key_value(name))
    {
        bail!("{name} is left out of the GPU job: {why}");
    }
    let workspace = cargo_metadata::MetadataCommand::new().no_deps().exec()?;
    let members = workspace.packages.into_iter().filter(|member| {
        member.targets.iter().any(|target| target.name == "gpu" || target.is_example())
    });
    let mut found: Vec<_> = members.map(|member| member.name.to_string()).collect();
    for name in names.iter().filter(|name| !found.contains(name)) {
        course.listing(name)?;
    }
    found.retain(|name| !unrecorded.contains_key(name));
    found.retain(|name| names.is_empty() || names.contains(name));
    let empty = |name: String| (name.clone(), Package { name, ..Package::default() });
    Ok(found.into_iter().map(empty).collect())
}

/// The payload before it is compressed. Its `bin` is laid out as `target/debug` is, so
/// that tests find their listing's program and the simulator.
struct Payload<'a> {
    folder: &'a Path,
    packages: BTreeMap<String, Package>,
}

impl Payload<'_> {
    /// A cargo command for the bundled packages. Naming the same ones every time keeps
    /// their dependencies' features the same, so nothing is compiled twice.
    fn cargo(&self, subcommand: &str) -> Command {
        let mut command = cargo::command(subcommand);
        let names = self.packages.keys().map(String::as_str);
        for name in names.chain(["gpu-job", "simulator-driver"]) {
            command.args(["--package", name]);
        }
        command
    }

    fn add_programs(&mut self, course: &Course) -> Result<()> {
        let mut build = self.cargo("build");
        build.args(["--lib", "--bins", "--examples", "--test=gpu"]);
        build.arg("--message-format=json-render-diagnostics");
        let mut build = build.stdout(Stdio::piped()).spawn()?;
        let messages = BufReader::new(build.stdout.take().context("no output")?);
        for message in Message::parse_stream(messages) {
            if let Message::CompilerArtifact(artifact) = message? {
                self.add_artifact(course, &artifact)?;
            }
        }
        ensure!(
            build.wait()?.success(),
            "the listings did not compile, as shown above"
        );
        add_program(self.folder, &simulator_library()?, "bin/deps").map(drop)
    }

    fn add_artifact(&mut self, course: &Course, artifact: &Artifact) -> Result<()> {
        let Some(program) = &artifact.executable else { return Ok(()) };
        let manifest: toml::Value =
            toml::from_str(&course.read(&artifact.manifest_path)?)?;
        let name = manifest["package"]["name"].as_str().unwrap_or_default();
        let Some(package) = self.packages.get_mut(name) else { return Ok(()) };
        let add = |place| add_program(self.folder, program.as_std_path(), place);
        if artifact.target.is_example() {
            package.examples.push(add("bin/examples")?);
        } else if artifact.target.is_test() {
            package.test = Some(add("bin/deps")?);
        } else {
            let program = add("bin")?;
            if let Ok(listing) = course.listing(name) {
                package.listing = Some(Demonstration {
                    program,
                    peer: add_peer(self.folder, course, listing)?,
                    settings: listing.settings.clone(),
                    sources: sources::hash(course, listing)?,
                });
            }
        }
        Ok(())
    }

    fn add_doc_tests(&mut self) -> Result<()> {
        let folder = self.folder.join("doc-tests");
        let (tool, argument) = ("--test-runtool", "--test-runtool-arg");
        let (this, place) = (env::current_exe()?, folder.display().to_string());
        let flags = [
            tool,
            &this.display().to_string(),
            argument,
            "keep-doc-test",
            argument,
            &place,
        ];
        let mut collect = self.cargo("test");
        collect.arg("--doc").env("CARGO_ENCODED_RUSTDOCFLAGS", flags.join("\x1f"));
        // rustdoc says "ok" of each example that it handed over, though none has run.
        let output = collect.stderr(Stdio::inherit()).output()?;
        let printed = String::from_utf8_lossy(&output.stdout);
        ensure!(output.status.success(), "a doc-test did not compile:\n{printed}");
        for (name, package) in &mut self.packages {
            for program in fs::read_dir(folder.join(name)).into_iter().flatten() {
                package
                    .doc_tests
                    .push(program?.path().strip_prefix(self.folder)?.to_owned());
            }
        }
        Ok(())
    }
}

/// Keeps a doc-test that rustdoc has just compiled, under its package's name.
pub fn keep_doc_test(folder: &Path, program: &Path) -> Result<()> {
    let folder = folder.join(env::var("CARGO_PKG_NAME")?);
    fs::create_dir_all(&folder)?;
    copy_stripped(program, &folder.join(std::process::id().to_string()))
}

fn add_program(payload: &Path, program: &Path, place: &str) -> Result<PathBuf> {
    let inside = Path::new(place).join(program.file_name().unwrap_or_default());
    fs::create_dir_all(payload.join(place))?;
    copy_stripped(program, &payload.join(&inside))?;
    Ok(inside)
}

fn add_peer(
    payload: &Path,
    course: &Course,
    listing: &Listing,
) -> Result<Option<PathBuf>> {
    let files = sources::peer_files(course, listing)?;
    fs::create_dir_all(payload.join("peers"))?;
    for file in &files {
        fs::copy(course.root.join(file), payload.join(file.strip_prefix("ci")?))?;
    }
    let to_build = Path::new("peers").join(format!("{}.cu", listing.name));
    Ok(payload.join(&to_build).is_file().then_some(to_build))
}

fn copy_stripped(program: &Path, copy: &Path) -> Result<()> {
    cargo::succeed(Command::new("strip").arg(program).arg("-o").arg(copy))
}

fn compress(folder: &Path, file: &Path) -> Result<()> {
    let mut encoder = zstd::Encoder::new(File::create(file)?, COMPRESSION_LEVEL)?;
    encoder.long_distance_matching(true)?;
    encoder.window_log(WINDOW_LOG)?;
    // The programs share their code, but at other addresses, so most matches are short
    // and far back.
    for parameter in [HashLog(25), SearchLog(5), LdmMinMatch(512)] {
        encoder.set_parameter(parameter)?;
    }
    let mut archive = tar::Builder::new(encoder);
    archive.append_dir_all(".", folder)?;
    archive.into_inner()?.finish()?;
    Ok(())
}
