//! What Linux's archives are made from.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::shell;

pub struct Release {
    pub sources: PathBuf,
    pub binary: PathBuf,
    pub version: String,
    /// In seconds since 1970. Every packed file gets this date, so packing twice gives the same bytes.
    pub date: u64,
    /// The text of the licences of third-party code and fonts.
    pub licences: String,
}

impl Release {
    pub fn new(sources: &Path, binary: PathBuf, date: u64, licences: String) -> Result<Self> {
        let answer = shell::output(Command::new(&binary).arg("--version"))?;
        let version = answer.strip_prefix("onigokko ").context("the binary is not the game")?;
        Ok(Self { sources: sources.into(), version: version.trim().into(), binary, date, licences })
    }

    /// What the game prints when run with `arguments`.
    pub fn printed(&self, arguments: &[&str]) -> Result<String> {
        shell::output(Command::new(&self.binary).args(arguments))
            .with_context(|| format!("`onigokko {}` failed", arguments.join(" ")))
    }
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
