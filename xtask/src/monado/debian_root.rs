//! A Debian 13 root with Monado in it, in the user's cache folder, for systems that have none.

use std::env;
use std::fs::{self, File, TryLockError};
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::admin::{self, Outcome};
use crate::packages::{self, DEBIAN_ROOT, DEBOOTSTRAP, Manager};
use crate::shell::{self, as_text};

/// Returns the root, having made it or brought it up to date if need be.
///
/// Every stage can be interrupted: the root gets its name only once debootstrap has finished, and
/// packages are listed beside it only once they are installed.
pub fn ensure() -> Result<PathBuf> {
    let cache = cache_folder()?;
    fs::create_dir_all(&cache).with_context(|| format!("cannot make {}", cache.display()))?;
    let root = cache.join("debian-13");
    let _lock = lock(&root.with_extension("lock"))?;

    let list = root.with_extension("packages");
    if !root.exists() {
        fs::write(&list, "")?;
        bootstrap(&root)?;
    }
    let installed = fs::read_to_string(&list).unwrap_or_default();
    let mut missing = DEBIAN_ROOT.to_vec();
    missing.retain(|name| !installed.lines().any(|line| line == *name));
    if !missing.is_empty() {
        install(&root, &missing)?;
        fs::write(&list, installed + &missing.join("\n") + "\n")?;
    }
    Ok(root)
}

fn cache_folder() -> Result<PathBuf> {
    let folder = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let cache = folder("ONIGOKKO_CACHE")
        .or_else(|| Some(folder("XDG_CACHE_HOME")?.join("onigokko")))
        .or_else(|| Some(env::home_dir()?.join(".cache/onigokko")))
        .context("there is no home folder: set ONIGOKKO_CACHE")?;
    Ok(path::absolute(cache)?)
}

/// The lock is held until the file is closed.
fn lock(path: &Path) -> Result<File> {
    let file = File::create(path).with_context(|| format!("cannot make {}", path.display()))?;
    match file.try_lock() {
        Ok(()) => {}
        Err(TryLockError::WouldBlock) => {
            eprintln!("Waiting for another run to finish the Debian 13 root.");
            file.lock()?;
        }
        Err(TryLockError::Error(error)) => bail!("cannot lock {}: {error}", path.display()),
    }
    Ok(file)
}

fn bootstrap(root: &Path) -> Result<()> {
    packages::ensure(&[DEBOOTSTRAP])?;
    ensure!(shell::has_program("debootstrap"), "debootstrap is not installed");

    let partial = root.with_extension("partial");
    let folder = as_text(&partial)?;
    let mut commands = Vec::new();
    if partial.exists() {
        commands.push(vec!["rm", "-rf", "--one-file-system", folder]);
    }
    // debootstrap mounts /proc and /sys. In a namespace of its own it cannot leave them behind.
    let options = "unshare --mount debootstrap --force-check-gpg --variant=minbase trixie";
    commands.push(options.split(' ').chain([folder]).collect());
    run_as_root("make a Debian 13 root for Monado", &commands)?;
    fs::rename(&partial, root).with_context(|| format!("cannot rename {folder}"))
}

fn install(root: &Path, names: &[&str]) -> Result<()> {
    let chroot = ["chroot", as_text(root)?];
    let finish_interrupted = vec!["dpkg", "--configure", "--pending"];
    let drop_downloads = vec!["apt-get", "clean"];
    let commands: Vec<_> =
        [vec![finish_interrupted], Manager::Apt.plan(names), vec![drop_downloads]]
            .concat()
            .iter()
            .map(|words| [&chroot, words.as_slice()].concat())
            .collect();
    run_as_root("install Monado in the Debian 13 root", &commands)
}

fn run_as_root(purpose: &str, commands: &[Vec<&str>]) -> Result<()> {
    ensure!(admin::run(purpose, commands)? == Outcome::Done, "it takes root to {purpose}");
    Ok(())
}
