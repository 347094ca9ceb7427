//! `cargo xtask dist`.

mod binary;
mod deb;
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
use crate::packages::{self, ARCHIVERS, DPKG_DEV, GAME, Manager, WINDOWS_TOOLS};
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
}

impl Dist {
    pub fn run(self, workspace: &Workspace) -> Result<()> {
        let system = if self.windows { System::Windows } else { System::Linux };
        // Only dpkg's own records can say which packages hold the linked libraries.
        let makes_deb = Manager::detect() == Some(Manager::Apt);
        match system {
            System::Linux => {
                packages::ensure(&[GAME, ARCHIVERS, if makes_deb { DPKG_DEV } else { &[] }])?
            }
            System::Windows => packages::ensure(&[GAME, WINDOWS_TOOLS])?,
        }

        // Whatever can fail without the binary does so before the long build.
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
        let (stage, out) = (build.folder.join("stage"), workspace.target.join("dist"));
        tree::make_empty(&stage)?;
        fs::create_dir_all(&out).with_context(|| format!("cannot make {}", out.display()))?;

        let mut names = Vec::new();
        if system == System::Windows {
            tree::make_empty(&stage.join("windows"))?;
            let binary = windows::finished(&built, &stage.join("windows"))?;
            build.warn_of_local_paths(&binary)?;
            let zip = || windows::pack(&binary, &workspace.root, &licences, date, &out);
            names.push(step("zip", zip)?);
        } else {
            let binary = binary::stripped(&built, &stage)?;
            build.warn_of_local_paths(&binary)?;
            libraries::ensure_known(&binary)?;
            let release = Release::new(&workspace.root, binary, date, licences)?;
            names.push(step("tarball", || tarball::pack(&release, &stage, &out))?);
            if makes_deb {
                names.push(step(".deb", || deb::pack(&release, &build.folder, &out))?);
            } else {
                eprintln!("warning: made no .deb, which takes Debian or one of its family");
            }
        }
        write_checksums(&out, &names)?;
        for name in &names {
            println!("{}", out.join(name).display());
        }
        Ok(())
    }
}

/// Builds the program that the zip for Windows holds.
pub fn windows_binary(workspace: &Workspace) -> Result<PathBuf> {
    packages::ensure(&[WINDOWS_TOOLS])?;
    let build = binary::Build::new(workspace)?;
    let (built, folder) = (build.run(workspace, System::Windows)?, build.folder.join("cross"));
    tree::make_empty(&folder)?;
    windows::finished(&built, &folder)
}

/// Keeps the lines of the other system's archives.
fn write_checksums(folder: &Path, names: &[String]) -> Result<()> {
    let file = folder.join("SHA256SUMS");
    let new = shell::output(Command::new("sha256sum").args(names).current_dir(folder))?;
    let old = fs::read_to_string(&file).unwrap_or_default();
    let by_name =
        old.lines().chain(new.lines()).filter_map(|it| Some((it.split_once("  ")?.1, it)));
    let lines = BTreeMap::from_iter(by_name).into_iter().filter(|it| folder.join(it.0).exists());
    tree::write(&file, lines.map(|(_, line)| format!("{line}\n")).collect::<String>())
}
