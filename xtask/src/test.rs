//! `cargo xtask test`.

use std::process::Command;

use anyhow::{Context, Result};

use crate::shell::{self, step};
use crate::workspace::{cargo, cargo_step};

/// Every cargo command here names the whole workspace. Naming less would unify fewer features, and
/// so build the dependencies again.
const CHECKS: &[&str] = &[
    "fmt --all --check",
    "clippy --workspace --all-targets --locked -- -D warnings",
    // The rig's tests have `test = false`, which hides them from `--all-targets`.
    #[cfg(target_os = "linux")]
    "clippy --workspace --test monado --test soak --test cross --locked -- -D warnings",
    "doc --workspace --no-deps --lib --locked",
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
    #[cfg(target_os = "linux")]
    pub fn run(self) -> Result<()> {
        use crate::monado::Monado;
        use crate::packages::{self, GAME, PYTHON, RIG_TOOLS, VULKAN_VALIDATION, XVFB};
        use crate::workspace::{BUILD, Workspace};

        let workspace = Workspace::locate()?;
        step("system packages", || packages::ensure(&[GAME, PYTHON, VULKAN_VALIDATION]))?;
        if self.only_monado.is_none() {
            check()?;
        }

        cargo_step(BUILD)?;
        match step("find Monado", || Monado::find(&workspace, &[XVFB, RIG_TOOLS], "try-rig")) {
            Ok(monado) => step("tests on Monado", || {
                let status = shell::status(monado.tests("--test monado")?.args(&self.only_monado))?;
                anyhow::ensure!(status.success(), "the tests on Monado failed");
                Ok(())
            }),
            Err(error) => {
                banner(&format!("THE TESTS ON MONADO DID NOT RUN\n{error:#}"));
                let required = self.only_monado.is_some() || std::env::var_os("CI").is_some();
                if required { Err(error).context("there is no Monado to test on") } else { Ok(()) }
            }
        }
    }

    #[cfg(not(target_os = "linux"))]
    pub fn run(self) -> Result<()> {
        anyhow::ensure!(self.only_monado.is_none(), "the tests on Monado run only on Linux");
        check()?;
        banner("The tests on Monado, and those that draw or `play`, run only on Linux.");
        Ok(())
    }
}

fn check() -> Result<()> {
    step("toolchain", ensure_components)?;
    CHECKS.iter().copied().try_for_each(cargo_step)
}

fn banner(text: &str) {
    eprintln!("\n{0}\n{text}\n{0}\n", "!".repeat(72));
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
