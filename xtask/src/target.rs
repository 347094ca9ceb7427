//! Building for another system than this one.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::shell::{self, step};
use crate::workspace::{Workspace, cargo};

/// `cargo xtask check-windows`. It checks the MSVC target, which is Rust's default on Windows.
pub fn check_windows(workspace: &Workspace) -> Result<()> {
    let check = "check --locked --workspace --all-targets";
    let mut check = cargo_for(workspace, "x86_64-pc-windows-msvc", check)?;
    step("type check for Windows", || shell::run(&mut check))
}

/// A cargo command for `target`, whose standard library is fetched if it is missing.
pub fn cargo_for(workspace: &Workspace, target: &str, arguments: &str) -> Result<Command> {
    let mut command = cargo(&format!("{arguments} --target {target}"));
    let libraries =
        shell::output(Command::new("rustc").args(["--print=target-libdir", "--target", target]))?;
    let is_installed = Path::new(libraries.trim()).exists();
    let add_with_rustup = || shell::output(Command::new("rustup").args(["target", "add", target]));
    if !is_installed && add_with_rustup().is_err() {
        let name = format!("Rust for {target}, from conda-forge");
        let folder = step(&name, || from_conda_forge(workspace, target))?;
        // A standard library works only with the compiler that built it, so use conda-forge's.
        command.env("RUSTC", folder.join("bin/rustc"));
    }
    Ok(command)
}

/// Installs rustc and the standard library for `target`, unless an earlier run has. Returns their folder.
fn from_conda_forge(workspace: &Workspace, target: &str) -> Result<PathBuf> {
    let folder = workspace.target.join(format!("rust-{target}"));
    if !folder.join("lib/rustlib").join(target).exists() {
        let version = env!("CARGO_PKG_RUST_VERSION");
        let mut create = Command::new("micromamba");
        create.args(["create", "--yes", "--override-channels", "-c", "conda-forge", "-p"]);
        create.arg(&folder).arg(format!("rust={version}"));
        shell::run(create.arg(format!("rust-std-{target}={version}")))
            .with_context(|| format!("rustup cannot add {target}, and neither can micromamba"))?;
    }
    Ok(folder)
}
