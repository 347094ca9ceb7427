//! `cargo xtask bench-guest`.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use onigokko_rig::{Options, Rig, sandbox};

use crate::monado::Monado;
use crate::packages::{self, GAME, VULKAN_VALIDATION};
use crate::shell;
use crate::workspace::{BUILD, RELEASE_BUILD, Workspace, cargo_step, release_game};

const BENCH: &str = "bench --count 40 --warmup 30 --frames 120";
/// Each side is run this many times, in turn, and its median counts.
const ROUNDS: usize = 3;
/// The most CPU time that the guest's view may add to a headset frame, in milliseconds.
const BUDGET_MS: f64 = 0.3;
const PATIENCE: Duration = Duration::from_secs(600);

/// Measures what a guest's window costs the headset's frames on Monado, and fails if that is too much
#[derive(clap::Args)]
pub struct BenchGuest {
    /// Do the runs, from inside Monado's sandbox
    #[arg(long, hide = true)]
    inside: bool,
}

impl BenchGuest {
    pub fn run(self) -> Result<()> {
        if self.inside {
            return measure();
        }
        let workspace = &Workspace::locate()?;
        packages::ensure(&[GAME, VULKAN_VALIDATION])?;
        cargo_step(RELEASE_BUILD)?;
        cargo_step(BUILD)?;
        let mut inside = shell::command(Monado::for_rig(workspace)?.sandboxed("run")?);
        shell::run(inside.arg(&workspace.xtask).args(["bench-guest", "--inside"]))
    }
}

fn measure() -> Result<()> {
    // Small eyes keep the frames short on a software driver. They change nothing on the CPU's side.
    let rig = Rig::start(Options { scale_percent: 10, ..Options::default() })?;
    let run = |extra: &[&str]| -> Result<String> {
        let mut command = rig.unchecked_command(release_game(Path::new(sandbox::TARGET)));
        let mut process = rig.spawn(command.args(BENCH.split(' ')).args(extra))?;
        process.wait(PATIENCE)?;
        process.output()
    };

    let mut alone = Vec::new();
    let mut with_guest = Vec::new();
    let mut window_gpu = Vec::new();
    for _ in 0..ROUNDS {
        alone.push(frame_thread_ms(&run(&[])?)?);
        let output = run(&["--guest"])?;
        with_guest.push(frame_thread_ms(&output)?);
        window_gpu.push(number_before(&output, "the second window drew", "ms")?);
    }

    // The rig prints its logs as it goes, and the result must come after them.
    drop(rig);

    let [alone, with_guest, window_gpu] = [alone, with_guest, window_gpu].map(median);
    println!("CPU of the headset's frame: {alone:.3} ms alone, {with_guest:.3} ms with a guest");
    println!("GPU of the guest's frame: {window_gpu:.1} ms");
    ensure!(with_guest - alone < BUDGET_MS, "the guest's view adds over {BUDGET_MS} ms");
    Ok(())
}

/// The CPU time in each frame of the thread that runs the headset's frames, which has the game's name.
fn frame_thread_ms(output: &str) -> Result<f64> {
    number_before(output, "thread onigokko ", "ms/frame")
}

/// The number that precedes the word `unit`, in the first line of `output` that contains `label`.
fn number_before(output: &str, label: &str, unit: &str) -> Result<f64> {
    let line = output.lines().find(|line| line.contains(label));
    let words = line.with_context(|| format!("no `{label}` in:\n{output}"))?.split_whitespace();
    Ok(words.take_while(|&word| word != unit).last().context("the line is empty")?.parse()?)
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
