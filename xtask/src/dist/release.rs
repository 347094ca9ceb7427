//! What Linux's archives are made from.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use super::arm;
use super::system::System;
use crate::shell;

pub struct Release {
    pub sources: PathBuf,
    pub system: System,
    pub binary: PathBuf,
    pub version: String,
    /// In seconds since 1970. Every packed file gets this date, so packing twice gives the same bytes.
    pub date: u64,
    /// The text of the licences of third-party code and fonts.
    pub licences: String,
}

impl Release {
    pub fn new(
        sources: &Path,
        system: System,
        binary: PathBuf,
        date: u64,
        licences: String,
    ) -> Result<Self> {
        let answer = shell::output(game_command(&binary, system)?.arg("--version"))?;
        let version = answer.strip_prefix("onigokko ").context("the binary is not the game")?;
        let version = version.trim().into();
        Ok(Self { sources: sources.into(), system, version, binary, date, licences })
    }

    /// What the game prints when run with `arguments`.
    pub fn printed(&self, arguments: &[&str]) -> Result<String> {
        shell::output(game_command(&self.binary, self.system)?.args(arguments))
            .with_context(|| format!("`onigokko {}` failed", arguments.join(" ")))
    }
}

/// A command that runs `binary`, which was built for `system`, on this machine.
fn game_command(binary: &Path, system: System) -> Result<Command> {
    if system == System::ArmLinux { arm::emulated(binary) } else { Ok(Command::new(binary)) }
}

/// `SOURCE_DATE_EPOCH`, or the time of the last commit.
pub fn date(sources: &Path) -> Result<u64> {
    let seconds = env::var("SOURCE_DATE_EPOCH").or_else(|_| {
        let mut git = shell::command(["git", "log", "-1", "--no-show-signature", "--format=%ct"]);
        shell::output(git.current_dir(sources))
            .context("there is no commit to take a date from: set SOURCE_DATE_EPOCH")
    })?;
    seconds.trim().parse().with_context(|| format!("SOURCE_DATE_EPOCH is `{seconds}`, not seconds"))
}
