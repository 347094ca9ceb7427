//! Builds a binary that contains no paths of the machine that built it.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use cargo_metadata::MetadataCommand;

use super::system::System;
use super::{arm, tree};
use crate::shell::{self, as_text};
use crate::target::cargo_for;
use crate::workspace::{RELEASE_BUILD, Workspace, cargo, release_game};

pub struct Build {
    /// A separate target folder. This build has flags of its own, so in a shared folder it and other
    /// builds would keep replacing each other's files.
    pub folder: PathBuf,
    /// The folder of the crate openxr-sys, which includes the source of the OpenXR loader.
    pub openxr_sys: PathBuf,
    /// Each local folder that panic messages would name, and the text that replaces it. If several
    /// match a path, rustc uses the last.
    remapped_paths: Vec<(PathBuf, String)>,
}

impl Build {
    pub fn new(workspace: &Workspace) -> Result<Self> {
        let folder = workspace.target.join("dist-build");
        let packages = MetadataCommand::new().exec()?.packages;
        let package = packages
            .iter()
            .find(|package| package.name == "openxr-sys")
            .context("no openxr-sys")?;
        let openxr_sys = PathBuf::from(package.manifest_path.with_file_name(""));
        let registry = openxr_sys.parent().context("a crate is in no folder")?.to_owned();
        let mut remapped_paths =
            vec![(folder.clone(), "target".to_owned()), (registry, "deps".to_owned())];

        // If rust-src is installed, rustc puts its local folder in place of `/rustc/COMMIT`. Undo that.
        let about = shell::output(Command::new("rustc").arg("-vV"))?;
        let commit = about.lines().find_map(|line| line.strip_prefix("commit-hash: "));
        let usual = format!("/rustc/{}", commit.context("rustc did not name its commit")?);
        remapped_paths.push((sysroot()?.join("lib/rustlib/src/rust"), usual));
        Ok(Self { folder, openxr_sys, remapped_paths })
    }

    /// Builds the game for `system`, and returns the path of the binary.
    pub fn run(&self, workspace: &Workspace, system: System) -> Result<PathBuf> {
        let flag = |(from, to): &(PathBuf, String)| {
            Ok(format!("--remap-path-prefix={}={to}", as_text(from)?))
        };
        let mut flags = self.remapped_paths.iter().map(flag).collect::<Result<Vec<_>>>()?;
        let (mut build, binary) = match system {
            System::Linux => (cargo(RELEASE_BUILD), release_game(&self.folder)),
            System::ArmLinux => {
                flags.push(arm::LINKER_FLAG.into());
                let binary = release_game(&self.folder.join(arm::TRIPLE));
                (arm::build_command(workspace, &self.folder)?, binary)
            }
            System::Windows => (
                cargo_for(workspace, &system.triple(), RELEASE_BUILD)?,
                self.folder.join(system.triple()).join("release/onigokko.exe"),
            ),
        };
        // This also overrides the user's flags, such as a `target-cpu` that other machines lack.
        build.env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"));
        shell::run(build.args([system.features(), "--target-dir"]).arg(&self.folder))?;
        Ok(binary)
    }

    pub fn warn_of_local_paths(&self, binary: &Path) -> Result<()> {
        let bytes = tree::read(binary)?;
        let text = String::from_utf8_lossy(&bytes);
        for (folder, _) in &self.remapped_paths {
            if text.contains(as_text(folder)?) {
                eprintln!("warning: the binary names {}", folder.display());
            }
        }
        Ok(())
    }
}

/// Copies a Linux `binary` into `folder`, without its symbols. `system` is the one that it runs on.
pub fn stripped(binary: &Path, system: System, folder: &Path) -> Result<PathBuf> {
    let copy = folder.join("onigokko");
    let program = if system == System::ArmLinux { "aarch64-linux-gnu-strip" } else { "strip" };
    let mut strip = shell::command([program, "--remove-section=.comment", "-o"]);
    shell::output(strip.arg(&copy).arg(binary))?;
    Ok(copy)
}

/// The folder of the Rust whose standard library is compiled in.
pub fn sysroot() -> Result<PathBuf> {
    Ok(shell::output(Command::new("rustc").args(["--print", "sysroot"]))?.trim_end().into())
}
