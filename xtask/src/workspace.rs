//! Where things are, as cargo sees it.

use std::env;
use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use cargo_metadata::MetadataCommand;
use cargo_metadata::camino::Utf8Path;

use crate::shell;

/// Builds the game and the two libraries that the rig loads into it, which `cargo test` may not build.
/// With `--all-targets` the features are those of the tests, so nothing is compiled twice.
pub const BUILD: &str = "build --workspace --all-targets --locked";

/// The game that `play` runs. It is the one that the tests run, so the two commands share a build.
pub const PLAY_BUILD: &str = "build --workspace --bin onigokko --locked";

/// The game with link-time optimisation, for packages and benchmarks.
pub const RELEASE_BUILD: &str = "build --release --locked -p onigokko";

/// The file in the target folder where `play --virtual` saves its picture when there is no display.
#[cfg(target_os = "linux")]
pub const VIRTUAL_PICTURE: &str = "virtual.png";

/// The program that [`PLAY_BUILD`] and [`BUILD`] make.
pub fn dev_game(target: &Path) -> PathBuf {
    target.join("debug").join(format!("onigokko{EXE_SUFFIX}"))
}

/// The program that [`RELEASE_BUILD`] makes.
pub fn release_game(target: &Path) -> PathBuf {
    target.join("release").join(format!("onigokko{EXE_SUFFIX}"))
}

pub struct Workspace {
    pub root: PathBuf,
    /// Cargo's target folder, wherever its settings have put it.
    pub target: PathBuf,
    /// The path of this program. It is read at the start, since a build may replace the file, and
    /// the kernel then reports it as deleted.
    #[cfg(target_os = "linux")]
    pub xtask: PathBuf,
}

impl Workspace {
    pub fn locate() -> Result<Self> {
        let metadata = MetadataCommand::new().no_deps().exec()?;
        let folder =
            |path: &Utf8Path| path.canonicalize().with_context(|| format!("cannot find {path}"));
        Ok(Self {
            root: folder(&metadata.workspace_root)?,
            target: folder(&metadata.target_directory)?,
            #[cfg(target_os = "linux")]
            xtask: env::current_exe()?,
        })
    }
}

/// Installs the missing system packages for building and running the game. Windows needs none.
pub fn ensure_game_packages() -> Result<()> {
    #[cfg(target_os = "linux")]
    crate::packages::ensure(&[crate::packages::GAME])?;
    Ok(())
}

/// A command for the cargo that started xtask. `arguments` is split at spaces.
pub fn cargo(arguments: &str) -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.args(arguments.split(' '));
    command
}

/// Runs cargo as a [`shell::step`].
pub fn cargo_step(arguments: &str) -> Result<()> {
    shell::step(&format!("cargo {arguments}"), || shell::run(&mut cargo(arguments)))
}

/// The folder for Debian roots and tools, which all clones share.
#[cfg(target_os = "linux")]
pub fn cache_folder() -> Result<PathBuf> {
    let folder = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let cache = folder("ONIGOKKO_CACHE")
        .or_else(|| Some(folder("XDG_CACHE_HOME")?.join("onigokko")))
        .or_else(|| Some(env::home_dir()?.join(".cache/onigokko")))
        .context("there is no home folder: set ONIGOKKO_CACHE")?;
    Ok(std::path::absolute(cache)?)
}
