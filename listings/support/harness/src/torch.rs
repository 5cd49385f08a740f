//! Timing PyTorch and cuDNN, through the Python programs in `ci/peers`.

use std::env;
use std::io::{BufRead, BufReader, Lines, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result};
use machine::ABSENT;
use report::Role;
use serde_json::{Map, Value, json};

use crate::case::Case;
use crate::run::Run;

/// The label under which the fastest of several ways is scored.
const BEST: &str = "best peer";

/// A listing's peer in Python, which runs on the same card while the listing waits.
pub struct Torch(Option<Server>);

/// A number, a truth value or a name, for a function in Python.
pub trait Argument {
    /// The value that Python is given.
    fn to_json(&self) -> Value;
}

impl<T: Clone + Into<Value>> Argument for T {
    fn to_json(&self) -> Value {
        self.clone().into()
    }
}

impl Torch {
    /// Starts `ci/peers/LISTING.py`, or says that the peer is absent.
    pub fn start(run: &mut Run) -> Result<Self> {
        let Some(folder) = env::var_os(machine::PEERS) else {
            run.say(format!("{ABSENT}: `cargo xtask measure` times PyTorch too."));
            return Ok(Self(None));
        };
        let program = PathBuf::from(folder).join(format!("{}.py", run.listing()));
        let server = Server::start(program, run.device());
        if server.is_none() {
            run.say(format!("{ABSENT}: it needs a python3 with PyTorch for CUDA."));
        }
        Ok(Self(server))
    }

    /// Times each way of working that `function` gives for `arguments`. The fastest is
    /// the case's peer.
    pub fn time(
        &mut self,
        run: &mut Run,
        case: &Case,
        function: &str,
        arguments: &[(&str, &dyn Argument)],
    ) -> Result<()> {
        let Some(server) = &mut self.0 else { return Ok(()) };
        run.open()?.context().synchronize()?;
        let named = arguments.iter().map(|(name, it)| (name.to_string(), it.to_json()));
        let request = json!([function, Map::from_iter(named)]);
        let times = server.ask(&request).with_context(|| {
            format!("the peer failed on {request}; Python's message is above")
        })?;
        for (label, role, seconds) in with_roles(times) {
            run.record(case.timed(&label, role, Duration::try_from_secs_f64(seconds)?));
        }
        Ok(())
    }
}

fn with_roles(times: Vec<(String, f64)>) -> Vec<(String, Role, f64)> {
    if let [(label, seconds)] = &times[..] {
        return vec![(label.clone(), Role::Peer, *seconds)];
    }
    let best = times.iter().map(|(_, seconds)| *seconds).reduce(f64::min);
    let each = times.into_iter().map(|(label, time)| (label, Role::Reference, time));
    each.chain(best.map(|time| (BEST.to_owned(), Role::Peer, time))).collect()
}

struct Server {
    python: Child,
    requests: Option<ChildStdin>,
    answers: Lines<BufReader<ChildStdout>>,
}

impl Server {
    /// `None` if Python cannot be started, or ends before it is ready.
    fn start(program: PathBuf, device: usize) -> Option<Self> {
        let mut command = Command::new("python3");
        command.arg("-B").arg(program).arg(device.to_string());
        let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut python = piped.spawn().ok()?;
        let answers = BufReader::new(python.stdout.take()?).lines();
        let mut server = Self { requests: python.stdin.take(), python, answers };
        let is_ready = server.answers.any(|line| line.is_ok_and(|it| it == "ready"));
        is_ready.then_some(server)
    }

    fn ask(&mut self, request: &Value) -> Result<Vec<(String, f64)>> {
        writeln!(self.requests.as_mut().context("it has no input")?, "{request}")?;
        Ok(serde_json::from_str(&self.answers.next().context("it ended")??)?)
    }
}

impl Drop for Server {
    /// The end of its input stops Python. The next benchmark needs its memory back.
    fn drop(&mut self) {
        self.requests = None;
        _ = self.python.wait();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_peer_that_cannot_start_is_absent() {
        assert!(Server::start("no-such-peer.py".into(), 0).is_none());
    }

    #[test]
    fn only_the_fastest_way_is_scored() {
        let peers = |times: &[(&str, f64)]| {
            let times = times.iter().map(|&(label, time)| (label.to_owned(), time));
            let rows = with_roles(times.collect()).into_iter();
            Vec::from_iter(
                rows.filter(|row| row.1 == Role::Peer).map(|it| (it.0, it.2)),
            )
        };
        assert_eq!(peers(&[("a", 3.0), ("b", 1.0), ("c", 2.0)]), [(BEST.into(), 1.0)]);
        assert_eq!(peers(&[("a", 3.0)]), [("a".into(), 3.0)]);
        assert_eq!(peers(&[]), []);
    }
}
