//! `cargo xtask measure`: a reader's own card on the scoreboard.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Result, ensure};
use gpu_job::measuring;
use machine::output_of;
use records::{Course, Listing, Record, Stamp, cards, scoreboard, sources};
use xtask::{Machine, cargo};

/// Runs the benchmarks of the listings called `names`, or of those on the scoreboard.
pub fn run(course: &Course, names: &[String]) -> Result<()> {
    let mut listings = course.select(names)?;
    if names.is_empty() {
        let scores = scoreboard::scores(course)?;
        listings
            .retain(|listing| scores.iter().any(|score| score.listing == listing.name));
    }
    for listing in &listings {
        ensure!(
            listing.settings.bench,
            "{} has no benchmark; leave it out",
            listing.name
        );
    }
    ensure!(
        machine::has_gpu(),
        "there is no NVIDIA GPU here, and the simulator gives no speeds; `cargo xtask doctor` says more"
    );
    let (stamp, machine) = (measuring::stamp()?, Machine::best()?);
    cargo::build(&Vec::from_iter(listings.iter().map(|listing| &*listing.name)))?;
    let mut failed = Vec::new();
    for listing in listings {
        eprintln!("Timing {} on the {}.", listing.name, stamp.gpu);
        if let Err(error) = measure(course, listing, &machine, &stamp) {
            eprintln!("{error:#}");
            failed.push(&*listing.name);
        }
    }
    println!(
        "`cargo xtask scoreboard` shows the results, and so does the book when it is next built."
    );
    ensure!(failed.is_empty(), "these failed, as shown above: {}", failed.join(", "));
    Ok(())
}

fn measure(
    course: &Course,
    listing: &Listing,
    machine: &Machine,
    stamp: &Stamp,
) -> Result<()> {
    let peers = machine::profile_folder()?.join("peers");
    let mut bench = machine.command(cargo::program(&listing.name)?)?;
    let in_python = sources::python_peer(course, listing).is_some();
    if in_python {
        bench.env(machine::PEERS, course.root.join(sources::PEERS));
    } else if build_peer(course, listing, &peers)? {
        bench.env(machine::PEERS, &peers);
    }
    let stamp = Stamp { sources: sources::hash(course, listing)?, ..stamp.clone() };
    let mut record = Record { format: Record::FORMAT, stamp, ..Record::default() };
    let printed = output_of(bench.args(measuring::BENCH))?;
    if in_python && printed.contains(machine::ABSENT) {
        eprintln!("PyTorch is left out: it needs a python3 with PyTorch for CUDA.");
    }
    measuring::add_bench(&mut record, &printed)?;
    cards::save(course, listing, &record)
}

/// Whether the listing has a peer, and this machine could build it.
fn build_peer(course: &Course, listing: &Listing, peers: &Path) -> Result<bool> {
    let source = course.root.join(sources::PEERS).join(format!("{}.cu", listing.name));
    if !source.is_file() {
        return Ok(false);
    }
    fs::create_dir_all(peers)?;
    let mut nvcc = Command::new("nvcc");
    measuring::build_peer(
        &mut nvcc,
        &source,
        &peers.join(format!("{}.so", listing.name)),
    );
    let is_built =
        nvcc.stdin(Stdio::null()).status().is_ok_and(|status| status.success());
    if !is_built {
        eprintln!(
            "NVIDIA's library is left out: it needs nvcc, from the CUDA toolkit, on PATH."
        );
    }
    Ok(is_built)
}
