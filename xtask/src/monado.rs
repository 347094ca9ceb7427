//! Finding a Monado that works, and getting a job into a sandbox with it.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use onigokko_rig::{installed_monado, sandbox};

use crate::debian_root;
use crate::packages::{self, DEBIAN_ROOT, Package, SANDBOX};
use crate::shell::{self, as_text};
use crate::workspace::{Workspace, cargo};

const SUITE: &str = "trixie";

pub struct Monado<'a> {
    /// The root of the system that it is installed in.
    pub system: PathBuf,
    workspace: &'a Workspace,
}

impl<'a> Monado<'a> {
    /// The system's Monado, with `companions` installed beside it, if it then passes `trial`, which
    /// is a job of [`crate::inside`]. Otherwise that of the Debian 13 root.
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
        let system = debian_root::ensure(SUITE, "debian-13", DEBIAN_ROOT)?;
        eprintln!("Using the Monado in {}.", system.display());
        Ok(Self { system, workspace })
    }

    /// That of a Debian 13 root of its own, which also holds `more` packages.
    pub fn in_root(workspace: &'a Workspace, name: &str, more: &[&str]) -> Result<Self> {
        ensure_namespaces()?;
        Ok(Self {
            system: debian_root::ensure(SUITE, name, &[DEBIAN_ROOT, more].concat())?,
            workspace,
        })
    }

    /// Runs the test binaries that `selection` names, each in a sandbox. Filters may follow.
    pub fn tests(&self, selection: &str) -> Result<Command> {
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
            // Home folders are shared, and the user's PATH may lead to a Monado that we refused.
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

fn ensure_namespaces() -> Result<()> {
    packages::ensure(&[SANDBOX])?;
    shell::output(shell::command(sandbox::launcher()?).arg("true"))
        .map(drop)
        .context("this user cannot make namespaces (docs/development.md says how to allow it)")
}
