//! `cargo xtask bench`: the game and its peer on Bevy, in turns, headless and on Monado.

mod monado;
mod run;
mod table;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use run::{Contender, Run, Work};
use table::Table;

use self::run::{FOLDER, MODEL, ROUNDS};
use crate::monado::Monado;
use crate::packages::{self, GAME, RIG_TOOLS, VULKAN_VALIDATION, XVFB};
use crate::shell::{self, step};
use crate::workspace::{BUILD, RELEASE_BUILD, Workspace, cargo, cargo_step};

/// The peer's warm-up and frames make the 330 steps after which the two crowds are compared.
const HEADLESS: Work = Work { count: 1000, warmup: 30, frames: 300 };

/// Runs the horde on the game and on Bevy, prints the ratios, and fails if a target is missed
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
        step("the peer's build, which at first takes about 50 CPU-minutes", || {
            let mut build = cargo("build --release --locked --target-dir");
            shell::run(
                build.arg(target.join("peer")).current_dir(workspace.root.join("benchmarks/bevy")),
            )
        })?;
        cargo_step(RELEASE_BUILD)?;

        let mut table = Table::default();
        if !self.headless {
            cargo_step(BUILD)?;
            let monado = Monado::find(workspace, &[XVFB, RIG_TOOLS], "try-rig")?;
            let mut inside = shell::command(monado.sandboxed("run")?);
            step("on Monado", || {
                shell::output(inside.arg(&workspace.xtask).args(["bench", "--inside"]))
            })?;
            monado::compare(target, &mut table)?;
        }
        step("headless", || compare_headless(target, &mut table))?;
        print!("{table}");
        ensure!(table.is_met(), "a target is missed");
        Ok(())
    }
}

fn compare_headless(target: &Path, table: &mut Table) -> Result<()> {
    let run = |who: Contender, work| {
        let mut command = Command::new(who.program(target));
        let output = who.instruct(&mut command, target, work).arg("--headless").output()?;
        Run::parse(who, &String::from_utf8_lossy(&[output.stderr, output.stdout].concat()))
    };
    let (mut thousand, mut ten_thousand) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        for who in Contender::ALL {
            thousand.push(run(who, HEADLESS)?);
        }
        ten_thousand.push(run(Contender::Game, Work { count: 10_000, ..HEADLESS })?);
    }
    let hundred =
        [Contender::Game, Contender::Peer].map(|who| run(who, Work { count: 100, ..HEADLESS }));
    let hundred: Vec<_> = hundred.into_iter().collect::<Result<_>>()?;
    let night =
        shell::output(Command::new(Contender::Game.program(target)).args(["bench", "--night"]))?;
    let night = [Run::parse(Contender::Game, &night)?];

    table.ratio("1,000 oni, headless: CPU a frame, ms", &thousand, "app_cpu_ms", 10.0)?;
    table.ratio("1,000 oni, headless: peak memory, MiB", &thousand, "peak_rss_mb", 2.0)?;
    let own = |runs, figure| run::median(runs, Contender::Game, figure);
    let [few, many] = [own(&thousand, "app_cpu_ms")?, own(&ten_thousand, "app_cpu_ms")?];
    table.limit(&format!("10,000 oni take {many:.2} ms: times what 1,000 take"), many / few, 13.0);
    table.limit("shrine's busiest minute: 99th percentile, ms", own(&night, "frame_ms_p99")?, 1.0);
    for (name, runs) in [("100", &hundred), ("1,000", &thousand)] {
        let (ours, theirs) =
            (own(runs, run::DISTANCE)?, run::median(runs, Contender::Peer, run::DISTANCE)?);
        let name =
            format!("{name} oni: mean distance {ours:.4} m, the peer's {theirs:.4} m: % apart");
        table.limit(&name, (ours / theirs - 1.0).abs() * 100.0, 1.0);
    }
    // Only in a packed horde do any two touch.
    let mut packed = Command::new(Contender::Game.program(target));
    let packed = packed.args("bench --headless --packed --count 10000".split(' ')).output()?;
    let packed = [Run::parse(
        Contender::Game,
        &String::from_utf8_lossy(&[packed.stderr, packed.stdout].concat()),
    )?];
    table.limit("10,000 oni, packed: deepest overlap, m", own(&packed, run::OVERLAP)?, 0.05);
    Ok(())
}
