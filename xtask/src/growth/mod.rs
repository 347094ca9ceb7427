//! `cargo xtask bench-growth`: ten times as many of anything must cost at most fifteen times as much.

mod cases;
mod large_scenes;
mod memory;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use cases::{Case, Work};
use serde_json::Value;

use crate::shell;
use crate::workspace::{RELEASE_BUILD, Workspace, cargo_step, release_game};

const MOST_GROWTH: f64 = 15.0;
/// The least of so many runs counts, since noise only ever adds.
const ROUNDS: usize = 5;
const SHORT_RUN: [&str; 2] = ["--seconds", "0.2"];

/// Times every kind of thing at one number and at ten times that, and fails at a cliff
#[derive(clap::Args)]
pub struct Growth {
    /// Only the cases whose names hold this
    only: Option<String>,
    /// Measure this build of the game, and not a new release build
    #[arg(long, value_name = "FILE")]
    program: Option<PathBuf>,
    /// The glTF level for the cases of memory [default: the storehouse]
    #[arg(long, value_name = "FILE")]
    level: Option<PathBuf>,
}

impl Growth {
    pub fn run(self, workspace: &Workspace) -> Result<()> {
        let program = match self.program {
            Some(program) => std::path::absolute(program)?,
            None => cargo_step(RELEASE_BUILD).map(|()| release_game(&workspace.target))?,
        };
        let folder = workspace.target.join("growth");
        fs::create_dir_all(&folder)?;
        let schema = shell::output(Command::new(&program).args(["schema", "scene"]))?;
        let schema: Value = serde_json::from_str(&schema)?;
        let kinds = schema["definitions"]["kind"]["enum"]
            .as_array()
            .context("the schema lists no kinds")?;

        println!(
            "| case | few | ms | ten times as many, ms | growth |\n| --- | --- | --- | --- | --- |"
        );
        let is_chosen = |name: &str| self.only.as_ref().is_none_or(|word| name.contains(word));
        let mut all = cases::all(kinds.iter().filter_map(Value::as_str));
        all.extend(large_scenes::all());
        let mut results = Vec::new();
        for Case { name, few, work } in all.into_iter().filter(|case| is_chosen(&case.name)) {
            // In turns, so that a busy spell of the machine does not fall on one side alone.
            let mut least = [f64::MAX; 2];
            for _ in 0..ROUNDS {
                for (least, count) in least.iter_mut().zip([few, 10 * few]) {
                    let file = folder.join(format!("{}-{count}.toml", name.replace(' ', "_")));
                    *least = least.min(cost(&program, &file, work(count))?);
                }
            }
            let [cost, more] = least;
            println!("| {name} | {few} | {cost:.3} | {more:.3} | {:.1}x |", more / cost);
            results.push((name, more / cost <= MOST_GROWTH));
        }

        let level = self.level.unwrap_or(workspace.root.join("assets/models/storehouse.glb"));
        let level = std::path::absolute(level)?;
        let bench =
            memory::Bench { program: &program, folder: &folder.join("memory"), level: &level };
        results.extend(bench.run(is_chosen)?);

        ensure!(!results.is_empty(), "no case's name holds `{}`", self.only.unwrap_or_default());
        let failed =
            Vec::from_iter(results.iter().filter(|(_, passed)| !passed).map(|(name, _)| &**name));
        ensure!(failed.is_empty(), "these cost too much: {}", failed.join(", "));
        Ok(())
    }
}

/// In milliseconds: what `work` says is timed.
fn cost(program: &Path, file: &Path, work: Work) -> Result<f64> {
    let (mut command, started) = (Command::new(program), Instant::now());
    command.env("RUST_LOG", "error");
    match work {
        Work::Scene(text) => {
            fs::write(file, text)?;
            let line =
                shell::output(command.args(["bench", "--frames", "180", "--scene"]).arg(file))?;
            let figures: Value = serde_json::from_str(&line)?;
            figures["frame_ms_mean"].as_f64().with_context(|| format!("no figure in {line}"))
        }
        Work::Script { scene, script } => {
            let beside = file.with_extension("scene");
            fs::write(&beside, scene)?;
            fs::write(
                file,
                format!("scene = {:?}\n{script}", beside.file_name().unwrap_or_default()),
            )?;
            shell::output(command.arg("test").arg(file))?;
            Ok(started.elapsed().as_secs_f64() * 1e3)
        }
        Work::Sim { scene, room } => {
            fs::write(file, scene)?;
            fs::write(file.with_file_name("room.toml"), room)?;
            milliseconds(command.arg("sim").arg(file).args(SHORT_RUN))
        }
        Work::ToScript(scene) => {
            let [recording, script] =
                ["onirec", "test.toml"].map(|ending| file.with_extension(ending));
            for earlier in [&recording, &script] {
                _ = fs::remove_file(earlier);
            }
            fs::write(file, scene)?;
            shell::output(
                command.arg("sim").arg(file).args(SHORT_RUN).arg("--record").arg(&recording),
            )?;
            let mut convert = Command::new(program);
            convert.arg("replay").arg(&recording).arg("--to-script").arg(&script);
            Ok(milliseconds(&mut convert)?
                + milliseconds(Command::new(program).arg("test").arg(&script))?)
        }
    }
}

fn milliseconds(command: &mut Command) -> Result<f64> {
    let started = Instant::now();
    shell::output(command)?;
    Ok(started.elapsed().as_secs_f64() * 1e3)
}
