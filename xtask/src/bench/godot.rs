//! Builds and starts the peer on Godot, which runs from a Debian sid root without entering it.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::workspace::Workspace;
use crate::{debian_root, shell};

const FOLDER: &str = "peer/godot";
const LIBRARIES: &str = "sid/usr/lib/x86_64-linux-gnu";

/// Exports `benchmarks/godot` as a pack beside [`program`].
pub fn build(Workspace { root, target, .. }: &Workspace) -> Result<()> {
    let sid = debian_root::ensure("sid", "debian-sid", &["godot", "godot-template-release"])?;
    let folder = target.join(FOLDER);
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    // The editor writes into a project, so it gets a copy.
    fs::create_dir_all(folder.join("project"))?;
    for file in fs::read_dir(root.join("benchmarks/godot"))? {
        let file = file?;
        fs::copy(file.path(), folder.join("project").join(file.file_name()))?;
    }
    symlink(sid, folder.join("sid"))?;
    fs::copy(folder.join(LIBRARIES).join("ld-linux-x86-64.so.2"), program(target))?;

    let mut editor = Command::new(program(target));
    load(&mut editor, target, "godot").env("HOME", &folder);
    editor.args("--headless --xr-mode off --path".split(' ')).arg(folder.join("project"));
    editor.args(["--export-pack", "pack"]).arg(program(target).with_extension("pck"));
    shell::output(&mut editor).map(drop)
}

/// The program that starts Godot, which is a copy of sid's dynamic loader. Godot sees the loader as
/// its own executable, and so looks for its pack beside this file.
pub fn program(target: &Path) -> PathBuf {
    target.join(FOLDER).join("peer-godot")
}

/// Adds the loader's and Godot's arguments, which come before the benchmark's own.
pub fn add_arguments(command: &mut Command, target: &Path, is_headless: bool) {
    let mode = if is_headless { "--headless --xr-mode off" } else { "--xr-mode on" };
    load(command, target, "godot-template-release");
    command.args(format!("--no-header --fixed-fps 90 {mode} --").split(' '));
}

/// Tells `loader` to run sid's program `name` with sid's libraries.
fn load<'a>(loader: &'a mut Command, target: &Path, name: &str) -> &'a mut Command {
    let folder = target.join(FOLDER);
    let libraries = format!("{0}:{0}/pulseaudio", folder.join(LIBRARIES).display());
    loader.args(["--library-path", &libraries]).arg(folder.join("sid/usr/bin").join(name))
}
