//! A child process that keeps its output and cannot be left running.

use std::fs::File;
use std::iter;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use rustix::process::{Pid, Signal, kill_process};

use crate::log;
use crate::wait::{PATIENCE, wait_for};

/// Put before a program, makes its C and C++ code write each line at once. It would otherwise hold
/// back its standard output until a clean exit. `stdbuf` execs the program, which keeps the pid.
pub(crate) const LINE_BUFFERED: [&str; 2] = ["stdbuf", "-oL"];

/// A running program, with its standard output and error in one file. Dropping it kills it.
pub struct Process {
    name: String,
    child: Child,
    log: PathBuf,
}

impl Process {
    pub(crate) fn spawn(command: &mut Command, log: PathBuf) -> Result<Self> {
        let name = program_name(command);
        let file = File::create(&log).with_context(|| format!("cannot make {}", log.display()))?;
        let child = command
            .stdout(file.try_clone()?)
            .stderr(file)
            // Out of the reach of Ctrl-C, so that servers outlive the game that is saying goodbye.
            .process_group(0)
            .spawn()
            .with_context(|| format!("cannot start {name}"))?;
        Ok(Self { name, child, log })
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// All that it has printed so far.
    pub fn output(&self) -> Result<String> {
        log::read(&self.log)
    }

    /// Fails, with its output, if it has ended. A wait that polls this gives up early.
    pub fn ensure_running(&mut self) -> Result<()> {
        match self.child.try_wait()? {
            Some(status) => bail!("{} has ended ({status}):\n{}", self.name, log::tail(&self.log)),
            None => Ok(()),
        }
    }

    /// Waits until it has printed `text`.
    pub fn wait_for_output(&mut self, text: &str) -> Result<()> {
        wait_for(&format!("{} to print {text:?}", self.name), PATIENCE, || {
            // Asked first, so that last words are not missed.
            let running = self.ensure_running();
            if self.output()?.contains(text) { Ok(Some(())) } else { running.map(|()| None) }
        })
    }

    /// Waits for it to end by itself.
    pub fn wait(&mut self, timeout: Duration) -> Result<ExitStatus> {
        wait_for(&format!("{} to end", self.name), timeout, || Ok(self.child.try_wait()?))
    }

    /// Sends SIGTERM and waits for it to end.
    pub fn terminate(&mut self) -> Result<ExitStatus> {
        terminate(&mut self.child)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if self.child.kill().is_ok() {
            _ = self.child.wait();
        }
    }
}

/// Sends SIGTERM to a child that is still running, and waits for it to end.
pub fn terminate(child: &mut Child) -> Result<ExitStatus> {
    if child.try_wait()?.is_none() {
        kill_process(Pid::from_child(child), Signal::TERM).context("cannot send SIGTERM")?;
    }
    wait_for("an exit after SIGTERM", PATIENCE, || Ok(child.try_wait()?))
}

pub(crate) fn program_name(command: &Command) -> String {
    iter::once(command.get_program())
        .chain(command.get_args())
        .find(|word| !LINE_BUFFERED.iter().any(|prefix| prefix == word))
        .and_then(|program| Path::new(program).file_name())
        .map_or_else(String::new, |name| name.display().to_string())
}
