//! Where things are, as cargo sees it.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};
use serde_json::Value;

use crate::shell;

/// The rig runs the game and loads two libraries into it, and `cargo test` promises to build none of
/// them. With `--all-targets` the features are those of the tests, so nothing is compiled twice.
pub const BUILD: &str = "build --workspace --all-targets --locked";

pub const RELEASE_BUILD: &str = "build --release --locked -p onigokko";

pub struct Workspace {
    pub root: PathBuf,
    /// Cargo's target folder, wherever its settings have put it.
    pub target: PathBuf,
    /// This program. Noted at the start, since a build may replace the file and the kernel then
    /// reports it as deleted.
    #[cfg(target_os = "linux")]
    pub xtask: PathBuf,
}

impl Workspace {
    pub fn locate() -> Result<Self> {
        let json = shell::output(&mut cargo("metadata --no-deps --format-version 1"))?;
        let metadata: Value = serde_json::from_str(&json)?;
        let folder = |key: &str| -> Result<PathBuf> {
            let path = metadata[key].as_str().with_context(|| format!("cargo gave no {key}"))?;
            fs::canonicalize(path).with_context(|| format!("cannot find {path}"))
        };
        Ok(Self {
            root: folder("workspace_root")?,
            target: folder("target_directory")?,
            #[cfg(target_os = "linux")]
            xtask: env::current_exe()?,
        })
    }
}

/// Installs what is missing to build the game and to run it. Windows has it all.
pub fn ensure_game_packages() -> Result<()> {
    #[cfg(target_os = "linux")]
    crate::packages::ensure(&[crate::packages::GAME])?;
    Ok(())
}

/// The cargo that started us, with the words of `arguments`.
pub fn cargo(arguments: &str) -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.args(arguments.split(' '));
    command
}

pub fn cargo_step(arguments: &str) -> Result<()> {
    shell::step(&format!("cargo {arguments}"), || shell::run(&mut cargo(arguments)))
}
