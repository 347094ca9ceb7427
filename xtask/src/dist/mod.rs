//! `cargo xtask dist`.

mod arm;
mod binary;
mod deb;
mod display;
mod libraries;
mod licences;
mod prefix;
mod release;
mod system;
mod tarball;
mod tools;
mod tree;
mod windows;

use std::collections::BTreeMap;
use std::fs;
use std::path::{self, Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use self::release::Release;
use self::system::System;
use crate::packages::{
    self, ARCHIVERS, ARM_LINKER, DPKG_DEV, GAME, Manager, WESTON, WINDOWS_TOOLS, XVFB,
};
use crate::shell::{self, step};
use crate::workspace::Workspace;

/// Builds a release, and packs it as a tarball and a .deb in target/dist.
#[derive(clap::Args)]
pub struct Dist {
    /// Pack this build of the same sources, and build nothing
    #[arg(long, value_name = "FILE")]
    binary: Option<PathBuf>,

    /// Make a zip for Windows instead
    #[arg(long)]
    windows: bool,

    /// Make a tarball for 64-bit ARM Linux instead
    #[arg(long, conflicts_with = "windows")]
    arm: bool,
}

impl Dist {
    /// The system that the flags ask for. An ARM machine needs no cross build for `--arm`.
    fn system(&self) -> System {
        if self.windows {
            System::Windows
        } else if self.arm && !cfg!(target_arch = "aarch64") {
            System::ArmLinux
        } else {
            System::Linux
        }
    }

    pub fn run(self, workspace: &Workspace) -> Result<()> {
        let system = self.system();
        // Only dpkg's own records can say which packages hold the linked libraries, and they cover
        // only this machine's processor.
        let makes_deb = system == System::Linux && Manager::detect() == Some(Manager::Apt);
        match system {
            System::Linux => {
                let deb_tools = if makes_deb { DPKG_DEV } else { &[] };
                packages::ensure(&[GAME, ARCHIVERS, XVFB, WESTON, deb_tools])?;
            }
            System::ArmLinux => packages::ensure(&[GAME, ARCHIVERS, ARM_LINKER])?,
            System::Windows => packages::ensure(&[GAME, WINDOWS_TOOLS])?,
        }

        // The steps that do not need the binary come first, so that they fail before the long build.
        let date = release::date(&workspace.root)?;
        let mut licences = step("licences", || licences::document(workspace, system))?;
        let build = binary::Build::new(workspace)?;
        if system == System::Windows {
            licences += &windows::licences(&build.openxr_sys)?;
        }

        let built = match self.binary {
            Some(file) => path::absolute(file)?,
            None => step("release build", || build.run(workspace, system))?,
        };
        let stage = build.folder.join("stage");
        tree::make_empty(&stage)?;
        let out = workspace.target.join("dist");
        fs::create_dir_all(&out).with_context(|| format!("cannot make {}", out.display()))?;

        let mut archives = Vec::new();
        if system == System::Windows {
            tree::make_empty(&stage.join("windows"))?;
            let binary = windows::check_and_strip(&built, &stage.join("windows"))?;
            build.warn_of_local_paths(&binary)?;
            let zip = || windows::pack(&binary, &workspace.root, &licences, date, &out);
            archives.push(step("zip", zip)?);
        } else {
            let binary = binary::stripped(&built, system, &stage)?;
            build.warn_of_local_paths(&binary)?;
            let release = Release::new(&workspace.root, system, binary, date, licences)?;
            // This check opens windows, so it needs a native program. ARM's opens the same libraries.
            if system == System::Linux {
                step("libraries", || libraries::ensure_in_catalog(&release.binary))?;
            }
            archives.push(step("tarball", || tarball::pack(&release, &stage, &out))?);
            if makes_deb {
                archives.push(step(".deb", || deb::pack(&release, &build.folder, &out))?);
            } else if system == System::Linux {
                eprintln!("warning: made no .deb, which takes Debian or one of its family");
            }
        }
        write_checksums(&out, &archives)?;
        for name in &archives {
            println!("{}", out.join(name).display());
        }
        Ok(())
    }
}

/// Builds the program that the zip for Windows holds.
pub fn windows_binary(workspace: &Workspace) -> Result<PathBuf> {
    packages::ensure(&[WINDOWS_TOOLS])?;
    let build = binary::Build::new(workspace)?;
    let built = build.run(workspace, System::Windows)?;
    let folder = build.folder.join("cross");
    tree::make_empty(&folder)?;
    windows::check_and_strip(&built, &folder)
}

/// Builds the program that the tarball for ARM holds.
pub fn arm_binary(workspace: &Workspace) -> Result<PathBuf> {
    packages::ensure(&[ARM_LINKER])?;
    binary::Build::new(workspace)?.run(workspace, System::ArmLinux)
}

/// Adds or replaces the lines for `archives` in the folder's `SHA256SUMS`. Each system's
/// archives are made by a separate run, so an earlier line is kept as long as its file exists.
fn write_checksums(folder: &Path, archives: &[String]) -> Result<()> {
    let file = folder.join("SHA256SUMS");
    let old = fs::read_to_string(&file).unwrap_or_default();
    let new = shell::output(Command::new("sha256sum").args(archives).current_dir(folder))?;

    let mut line_by_archive = BTreeMap::new();
    for line in old.lines().chain(new.lines()) {
        if let Some((_checksum, archive)) = line.split_once("  ")
            && folder.join(archive).exists()
        {
            line_by_archive.insert(archive, format!("{line}\n"));
        }
    }
    tree::write(&file, line_by_archive.into_values().collect::<String>())
}
