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
    // These take too long to run here, but they must still build.
    #[cfg(target_os = "linux")]
    "test --workspace --test soak --test cross --no-run --locked",
];

/// Installs what is missing and runs every check, the tests on Monado among them.
#[derive(clap::Args)]
pub struct Test {
    /// Run only the tests on Monado, or those of them whose names hold FILTER
    #[arg(long, value_name = "FILTER", num_args = 0..=1, default_missing_value = "")]
    only_monado: Option<String>,
    /// Leave out everything that needs Monado. Without this, a missing Monado is a failure
    #[arg(long, conflicts_with = "only_monado")]
    skip_monado: bool,
}

impl Test {
    #[cfg(target_os = "linux")]
    pub fn run(self) -> Result<()> {
        use crate::monado::Monado;
        use crate::packages::{self, GAME, PYTHON, VULKAN_VALIDATION};
        use crate::workspace::{BUILD, Workspace};
        use crate::{fuzz, readme};

        let workspace = Workspace::locate()?;
        step("system packages", || packages::ensure(&[GAME, PYTHON, VULKAN_VALIDATION]))?;
        // Monado comes first, so that its questions and its failures do not follow a long build.
        let find = || Monado::for_rig(&workspace).context(NO_MONADO);
        let monado = if self.skip_monado { None } else { Some(step("find Monado", find)?) };

        if self.only_monado.is_none() {
            check()?;
            step("lint the fuzz targets", || fuzz::lint(&workspace))?;
        }
        cargo_step(BUILD)?;
        if self.only_monado.is_none() {
            step("the README's commands", || readme::run(&workspace, self.skip_monado))?;
        }

        let Some(monado) = monado else {
            eprintln!("{SKIPPED}");
            return Ok(());
        };
        let filter = self.only_monado.unwrap_or_default();
        step("tests on Monado", || monado.run_tests("--test monado", &[&filter], &[]))
    }

    #[cfg(not(target_os = "linux"))]
    pub fn run(self) -> Result<()> {
        anyhow::ensure!(self.skip_monado, "{NO_MONADO}: they run only on Linux");
        check()?;
        eprintln!("{SKIPPED} The tests that draw or `play` run only on Linux, too.");
        Ok(())
    }
}

const NO_MONADO: &str =
    "the tests on Monado cannot run (`cargo xtask test --skip-monado` runs the other checks)";
const SKIPPED: &str = "The tests on Monado were skipped, as --skip-monado asks.";

/// Runs all of [`CHECKS`].
fn check() -> Result<()> {
    step("toolchain", ensure_components)?;
    for arguments in CHECKS {
        cargo_step(arguments)?;
    }
    Ok(())
}

/// Installs rustfmt and clippy if they are missing.
fn ensure_components() -> Result<()> {
    for (component, probe) in [("rustfmt", "fmt --version"), ("clippy", "clippy --version")] {
        if shell::output(&mut cargo(probe)).is_err() {
            shell::run(Command::new("rustup").args(["component", "add", component]))
                .with_context(|| format!("{component} is not installed"))?;
        }
    }
    Ok(())
}
