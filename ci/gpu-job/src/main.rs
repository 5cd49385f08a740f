//! Runs a bundle on this machine's GPU. `ci/gpu-job.sh` starts it.

mod checks;
mod recording;
mod schedule;
mod workshop;

use std::env;
use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result};
use clap::Parser;
use gpu_job::{PAYLOAD, Package, RESULTS_ARCHIVE};
use machine::output_of;
use records::Stamp;

use schedule::Schedule;
use workshop::Workshop;

/// Tests, sanitizes, times and profiles the bundled listings
#[derive(Parser)]
struct Flags {
    /// The listings to run [default: all]
    listings: Vec<String>,
    /// The folder for results.tar and job.log [default: the bundle's]
    #[arg(long, value_name = "FOLDER")]
    results: Option<PathBuf>,
    /// Leave out this listing's tests and sanitizers, as when tuning it. Its results
    /// then make no record
    #[arg(long, value_name = "LISTING")]
    unchecked: Vec<String>,
    /// Run only the benchmarks, for a card that the book is not written around
    #[arg(long, conflicts_with = "unchecked")]
    bench_only: bool,
}

fn main() -> ExitCode {
    report::exit_code(run(Flags::parse()))
}

fn run(flags: Flags) -> Result<()> {
    let machine = describe_machine(flags.bench_only)?;
    let bundle = env::current_exe()?.with_file_name("");
    let results = flags.results.as_ref().unwrap_or(&bundle);
    fs::create_dir_all(results)
        .with_context(|| format!("cannot create {}", results.display()))?;
    let (shop, plan) =
        Workshop::unpack(&bundle.join(PAYLOAD), &results.join("job.log"))?;
    let packages = select(&plan, &flags.listings)?;
    println!("{}, driver {}", machine.gpu, machine.driver);

    let path = results.join(RESULTS_ARCHIVE);
    let archive = tar::Builder::new(File::create(&path)?);
    let mut schedule =
        Schedule { shop: &shop, machine, unchecked: flags.unchecked, archive };
    let (alone, together): (Vec<&Package>, _) =
        packages.into_iter().partition(|package| package.runs_alone());
    if flags.bench_only {
        schedule.benchmarks(&alone)?;
        schedule.benchmarks(&together)?;
    } else {
        for package in alone {
            schedule.alone(package)?;
        }
        schedule.together(&together)?;
    }
    schedule.archive.finish()?;
    println!("The records of the listings that passed are in {}", path.display());
    shop.finish()
}

/// A stamp that lacks only the sources, if the machine has the tools for the job.
fn describe_machine(bench_only: bool) -> Result<Stamp> {
    let stamp = gpu_job::measuring::stamp()?;
    for tool in ["nvcc", "ncu", "compute-sanitizer"].into_iter().take(if bench_only {
        1
    } else {
        3
    }) {
        output_of(Command::new(tool).arg("--version")).with_context(|| {
            format!("the GPU job needs {tool} from the CUDA toolkit on PATH")
        })?;
    }
    Ok(stamp)
}

fn select<'a>(plan: &'a [Package], names: &[String]) -> Result<Vec<&'a Package>> {
    if names.is_empty() {
        return Ok(plan.iter().collect());
    }
    let find = |name: &String| {
        plan.iter().find(|package| &package.name == name).with_context(|| {
            let names: Vec<_> = plan.iter().map(|package| &*package.name).collect();
            format!(
                "the bundle has no listing {name:?}; choose from {}",
                names.join(", ")
            )
        })
    };
    names.iter().map(find).collect()
}
