//! Finding a Monado that works, and getting a job into a sandbox with it.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, anyhow, ensure};
use onigokko_rig::{installed_monado, sandbox};

use crate::debian_root;
use crate::packages::{self, DEBIAN_ROOT, GAME, Package, RIG_TOOLS, SANDBOX, XVFB};
use crate::shell::{self, as_text};
use crate::workspace::{BUILD, Workspace, cargo, cargo_step};

/// A kernel setting that can keep ordinary users from making namespaces.
struct NamespaceSetting {
    name: &'static str,
    /// The value that forbids namespaces.
    forbidding: &'static str,
    /// A value that allows them.
    allowing: &'static str,
}

const NAMESPACE_SETTINGS: [NamespaceSetting; 3] = [
    // Ubuntu 24.04 forbids them this way by default.
    NamespaceSetting {
        name: "kernel.apparmor_restrict_unprivileged_userns",
        forbidding: "1",
        allowing: "0",
    },
    NamespaceSetting { name: "kernel.unprivileged_userns_clone", forbidding: "0", allowing: "1" },
    NamespaceSetting { name: "user.max_user_namespaces", forbidding: "0", allowing: "1000" },
];

pub struct Monado<'a> {
    /// The root of the system that it is installed in.
    pub system: PathBuf,
    workspace: &'a Workspace,
}

impl<'a> Monado<'a> {
    /// Returns the system's Monado if it works, and otherwise the one in the Debian 13 root.
    ///
    /// To try the system's, this installs the packages in `companions`, and then runs `trial`, which
    /// names a job of [`crate::inside`].
    pub fn find(workspace: &'a Workspace, companions: &[&[Package]], trial: &str) -> Result<Self> {
        ensure_namespaces()?;
        if installed_monado().is_some() {
            let monado = Self { system: "/".into(), workspace };
            let tried = packages::ensure(companions)
                .and_then(|()| shell::output(&mut shell::command(monado.sandboxed(trial)?)));
            match tried {
                Ok(_) => {
                    eprintln!("Using the system's Monado.");
                    return Ok(monado);
                }
                Err(error) => eprintln!("{error:#}\nwarning: the system's Monado will not do"),
            }
        }
        let system = debian_root::ensure(debian_root::DEBIAN_13, "debian-13", DEBIAN_ROOT)?;
        eprintln!("Using the Monado in {}.", system.display());
        Ok(Self { system, workspace })
    }

    /// Returns a Monado that can run the rig, with its scripted devices.
    pub fn for_rig(workspace: &'a Workspace) -> Result<Self> {
        // The trial of a system's Monado starts the rig, which loads two libraries of this workspace.
        if installed_monado().is_some() {
            packages::ensure(&[GAME])?;
            cargo_step(BUILD)?;
        }
        Self::find(workspace, &[XVFB, RIG_TOOLS], "try-rig")
    }

    /// Returns the Monado in the root that also has the software of other systems.
    pub fn in_cross_root(workspace: &'a Workspace) -> Result<Self> {
        ensure_namespaces()?;
        Ok(Self { system: debian_root::ensure_cross()?, workspace })
    }

    /// Runs the test binaries that `selection` names, each in a sandbox and with `variables` set.
    /// Only the tests whose names hold one of `filters` run, and each filter must match some test.
    pub fn run_tests(
        &self,
        selection: &str,
        filters: &[&str],
        variables: &[(&str, &OsStr)],
    ) -> Result<()> {
        let listing = shell::output(self.tests(selection)?.args(["--list", "--format=terse"]))?;
        ensure_filters_match(&listing, filters)?;
        shell::run(self.tests(selection)?.args(filters).envs(variables.iter().copied()))
    }

    /// A `cargo test` command that runs each test binary in a sandbox. Further arguments go to the binaries.
    fn tests(&self, selection: &str) -> Result<Command> {
        // A list of strings reads the same in JSON and TOML.
        let runner = serde_json::to_string(&self.sandboxed("run")?)?;
        let mut tests = cargo(&format!("test --workspace {selection} --locked --config"));
        tests.arg(format!("target.'cfg(unix)'.runner = {runner}")).args(["--", "--test-threads=1"]);
        Ok(tests)
    }

    /// The words of a command that does a job of [`crate::inside`] in a sandbox with this Monado.
    pub fn sandboxed(&self, job: &str) -> Result<Vec<String>> {
        let Workspace { root, target, xtask } = self.workspace;
        let mut words = sandbox::launcher()?;
        if self.system != Path::new("/") {
            // The sandbox shares home folders, so the user's PATH could lead to the Monado that failed its trial.
            words.extend(["env", "PATH=/usr/sbin:/usr/bin:/sbin:/bin"].map(String::from));
        }
        words.extend([as_text(xtask)?, "inside"].map(String::from));
        for folder in [&self.system, root, target] {
            words.push(as_text(folder)?.to_owned());
        }
        words.push(job.to_owned());
        Ok(words)
    }
}

/// Fails if a filter matches no test, which cargo would count as a pass. `listing` is what the tests
/// print for `--list`.
fn ensure_filters_match(listing: &str, filters: &[&str]) -> Result<()> {
    let names = Vec::from_iter(listing.lines().filter_map(|line| line.strip_suffix(": test")));
    for filter in filters {
        let is_matched = names.iter().any(|name| name.contains(filter));
        ensure!(is_matched, "no test's name holds `{filter}`. These exist:\n{}", names.join("\n"));
    }
    Ok(())
}

/// Fails, with advice, if this user cannot make the namespaces of a sandbox.
fn ensure_namespaces() -> Result<()> {
    packages::ensure(&[SANDBOX])?;
    let trial = shell::output(shell::command(sandbox::launcher()?).arg("true"));
    trial.map(drop).map_err(|error| {
        let advice = namespace_advice(|setting| {
            fs::read_to_string(Path::new("/proc/sys").join(setting.replace('.', "/"))).ok()
        });
        anyhow!("this user cannot make the namespaces that Monado runs in: {error}\n{advice}")
    })
}

/// What to type so that an ordinary user can make namespaces. `read` gives a kernel setting's value.
fn namespace_advice(read: impl Fn(&str) -> Option<String>) -> String {
    for NamespaceSetting { name, forbidding, allowing } in NAMESPACE_SETTINGS {
        if read(name).is_some_and(|value| value.trim() == forbidding) {
            return format!(
                "To allow it until the next restart, type:\n    sudo sysctl {name}={allowing}"
            );
        }
    }
    "In a container, start the container with --privileged.".into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_filter_that_matches_no_test_is_an_error() {
        let listing = "hands::a_pinch_throws: test\nwindow::it_opens: test\n";
        assert!(ensure_filters_match(listing, &["pinch", "window::", ""]).is_ok());
        for filters in [&["typo"][..], &["pinch", "typo"], &["test"]] {
            assert!(ensure_filters_match(listing, filters).is_err(), "{filters:?}");
        }
        assert!(ensure_filters_match("", &[""]).is_err());
    }

    #[test]
    fn an_ordinary_user_of_ubuntu_is_told_what_to_type() {
        let ubuntu = |name: &str| match name {
            "user.max_user_namespaces" => Some("63000\n".to_owned()),
            _ => Some("1\n".to_owned()),
        };
        let command = "sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0";
        assert!(namespace_advice(ubuntu).ends_with(command));
        assert!(namespace_advice(|_| None).contains("--privileged"));
    }
}
