//! `cargo xtask bench`: the game and its peers on Bevy and Godot, in turns, headless and on Monado.

mod godot;
mod headless;
mod monado;
mod run;
mod table;

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use table::Table;

use self::run::{FOLDER, MODEL};
use crate::monado::Monado;
use crate::packages::{self, GAME, VULKAN_VALIDATION};
use crate::shell::{self, step};
use crate::workspace::{BUILD, RELEASE_BUILD, Workspace, cargo, cargo_step};

/// Runs the horde on the game, Bevy and Godot, prints the ratios, and fails if a target is missed
#[derive(clap::Args)]
pub struct Bench {
    /// A skinned model with a walk as its first clip [default: the game's own oni]
    #[arg(value_name = "MODEL.glb")]
    model: Option<PathBuf>,
    /// Leave out the runs on Monado
    #[arg(long)]
    headless: bool,
    /// Do the runs on Monado, from inside its sandbox
    #[arg(long, hide = true)]
    inside: bool,
}

impl Bench {
    pub fn run(self) -> Result<()> {
        if self.inside {
            return monado::run_all();
        }
        let workspace = &Workspace::locate()?;
        let target = &workspace.target;
        packages::ensure(&[GAME, VULKAN_VALIDATION])?;
        let model = self.model.unwrap_or(workspace.root.join("assets/models/oni.glb"));
        fs::create_dir_all(target.join(FOLDER))?;
        let bytes = fs::read(&model).with_context(|| format!("cannot read {}", model.display()))?;
        fs::write(target.join(MODEL), bytes)?;
        step("Bevy's build, which at first takes about 35 CPU-minutes", || {
            let mut build = cargo("build --release --locked --target-dir");
            shell::run(
                build.arg(target.join("peer")).current_dir(workspace.root.join("benchmarks/bevy")),
            )
        })?;
        step("Godot's build", || godot::build(workspace))?;
        cargo_step(RELEASE_BUILD)?;

        let mut table = Table::default();
        if !self.headless {
            cargo_step(BUILD)?;
            let monado = Monado::for_rig(workspace)?;
            let mut inside = shell::command(monado.sandboxed("run")?);
            step("on Monado", || {
                shell::output(inside.arg(&workspace.xtask).args(["bench", "--inside"]))
            })?;
            monado::compare(target, &mut table)?;
        }
        step("headless", || headless::compare(target, &mut table))?;
        step("the nights", || headless::nights(target, &mut table))?;
        print!("{table}");
        ensure!(table.is_met(), "a target is missed");
        Ok(())
    }
}
