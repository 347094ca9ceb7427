//! The packaging tools, each built once at a fixed version and kept in the cache folder.

use std::process::Command;

use anyhow::Result;

use crate::shell;
use crate::workspace::{cache_folder, cargo};

pub fn cargo_about() -> Result<Command> {
    installed("cargo-about", "--version 0.9.3 --features cli")
}

pub fn cargo_deb() -> Result<Command> {
    installed("cargo-deb", "--version 3.8.0")
}

/// A command for the tool `name`, which is built first if the cache lacks it. `options` go to
/// `cargo install`.
fn installed(name: &str, options: &str) -> Result<Command> {
    let root = cache_folder()?.join("tools");
    shell::run(cargo(&format!("install --locked {name} {options} --root")).arg(&root))?;
    Ok(Command::new(root.join("bin").join(name)))
}
