//! `cargo xtask test`.

use std::env;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::assets::Assets;
use crate::monado::Monado;
use crate::packages::{self, GAME, RIG_TOOLS, VULKAN_VALIDATION, XVFB};
use crate::shell::{self, step};
use crate::workspace::{BUILD, Workspace, cargo, cargo_step};

/// Every cargo command here names the whole workspace. Naming less would unify fewer features, and
/// so build the dependencies again.
const CHECKS: [&str; 4] = [
    "fmt --all --check",
    "clippy --workspace --all-targets --locked -- -D warnings",
    // The Monado tests have `test = false`, which hides them from `--all-targets`.
    "clippy --workspace --test monado --test soak --locked -- -D warnings",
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

        cargo_step(BUILD)?;
        let find = || Monado::find(workspace, &[XVFB, RIG_TOOLS], "try-rig");
        match step("find Monado", find) {
            Ok(monado) => step("tests on Monado", || {
                let status = shell::status(on_monado(&monado, "monado")?.args(&self.only_monado))?;
                ensure!(status.success(), "the tests on Monado failed");
                Ok(())
            }),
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
}

/// Plays on Monado under random faults, and fails on a crash, a validation message or a leak.
#[derive(clap::Args)]
pub struct Soak {
    /// How long it plays
    #[arg(long, default_value = "30")]
    minutes: f64,
}

impl Soak {
    pub fn run(self, workspace: &Workspace) -> Result<()> {
        packages::ensure(&[GAME, VULKAN_VALIDATION])?;
        cargo_step(BUILD)?;
        let monado = Monado::find(workspace, &[XVFB, RIG_TOOLS], "try-rig")?;
        let mut soak = on_monado(&monado, "soak")?;
        shell::run(soak.env("ONIGOKKO_SOAK_MINUTES", self.minutes.to_string()))
    }
}

fn on_monado(monado: &Monado, test: &str) -> Result<Command> {
    // A list of strings reads the same in JSON and TOML.
    let runner = serde_json::to_string(&monado.sandboxed("run")?)?;
    let mut tests = cargo(&format!("test --workspace --test {test} --locked --config"));
    tests.arg(format!("target.'cfg(unix)'.runner = {runner}")).args(["--", "--test-threads=1"]);
    Ok(tests)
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
