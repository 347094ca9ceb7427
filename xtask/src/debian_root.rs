//! A Debian root in the user's cache folder, for programs that the system does not have.

use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::admin::{self, Outcome};
use crate::packages::{self, CROSS_ROOT, DEBIAN_ROOT, DEBOOTSTRAP, Manager};
use crate::shell::{self, as_text};
use crate::workspace::cache_folder;

/// The suite name of Debian 13.
pub const DEBIAN_13: &str = "trixie";

/// Returns the folder of the root that has Wine, qemu, ARM's libraries and more drivers, besides
/// Monado. It makes the root if that is needed.
pub fn ensure_cross() -> Result<PathBuf> {
    ensure(DEBIAN_13, "debian-13-cross", &[DEBIAN_ROOT, CROSS_ROOT].concat())
}

/// Returns the folder of the root called `name`, which has Debian's release `suite` and `packages`.
/// It makes the root, or installs the missing packages, if that is needed.
///
/// Every stage can be interrupted, or run by hand from the commands that are shown. The folder gets its
/// final name only once debootstrap has finished, and the root's own dpkg records what is installed.
pub fn ensure(suite: &str, name: &str, packages: &[&str]) -> Result<PathBuf> {
    let cache = cache_folder()?;
    fs::create_dir_all(&cache).with_context(|| format!("cannot make {}", cache.display()))?;
    let root = cache.join(name);
    let _lock = lock(&root.with_extension("lock"))?;

    if !root.exists() {
        // Sid changes daily, and a later index may not fit the base system. So debootstrap installs
        // its packages too, from the one index that it reads.
        bootstrap(suite, &root, if suite == "sid" { packages } else { &[] })?;
    }
    let file = root.join("var/lib/dpkg/status");
    let status =
        fs::read_to_string(&file).with_context(|| format!("cannot read {}", file.display()))?;
    if !is_complete(&status, packages) {
        install(&root, packages)?;
    }
    Ok(root)
}

/// Whether dpkg's `status` file lists all of `packages`, and no package that is half installed.
/// A package may be given as `name:architecture`. The file is read here, since the host may have no dpkg.
fn is_complete(status: &str, packages: &[&str]) -> bool {
    let mut states = status.lines().filter_map(|line| line.strip_prefix("Status: install "));
    let is_listed = |package: &&str| {
        let (name, architecture) = package.split_once(':').unwrap_or((package, ""));
        let heading = format!("Package: {name}\nStatus: install ");
        let field = format!("Architecture: {architecture}");
        status.split("\n\n").any(|record| record.starts_with(&heading) && record.contains(&field))
    };
    states.all(|state| state == "ok installed") && packages.iter().all(is_listed)
}

/// Waits for an exclusive lock on `path`. The lock is held until the file is closed.
fn lock(path: &Path) -> Result<File> {
    let file = File::create(path).with_context(|| format!("cannot make {}", path.display()))?;
    match file.try_lock() {
        Ok(()) => {}
        Err(TryLockError::WouldBlock) => {
            eprintln!("Waiting for another run to finish the Debian root.");
            file.lock()?;
        }
        Err(TryLockError::Error(error)) => bail!("cannot lock {}: {error}", path.display()),
    }
    Ok(file)
}

/// Makes a minimal root that also has the `included` packages.
fn bootstrap(suite: &str, root: &Path, included: &[&str]) -> Result<()> {
    packages::ensure(&[DEBOOTSTRAP])?;
    ensure!(shell::has_program("debootstrap"), "debootstrap is not installed");

    let partial = root.with_extension("partial");
    let folder = as_text(&partial)?;
    let mut commands = Vec::new();
    if partial.exists() {
        commands.push(vec!["rm", "-rf", "--one-file-system", folder]);
    }
    // debootstrap mounts /proc and /sys. In a namespace of its own it cannot leave them behind.
    let mut debootstrap =
        vec!["unshare", "--mount", "debootstrap", "--force-check-gpg", "--variant=minbase"];
    let include_option = format!("--include={}", included.join(","));
    if !included.is_empty() {
        debootstrap.push(&include_option);
    }
    debootstrap.extend([suite, folder]);
    commands.push(debootstrap);
    commands.push(vec!["mv", "-T", folder, as_text(root)?]);
    run_as_root(&format!("make a root of Debian {suite}"), &commands)
}

fn install(root: &Path, packages: &[&str]) -> Result<()> {
    // This finishes an installation that was interrupted.
    let mut commands = vec![vec!["dpkg", "--configure", "--pending"]];
    let foreign_architectures: BTreeSet<_> =
        packages.iter().filter_map(|package| Some(package.split_once(':')?.1)).collect();
    for architecture in foreign_architectures {
        commands.push(vec!["dpkg", "--add-architecture", architecture]);
    }
    commands.extend(Manager::Apt.plan(packages));
    commands.push(vec!["apt-get", "clean"]);

    let chroot = ["chroot", as_text(root)?];
    for command in &mut commands {
        command.splice(..0, chroot);
    }
    run_as_root("install packages in the Debian root", &commands)
}

fn run_as_root(purpose: &str, commands: &[Vec<&str>]) -> Result<()> {
    ensure!(admin::run(purpose, commands)? == Outcome::Done, "it takes root to {purpose}");
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_root_is_complete_with_every_package_and_none_half_done() {
        let status = |xvfb: &str, libc: &str| {
            format!("Package: libc-bin\nStatus: {libc}\n\nPackage: xvfb\nStatus: {xvfb}\n")
                + "Architecture: amd64\n"
        };
        let done = "install ok installed";
        assert!(is_complete(&status(done, done), &["xvfb"]));
        assert!(!is_complete(&status(done, done), &["xvfb", "libc"]));
        assert!(is_complete(&status(done, done), &["xvfb:amd64"]));
        assert!(!is_complete(&status(done, done), &["xvfb:arm64"]));
        assert!(!is_complete(&status("install ok unpacked", done), &["xvfb"]));
        assert!(!is_complete(&status("deinstall ok config-files", done), &["xvfb"]));
        assert!(!is_complete(&status(done, "install ok triggers-pending"), &["xvfb"]));
    }
}
