//! `cargo xtask bench-growth`: ten times as many of anything must cost at most fifteen times as much.

mod cases;
mod large_scenes;
mod memory;
mod sky_dome;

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
/// How many times each case is timed. The shortest time counts, since noise only ever adds to it.
const ROUNDS: usize = 5;
const SHORT_RUN: [&str; 2] = ["--seconds", "0.2"];

/// Times every kind of thing at one count and at ten times that, and fails if a cost grows too fast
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

        let mut cases = cases::all(entity_kinds(&program)?.iter().map(String::as_str));
        cases.extend(large_scenes::all());
        let is_chosen = |name: &str| self.only.as_ref().is_none_or(|word| name.contains(word));

        println!("| case | few | ms | ten times as many, ms | growth |");
        println!("| --- | --- | --- | --- | --- |");
        let mut results = Vec::new();
        for case in cases.into_iter().filter(|case| is_chosen(&case.name)) {
            let [few_ms, many_ms] = shortest_times(&program, &folder, &case)?;
            let growth = many_ms / few_ms;
            println!(
                "| {} | {} | {few_ms:.3} | {many_ms:.3} | {growth:.1}x |",
                case.name, case.few
            );
            results.push((case.name, growth <= MOST_GROWTH));
        }

        let level = self.level.unwrap_or(workspace.root.join("assets/models/storehouse.glb"));
        let level = std::path::absolute(level)?;
        let bench =
            memory::Bench { program: &program, folder: &folder.join("memory"), level: &level };
        results.extend(bench.run(is_chosen)?);

        ensure!(!results.is_empty(), "no case's name holds `{}`", self.only.unwrap_or_default());
        let failed = Vec::from_iter(
            results.iter().filter(|(_, passed)| !passed).map(|(name, _)| name.as_str()),
        );
        ensure!(failed.is_empty(), "these cost too much: {}", failed.join(", "));
        Ok(())
    }
}

/// The kinds that a scene may use, from the game's schema.
fn entity_kinds(program: &Path) -> Result<Vec<String>> {
    let schema = shell::output(Command::new(program).args(["schema", "scene"]))?;
    let mut schema: Value = serde_json::from_str(&schema)?;
    let kinds = schema["definitions"]["kind"]["enum"].take();
    serde_json::from_value(kinds).context("the schema lists no kinds")
}

/// The shortest times of `case` in milliseconds, at its smaller count and at ten times that.
fn shortest_times(program: &Path, folder: &Path, case: &Case) -> Result<[f64; 2]> {
    let mut shortest = [f64::MAX; 2];
    // The two counts take turns, so that a busy spell of the machine does not slow only one.
    for _ in 0..ROUNDS {
        for (shortest, count) in shortest.iter_mut().zip([case.few, 10 * case.few]) {
            let file = folder.join(format!("{}-{count}.toml", case.name.replace(' ', "_")));
            *shortest = shortest.min(time_work(program, &file, (case.work)(count))?);
        }
    }
    Ok(shortest)
}

/// Writes the scene or script of `work` to `file`, runs it, and returns its time in milliseconds.
fn time_work(program: &Path, file: &Path, work: Work) -> Result<f64> {
    let mut command = Command::new(program);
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
            milliseconds(command.arg("test").arg(file))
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
            let convert_ms = milliseconds(&mut convert)?;
            let test_ms = milliseconds(Command::new(program).arg("test").arg(&script))?;
            Ok(convert_ms + test_ms)
        }
    }
}

/// Runs `command`, and returns how long it took.
fn milliseconds(command: &mut Command) -> Result<f64> {
    let started = Instant::now();
    shell::output(command)?;
    Ok(started.elapsed().as_secs_f64() * 1e3)
}
