//! `cargo xtask bench-replay`.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::packages::{self, GAME};
use crate::shell;
use crate::workspace::{BUILD, RELEASE_BUILD, Workspace, cargo_step, dev_game, release_game};

/// How many times each timing is taken.
const RUNS: usize = 3;
const TICKS_PER_SECOND: u32 = 90;

pub fn run(workspace: &Workspace) -> Result<()> {
    packages::ensure(&[GAME])?;
    cargo_step(BUILD)?;
    cargo_step(RELEASE_BUILD)?;
    let debug = dev_game(&workspace.target);
    let release = release_game(&workspace.target);
    let recording = workspace.target.join("busy.onirec");

    for scene in fs::read_dir(workspace.root.join("assets/scenes"))? {
        let name = scene?.path().file_stem().unwrap_or_default().to_string_lossy().into_owned();
        record_busy_player(&debug, &name, 30, &recording)?;
        verify(&release, &recording)?;
        println!("{name}: the release build verifies the debug build's recording");
    }

    record_busy_player(&release, "garden", 60, &recording)?;
    println!("head and both hands moving: {:.2} MB a minute", megabytes_in(&recording)?);

    time_verifying_a_night(&release, &recording)?;
    time_steps(&release, &workspace.root.join("tests/scenarios/steps"))?;
    for _ in 0..RUNS {
        println!(
            "`sim oni --stdio`: {:.0} round trips a second",
            round_trips_per_second(&release)?
        );
    }

    record_busy_player(&release, "garden", 3600, &recording)?;
    measure_as_script(&release, &recording, &workspace.target.join("hour"))
}

/// Runs `sim`, which is an `onigokko sim` command, and records it in `recording`.
fn record(sim: &mut Command, recording: &Path) -> Result<()> {
    // The game never overwrites a recording, but renames it. Deleting the last one keeps copies from
    // piling up.
    _ = fs::remove_file(recording);
    shell::output(sim.arg("--record").arg(recording))?;
    Ok(())
}

fn record_busy_player(game: &Path, scene: &str, seconds: u32, recording: &Path) -> Result<()> {
    let script = recording.with_extension("toml");
    fs::write(&script, busy_player(seconds))?;
    record(Command::new(game).args(["sim", scene, "--script"]).arg(script), recording)
}

/// Replays `recording`, which must not diverge, and returns what the game printed.
fn verify(game: &Path, recording: &Path) -> Result<String> {
    shell::output(Command::new(game).arg("replay").arg(recording))
}

fn time_verifying_a_night(game: &Path, recording: &Path) -> Result<()> {
    // A script would lose early in the night, so the bot plays.
    record(Command::new(game).args(["sim", "shrine", "--bot", "--seed", "1"]), recording)?;
    print!("{}", verify(game, recording)?);
    for _ in 0..RUNS {
        let started = Instant::now();
        verify(game, recording)?;
        println!("verified in {:.2} s", started.elapsed().as_secs_f32());
    }
    Ok(())
}

/// Times `onigokko test` on each script in `folder`, from the start of the process to its end.
fn time_steps(game: &Path, folder: &Path) -> Result<()> {
    let mut scripts =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    scripts.sort();
    for script in scripts {
        let mut sim = Command::new(game);
        sim.args(["sim", "--trace", "-", "--trace-every", "999999999", "--script"]).arg(&script);
        let last_tick: Value = serde_json::from_str(&shell::output(&mut sim)?)?;
        let played = last_tick["t"].as_f64().context("the trace has no time")?;

        for _ in 0..RUNS {
            let started = Instant::now();
            shell::output(Command::new(game).arg("test").arg(&script))?;
            let seconds = started.elapsed().as_secs_f64();
            println!(
                "{}: {played:.0} s of steps in {seconds:.2} s, which is {:.2} s a minute",
                script.file_name().unwrap_or_default().display(),
                seconds * 60.0 / played
            );
        }
    }
    Ok(())
}

/// Turns an hour's recording into a script in `folder`. Prints its size, and the memory that it takes to run.
fn measure_as_script(game: &Path, recording: &Path, folder: &Path) -> Result<()> {
    _ = fs::remove_dir_all(folder);
    let script = folder.join("hour.toml");
    shell::output(Command::new(game).arg("replay").arg(recording).arg("--to-script").arg(&script))?;
    let size = megabytes_in(&script)?;
    let peak = peak_megabytes(Command::new(game).arg("test").arg(&script))?;
    println!("an hour's script is {size:.0} MB, and `test` runs it in {peak:.0} MB");
    Ok(())
}

fn megabytes_in(file: &Path) -> Result<f64> {
    Ok(fs::metadata(file)?.len() as f64 / 1e6)
}

/// Drives `sim --stdio` as an agent would: it sends one tick's input, and waits for the answer.
fn round_trips_per_second(game: &Path) -> Result<f64> {
    const TICKS: u32 = 50_000;
    let mut game = Command::new(game)
        .args(["sim", "oni", "--stdio"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()?;
    let mut input = game.stdin.take().context("the game has no input pipe")?;
    let output = game.stdout.take().context("the game has no output pipe")?;
    let mut answers = BufReader::new(output).lines();

    let started = Instant::now();
    for tick in 1..=TICKS {
        let line = format!("{{\"walk\": [0, 1], \"head\": {{\"yaw\": {}}}}}\n", tick % 360);
        input.write_all(line.as_bytes())?;
        let answer = answers.next().context("the game has ended")??;
        ensure!(answer.starts_with(&format!("{{\"tick\":{tick},")), "it answered {answer}");
    }
    let seconds = started.elapsed().as_secs_f64();
    // The game ends when its input is closed.
    drop(input);
    game.wait()?;
    Ok(f64::from(TICKS) / seconds)
}

/// Runs a command, which must succeed, and returns its peak resident memory.
fn peak_megabytes(command: &mut Command) -> Result<f64> {
    let mut child = command.spawn()?;
    let mut peak = 0.0;
    while child.try_wait()?.is_none() {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id()))?;
        // `VmHWM` is the peak so far. The line is missing once the process has ended.
        let kibibytes =
            status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.trim().strip_suffix(" kB"));
        if let Some(kibibytes) = kibibytes {
            peak = kibibytes.parse::<f64>()? * 1024.0 / 1e6;
        }
        thread::sleep(Duration::from_millis(100));
    }
    ensure!(child.wait()?.success(), "`{}` failed", shell::show(command));
    Ok(peak)
}

/// The script of a player whose head, hands and sticks move at every tick, and who throws each second.
fn busy_player(seconds: u32) -> String {
    let input = |tick: u32| {
        let time = f64::from(tick) / f64::from(TICKS_PER_SECOND);
        let sway = (time * 0.9).sin();
        let yaw = (time * 0.31).sin() * 90.0;
        let hand = |rest_x: f64| {
            let x = rest_x + sway / 9.0;
            format!("{{ pos = [{x:.4}, 1.3, -0.3], yaw = {yaw:.3}, velocity = [{sway:.3}, 0, 0] }}")
        };
        let (left, right) = (hand(-0.2), hand(0.2));
        let head_x = sway / 5.0;
        let throw = tick % TICKS_PER_SECOND < 20;
        format!(
            "[[input]]\nat = {time:.4}\n\
             head = {{ pos = [{head_x:.4}, 1.6, 0], yaw = {yaw:.3} }}\n\
             left = {left}\nright = {right}\n\
             walk = [{sway:.3}, 0]\ndrive = [{sway:.3}, 1]\nthrow = {throw}\n"
        )
    };
    let inputs: String = (0..seconds * TICKS_PER_SECOND).map(input).collect();
    let grip = "{ pos = [0, -0.03, 0.095], pitch = 60 }";
    format!("seconds = {seconds}\n[[input]]\ngrip_left = {grip}\ngrip_right = {grip}\n{inputs}")
}
