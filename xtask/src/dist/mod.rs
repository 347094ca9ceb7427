//! `cargo xtask dist`.

mod binary;
mod crates;
mod deb;
mod libraries;
mod licences;
mod prefix;
mod release;
mod tarball;
mod tree;

use std::fs;
use std::path::{self, Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use self::release::Release;
use crate::packages::{self, ARCHIVERS, DPKG_DEV, GAME, Manager};
use crate::shell::{self, step};
use crate::workspace::Workspace;

/// Builds a release, and packs it as a tarball and a .deb in target/dist.
#[derive(clap::Args)]
pub struct Dist {
    /// Pack this build of the same sources, and build nothing
    #[arg(long, value_name = "FILE")]
    binary: Option<PathBuf>,
}

impl Dist {
    pub fn run(self, workspace: &Workspace) -> Result<()> {
        // Only dpkg's own records can say which packages hold the linked libraries.
        let makes_deb = Manager::detect() == Some(Manager::Apt);
        packages::ensure(&[GAME, ARCHIVERS, if makes_deb { DPKG_DEV } else { &[] }])?;

        // Whatever can fail without the binary does so before the long build.
        let date = release::date(&workspace.root)?;
        let crates = crates::in_the_game()?;
        let licences = licences::document(&crates, &workspace.root)?;

        let build = binary::Build::new(workspace, &crates)?;
        let built = match self.binary {
            Some(file) => path::absolute(file)?,
            None => step("release build", || build.run())?,
        };
        let stage = build.folder.join("stage");
        tree::make_empty(&stage)?;
        let binary = binary::stripped(&built, &stage)?;
        build.warn_of_local_paths(&binary)?;
        libraries::ensure_known(&binary)?;
        let release = Release::new(&workspace.root, binary, date, licences)?;

        let out = workspace.target.join("dist");
        fs::create_dir_all(&out).with_context(|| format!("cannot make {}", out.display()))?;
        let mut names = vec![step("tarball", || tarball::pack(&release, &stage, &out))?];
        if makes_deb {
            names.push(step(".deb", || deb::pack(&release, &stage, &out))?);
        } else {
            eprintln!("warning: made no .deb, which takes Debian or one of its family");
        }
        write_checksums(&out, &names)?;
        names.iter().for_each(|name| println!("{}", out.join(name).display()));
        Ok(())
    }
}

fn write_checksums(folder: &Path, names: &[String]) -> Result<()> {
    let sums = shell::output(Command::new("sha256sum").args(names).current_dir(folder))?;
    tree::write(&folder.join("SHA256SUMS"), sums)
}
