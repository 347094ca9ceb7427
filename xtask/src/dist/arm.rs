//! Builds and runs the game for 64-bit ARM Linux, on a machine with another processor.
//!
//! ARM's libraries and qemu come from the Debian root of `cargo xtask cross`.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use super::tree;
use crate::debian_root;
use crate::shell::as_text;
use crate::target::cargo_for;
use crate::workspace::{RELEASE_BUILD, Workspace};

pub const TRIPLE: &str = "aarch64-unknown-linux-gnu";

/// ALSA and udev need symbols of the root's C library, which may be newer than the cross compiler's.
/// The flag lets the link succeed without them. The game itself does not use those symbols.
pub const LINKER_FLAG: &str = "-Clink-arg=-Wl,--allow-shlib-undefined";

/// The cargo command that builds the release. `target_folder` is the folder that it will build in.
pub fn build_command(workspace: &Workspace, target_folder: &Path) -> Result<Command> {
    let libraries = target_folder.join(TRIPLE).join("libraries");
    copy_libraries(&debian_root::ensure_cross()?, &libraries)?;
    let mut build = cargo_for(workspace, TRIPLE, RELEASE_BUILD)?;
    build
        .env("CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER", "aarch64-linux-gnu-gcc")
        .env(format!("PKG_CONFIG_LIBDIR_{TRIPLE}"), as_text(&libraries)?)
        .env(format!("PKG_CONFIG_ALLOW_CROSS_{TRIPLE}"), "1");
    Ok(build)
}

/// Copies ARM's ALSA and udev from `root` into `folder`, and describes them there for pkg-config.
///
/// Given the root's own folder, the linker would mix the root's C library with the cross compiler's.
fn copy_libraries(root: &Path, folder: &Path) -> Result<()> {
    fs::create_dir_all(folder)?;
    for (package, name) in [("alsa", "asound"), ("libudev", "udev")] {
        let file = format!("lib{name}.so");
        let original = root.join("usr/lib/aarch64-linux-gnu").join(&file);
        fs::copy(&original, folder.join(&file))
            .with_context(|| format!("cannot copy {}", original.display()))?;
        // The file for pkg-config is written only once, since a newer one would make cargo rebuild.
        let pc_file = folder.join(format!("{package}.pc"));
        if !pc_file.exists() {
            let header = format!("Name: {package}\nDescription:\nVersion: 999\n");
            tree::write(&pc_file, format!("{header}Libs: -L${{pcfiledir}} -l{name}\n"))?;
        }
    }
    Ok(())
}

/// A command that runs the ARM program `binary` under qemu, with the root's libraries. Debian's
/// qemu is linked statically, so it runs outside the root.
pub fn emulated(binary: &Path) -> Result<Command> {
    let root = debian_root::ensure_cross()?;
    let mut qemu = Command::new(root.join("usr/bin/qemu-aarch64"));
    qemu.arg("-L").arg(&root).arg(binary);
    Ok(qemu)
}
