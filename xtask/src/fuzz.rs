//! `cargo xtask fuzz`.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::Args;

use crate::packages::{self, FUZZING, GAME};
use crate::shell::{self, step};
use crate::workspace::{Workspace, cargo, cargo_step};

const TARGETS: [&str; 5] = ["models", "scenes", "scripts", "recordings", "settings"];
/// There is no sanitizer: it would need nightly Rust, and the readers forbid `unsafe` anyway.
/// fuzz/Cargo.toml turns on overflow checks.
const BUILD_FLAGS: &str = "--release --sanitizer none --codegen-units 16";
/// libFuzzer reports an input that exceeds any of these limits.
const CAPS: [&str; 3] = ["-rss_limit_mb=2048", "-malloc_limit_mb=1024", "-timeout=20"];
/// In bytes. Longer seeds are cut to this length, since short inputs run many times faster.
const LONGEST_INPUT: u32 = 100_000;

/// Fuzzes the readers of users' files, one after another
#[derive(Args)]
pub struct Fuzz {
    /// Only this one
    #[arg(value_parser = TARGETS)]
    target: Option<String>,
    /// How long each runs
    #[arg(long, value_name = "N", default_value = "10", value_parser = clap::value_parser!(u16).range(1..))]
    minutes: u16,
}

impl Fuzz {
    pub fn run(self, workspace: &Workspace) -> Result<()> {
        packages::ensure(&[GAME, FUZZING])?;
        if shell::output(&mut cargo("fuzz --version")).is_err() {
            cargo_step("install --locked cargo-fuzz")?;
        }
        copy_lock_file(workspace)?;
        step("build the targets", || shell::run(&mut cargo_fuzz(workspace, "build")))?;

        let chosen = self.target.as_deref().map_or(TARGETS.to_vec(), |target| vec![target]);
        let mut failed = Vec::new();
        for target in chosen {
            if step(target, || shell::run(&mut self.fuzzer(workspace, target))).is_err() {
                failed.push(target);
            }
        }
        ensure!(failed.is_empty(), "{} failed; fuzz/artifacts has the inputs", failed.join(", "));
        Ok(())
    }

    fn fuzzer(&self, workspace: &Workspace, target: &str) -> Command {
        let mut command = cargo_fuzz(workspace, "run");
        command.args([target, "--", "-print_final_stats=1"]).args(CAPS).args([
            format!("-dict=fuzz/dictionaries/{target}.dict"),
            format!("-max_len={LONGEST_INPUT}"),
            format!("-max_total_time={}", u32::from(self.minutes) * 60),
        ]);
        command
    }
}

/// Checks the targets' format and types, so that they cannot break unseen between two fuzzing runs.
/// Nothing is linked, so this needs neither cargo-fuzz nor a C++ compiler.
pub fn lint(workspace: &Workspace) -> Result<()> {
    copy_lock_file(workspace)?;
    let folder = workspace.root.join("fuzz");
    shell::run(cargo("fmt --check").current_dir(&folder))?;
    let mut clippy = cargo("clippy --no-default-features -- -D warnings");
    shell::run(clippy.current_dir(&folder).env("CARGO_TARGET_DIR", &workspace.target))
}

/// Gives `fuzz/` the workspace's lock file, so that it tests the versions of the libraries that ship.
fn copy_lock_file(workspace: &Workspace) -> Result<()> {
    fs::copy(workspace.root.join("Cargo.lock"), workspace.root.join("fuzz/Cargo.lock"))
        .context("cannot copy Cargo.lock to fuzz/")?;
    Ok(())
}

fn cargo_fuzz(workspace: &Workspace, verb: &str) -> Command {
    let mut command = cargo(&format!("fuzz {verb} {BUILD_FLAGS}"));
    command.current_dir(&workspace.root);
    command
}
