//! A Debian root in the user's cache folder, for programs that the system does not have.

use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::admin::{self, Outcome};
use crate::packages::{self, DEBOOTSTRAP, Manager};
use crate::shell::{self, as_text};
use crate::workspace::cache_folder;

/// Returns the root, having made it or brought it up to date if need be.
///
/// Every stage can be interrupted, or run by hand from the commands that are shown: the root gets its
/// name only once debootstrap has finished, and its own dpkg says what it holds.
pub fn ensure(suite: &str, name: &str, packages: &[&str]) -> Result<PathBuf> {
    let cache = cache_folder()?;
    fs::create_dir_all(&cache).with_context(|| format!("cannot make {}", cache.display()))?;
    let root = cache.join(name);
    let _lock = lock(&root.with_extension("lock"))?;

    if !root.exists() {
        // Sid changes daily, so what goes into it comes from the one index that debootstrap reads.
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

/// Whether dpkg's status file has all of `names`, and nothing half done. This system may have no dpkg.
fn is_complete(status: &str, names: &[&str]) -> bool {
    let mut states = status.lines().filter_map(|line| line.strip_prefix("Status: install "));
    let has = |name: &&str| {
        let (name, architecture) = name.split_once(':').unwrap_or((name, ""));
        let heading = format!("Package: {name}\nStatus: install ");
        let field = format!("Architecture: {architecture}");
        status.split("\n\n").any(|it| it.starts_with(&heading) && it.contains(&field))
    };
    states.all(|state| state == "ok installed") && names.iter().all(has)
}

/// The lock is held until the file is closed.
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
    let options = "unshare --mount debootstrap --force-check-gpg --variant=minbase";
    let included = (!included.is_empty()).then(|| format!("--include={}", included.join(",")));
    commands.push(options.split(' ').chain(included.as_deref()).chain([suite, folder]).collect());
    commands.push(vec!["mv", "-T", folder, as_text(root)?]);
    run_as_root(&format!("make a root of Debian {suite}"), &commands)
}

fn install(root: &Path, packages: &[&str]) -> Result<()> {
    let chroot = ["chroot", as_text(root)?];
    let finish_interrupted = vec!["dpkg", "--configure", "--pending"];
    let drop_downloads = vec!["apt-get", "clean"];
    let foreign: BTreeSet<_> =
        packages.iter().filter_map(|it| Some(it.split_once(':')?.1)).collect();
    let allow_foreign =
        foreign.into_iter().map(|it| vec!["dpkg", "--add-architecture", it]).collect();
    let commands: Vec<_> = [
        vec![finish_interrupted],
        allow_foreign,
        Manager::Apt.plan(packages),
        vec![drop_downloads],
    ]
    .concat()
    .iter()
    .map(|words| [&chroot, words.as_slice()].concat())
    .collect();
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
