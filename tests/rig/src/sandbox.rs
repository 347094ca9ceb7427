//! Private mount, network and process namespaces, around a file system that has Monado in it.
//!
//! Monado's remote driver listens on every interface, so it is given none but loopback. The mounts
//! exist only in here, and the kernel ends every process when the first one ends.
//!
//! A program starts itself again behind [`launcher`], and there calls [`Sandbox::enter`].

use std::ffi::OsStr;
use std::fs::{self, File};
use std::os::unix::fs::{chroot, symlink};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, process};

use anyhow::{Context, Result, ensure};
use rustix::mount::{MountFlags, mount, mount_bind_recursive};

/// A folder in memory that vanishes with the sandbox, however that ends.
pub const SCRATCH: &str = "/dev/shm";

/// A link to cargo's target folder. It exists only inside, and so is the sign of being there.
pub const TARGET: &str = "/.onigokko-target";

/// Names the namespaces that [`launcher`] was called in, which we must never mount in.
const OUTER_NAMESPACES: &str = "ONIGOKKO_OUTER_NAMESPACES";

/// Where the new root is put together: a mount point on any Linux, which hides nothing we need.
const STAGING: &str = "/dev/shm";

const SYSTEM_FOLDERS: [&str; 7] = ["bin", "etc", "lib", "lib32", "lib64", "sbin", "usr"];
const PRIVATE_FOLDERS: [&str; 2] = ["dev", "var"];
const PLAIN_DEVICES: [&str; 6] = ["full", "null", "random", "tty", "urandom", "zero"];
/// Prefixes, since NVIDIA's driver has several nodes.
const HARDWARE_DEVICES: [&str; 4] = ["dri", "input", "nvidia", "snd"];

/// Whether the machine's GPUs, gamepads and sound cards can be reached.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hardware {
    /// So Vulkan is in software on every machine, and `/dev/input` holds only the rig's pads.
    Hidden,
    Shared,
}

/// What is seen inside. Folders such as `/home` and `/tmp` are the machine's own.
#[derive(Debug)]
pub struct Sandbox<'a> {
    /// The root that supplies programs and libraries: `/`, or another distribution's.
    pub system: &'a Path,
    pub workspace: &'a Path,
    pub target: &'a Path,
    pub hardware: Hardware,
}

/// The words to put before a command, so that it runs as the first process of new namespaces and
/// dies with whatever started it.
pub fn launcher() -> Result<Vec<String>> {
    let outer = format!("{OUTER_NAMESPACES}={}", namespaces()?.join(" "));
    let mut words = vec!["env", &outer, "setpriv", "--pdeathsig=KILL", "unshare"];
    if !rustix::process::geteuid().is_root() {
        words.push("--map-root-user");
    }
    words.extend(["--mount", "--propagation=private", "--net"]);
    words.extend(["--pid", "--fork", "--kill-child", "--mount-proc"]);
    Ok(words.into_iter().map(String::from).collect())
}

impl Sandbox<'_> {
    /// Moves this process in. It must have been started behind [`launcher`].
    pub fn enter(&self) -> Result<()> {
        ensure_launched()?;
        let status = Command::new("ip").args(["link", "set", "lo", "up"]).status();
        ensure!(status.context("cannot run ip")?.success(), "cannot bring up the loopback network");

        let working_folder = env::current_dir()?;
        mount(c"tmpfs", STAGING, c"tmpfs", MountFlags::empty(), c"mode=755")
            .context("cannot mount the sandbox's root")?;
        self.add_top_folders()?;
        self.add_devices()?;
        // Xvfb compiles its keymap here, under a name that two sandboxes would fight over.
        fs::create_dir_all(staged("/var/lib/xkb"))?;
        // These may lie under a folder that we replace, such as /var or /usr/src.
        for folder in [self.workspace, self.target] {
            share(folder, folder)?;
        }
        symlink(self.target, staged(TARGET))?;

        chroot(STAGING).context("cannot change root")?;
        env::set_current_dir(&working_folder)
            .with_context(|| format!("{} is not in the sandbox", working_folder.display()))
    }

    fn add_top_folders(&self) -> Result<()> {
        for name in SYSTEM_FOLDERS {
            mirror(&self.system.join(name), Path::new(name))?;
        }
        for entry in fs::read_dir("/")? {
            let entry = entry?;
            let name = entry.file_name();
            let replaced = SYSTEM_FOLDERS.iter().chain(&PRIVATE_FOLDERS).any(|own| name == *own);
            if !replaced && !entry.file_type()?.is_file() {
                mirror(&entry.path(), Path::new(&name))?;
            }
        }
        Ok(())
    }

    fn add_devices(&self) -> Result<()> {
        for folder in [SCRATCH, "/dev/input"] {
            fs::create_dir_all(staged(folder))?;
        }
        symlink("/proc/self/fd", staged("/dev/fd"))?;
        for (fd, name) in ["stdin", "stdout", "stderr"].into_iter().enumerate() {
            symlink(format!("fd/{fd}"), staged("/dev").join(name))?;
        }
        for entry in fs::read_dir("/dev")? {
            let device = entry?.path();
            if device.file_name().and_then(OsStr::to_str).is_some_and(|name| self.shows(name)) {
                share(&device, &device)?;
            }
        }
        Ok(())
    }

    fn shows(&self, device: &str) -> bool {
        let is_hardware = HARDWARE_DEVICES.iter().any(|prefix| device.starts_with(prefix));
        PLAIN_DEVICES.contains(&device) || is_hardware && self.hardware == Hardware::Shared
    }
}

pub(crate) fn ensure_inside() -> Result<()> {
    ensure!(
        Path::new(TARGET).is_symlink(),
        "Monado runs only in private namespaces: use `cargo xtask test --only-monado`"
    );
    Ok(())
}

fn ensure_launched() -> Result<()> {
    let own = namespaces()?;
    let moved =
        env::var(OUTER_NAMESPACES).is_ok_and(|outer| !own.iter().any(|id| outer.contains(id)));
    ensure!(moved && process::id() == 1, "refusing to build a sandbox outside new namespaces");
    Ok(())
}

fn namespaces() -> Result<Vec<String>> {
    ["/proc/self/ns/mnt", "/proc/self/ns/net"]
        .into_iter()
        .map(|link| {
            let id = fs::read_link(link).with_context(|| format!("cannot read {link}"))?;
            Ok(id.display().to_string())
        })
        .collect()
}

/// Where `path` of the new root is, until we have moved in.
fn staged(path: impl AsRef<Path>) -> PathBuf {
    let path = path.as_ref();
    Path::new(STAGING).join(path.strip_prefix("/").unwrap_or(path))
}

/// Makes `inside` the same link or folder as `source`, or nothing if that is neither.
fn mirror(source: &Path, inside: &Path) -> Result<()> {
    if let Ok(destination) = fs::read_link(source) {
        Ok(symlink(destination, staged(inside))?)
    } else if source.is_dir() {
        share(source, inside)
    } else {
        Ok(())
    }
}

fn share(source: &Path, inside: &Path) -> Result<()> {
    let mount_point = staged(inside);
    let made = if source.is_dir() {
        fs::create_dir_all(&mount_point)
    } else {
        File::create_new(&mount_point).map(drop)
    };
    made.and_then(|()| Ok(mount_bind_recursive(source, &mount_point)?))
        .with_context(|| format!("cannot share {} with the sandbox", source.display()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_process_that_was_not_launched_may_not_mount() {
        assert!(ensure_launched().unwrap_err().to_string().starts_with("refusing"));
    }
}
