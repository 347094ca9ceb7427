//! `cargo xtask test`.

use std::env;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::assets::Assets;
use crate::monado::Monado;
use crate::packages::{self, GAME, RIG_TOOLS, VULKAN_VALIDATION, XVFB};
use crate::shell::{self, step};
use crate::workspace::{Workspace, cargo};

/// Every cargo command here names the whole workspace. Naming less would unify fewer features, and
/// so build the dependencies again.
const CHECKS: [&str; 4] = [
    "fmt --all --check",
    "clippy --workspace --all-targets --locked -- -D warnings",
    // The Monado tests have `test = false`, which hides them from `--all-targets`.
    "clippy --workspace --test monado --locked -- -D warnings",
    "test --workspace --locked",
];

/// Installs what is missing and runs every check, the tests on Monado among them.
#[derive(clap::Args)]
pub struct Test {
    /// Run only the tests on Monado, or those of them whose names hold FILTER
    #[arg(long, value_name = "FILTER", num_args = 0..=1, default_missing_value = "")]
    only_monado: Option<String>,
}

impl Test {
    pub fn run(self, workspace: &Workspace) -> Result<()> {
        step("system packages", || packages::ensure(&[GAME, VULKAN_VALIDATION]))?;
        if self.only_monado.is_none() {
            step("toolchain", ensure_components)?;
            step("generated assets", || Assets { check: true }.run(workspace))?;
            CHECKS.into_iter().try_for_each(cargo_step)?;
        }

        // The rig runs the game and preloads the pad, and `cargo test` promises to build neither.
        cargo_step("build --workspace --locked")?;
        let find = || Monado::find(workspace, &[XVFB, RIG_TOOLS], "try-rig");
        match step("find Monado", find) {
            Ok(monado) => step("tests on Monado", || self.run_on(&monado)),
            Err(error) => {
                eprintln!(
                    "\n{0}\nTHE TESTS ON MONADO DID NOT RUN\n{error:#}\n{0}\n",
                    "!".repeat(72)
                );
                let required = self.only_monado.is_some() || env::var_os("CI").is_some();
                if required { Err(error).context("there is no Monado to test on") } else { Ok(()) }
            }
        }
    }

    fn run_on(&self, monado: &Monado) -> Result<()> {
        // A list of strings reads the same in JSON and TOML.
        let runner = serde_json::to_string(&monado.sandboxed("run")?)?;
        let mut tests = cargo("test --workspace --test monado --locked --config");
        tests.arg(format!("target.'cfg(unix)'.runner = {runner}"));
        tests.args(["--", "--test-threads=1"]).args(&self.only_monado);
        let status = shell::status(&mut tests)?;
        ensure!(status.success(), "the tests on Monado failed");
        Ok(())
    }
}

fn cargo_step(arguments: &str) -> Result<()> {
    step(&format!("cargo {arguments}"), || shell::run(&mut cargo(arguments)))
}

fn ensure_components() -> Result<()> {
    for (component, probe) in [("rustfmt", "fmt --version"), ("clippy", "clippy --version")] {
        if shell::output(&mut cargo(probe)).is_err() {
            shell::run(Command::new("rustup").args(["component", "add", component]))
                .with_context(|| format!("{component} is not installed"))?;
        }
    }
    Ok(())
}
