//! `cargo xtask check-windows`.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::shell::{self, step};
use crate::workspace::{Workspace, cargo};

const TARGET: &str = "x86_64-pc-windows-msvc";

pub fn check(workspace: &Workspace) -> Result<()> {
    let mut check = cargo(&format!("check --locked -p onigokko --target {TARGET}"));
    let libraries = shell::output(Command::new("rustc").args([
        "--print",
        "target-libdir",
        "--target",
        TARGET,
    ]))?;
    if !Path::new(libraries.trim()).exists()
        && shell::output(Command::new("rustup").args(["target", "add", TARGET])).is_err()
    {
        let folder = step("Rust for Windows, from conda-forge", || from_conda_forge(workspace))?;
        // A standard library works only with the very compiler that built it.
        check
            .env("RUSTC", folder.join("bin/rustc"))
            .env("CARGO_TARGET_DIR", folder.with_file_name("target"));
    }
    step("type check for Windows", || shell::run(&mut check))
}

fn from_conda_forge(workspace: &Workspace) -> Result<PathBuf> {
    let (folder, version) = (workspace.target.join("windows/rust"), env!("CARGO_PKG_RUST_VERSION"));
    if !folder.join("lib/rustlib").join(TARGET).exists() {
        let mut create = Command::new("micromamba");
        create
            .args(["create", "--yes", "--override-channels", "-c", "conda-forge", "-p"])
            .arg(&folder);
        shell::run(
            create.args([format!("rust={version}"), format!("rust-std-{TARGET}={version}")]),
        )
        .with_context(|| format!("rustup cannot add {TARGET}, and neither can micromamba"))?;
    }
    Ok(folder)
}
