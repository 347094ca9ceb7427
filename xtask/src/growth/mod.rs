//! `cargo xtask bench-growth`: ten times as many of anything must cost at most fifteen times as much.

mod cases;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use cases::{Case, Work};
use serde_json::Value;

use crate::play::game_binary;
use crate::shell;
use crate::workspace::{RELEASE_BUILD, Workspace, cargo_step};

const MOST_GROWTH: f64 = 15.0;
/// The least of so many runs counts, since noise only ever adds.
const ROUNDS: usize = 5;

/// Times every kind of thing at one number and at ten times that, and fails at a cliff
#[derive(clap::Args)]
pub struct Growth {
    /// Only the cases whose names hold this
    only: Option<String>,
    /// Measure this build of the game, and not a new release build
    #[arg(long, value_name = "FILE")]
    program: Option<PathBuf>,
}

impl Growth {
    pub fn run(self, workspace: &Workspace) -> Result<()> {
        let program = match self.program {
            Some(program) => program,
            None => cargo_step(RELEASE_BUILD).map(|()| game_binary(&workspace.target))?,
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
        let mut cliffs = Vec::new();
        for Case { name, few, work } in cases::all(kinds.iter().filter_map(Value::as_str)) {
            if self.only.as_ref().is_some_and(|it| !name.contains(it)) {
                continue;
            }
            // In turns, so that a busy spell of the machine does not fall on one side alone.
            let mut least = [f64::MAX; 2];
            for _ in 0..ROUNDS {
                for (least, count) in least.iter_mut().zip([few, 10 * few]) {
                    let file = folder.join(format!("{}-{count}.toml", name.replace(' ', "-")));
                    *least = least.min(cost(&program, &file, work(count))?);
                }
            }
            let [cost, more] = least;
            println!("| {name} | {few} | {cost:.3} | {more:.3} | {:.1}x |", more / cost);
            cliffs.extend((more / cost > MOST_GROWTH).then_some(name));
        }
        ensure!(cliffs.is_empty(), "these grow over {MOST_GROWTH} times: {}", cliffs.join(", "));
        Ok(())
    }
}

/// In milliseconds: a scene's mean frame, or the whole of a script's test.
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
    }
}
