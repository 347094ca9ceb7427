//! `cargo xtask bench-replay`.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use anyhow::{Context, Result, ensure};

use crate::packages::{self, GAME};
use crate::shell::{self, as_text};
use crate::workspace::{BUILD, RELEASE_BUILD, Workspace, cargo_step};

const RUNS: usize = 3;

pub fn run(workspace: &Workspace) -> Result<()> {
    packages::ensure(&[GAME])?;
    [BUILD, RELEASE_BUILD].into_iter().try_for_each(cargo_step)?;
    let [debug, release] =
        ["debug", "release"].map(|profile| workspace.target.join(profile).join("onigokko"));
    let (script, recording) =
        (workspace.target.join("busy.toml"), workspace.target.join("busy.onirec"));
    let record = |game: &Path, scene: &str, seconds: u32| {
        fs::write(&script, busy_player(seconds))?;
        // The game would move it aside.
        _ = fs::remove_file(&recording);
        shell::output(Command::new(game).args([
            "sim",
            scene,
            "--script",
            as_text(&script)?,
            "--record",
            as_text(&recording)?,
        ]))
    };
    let verify = || shell::output(Command::new(&release).arg("replay").arg(&recording));

    for scene in fs::read_dir(workspace.root.join("assets/scenes"))? {
        let name = scene?.path().file_stem().unwrap_or_default().to_string_lossy().into_owned();
        record(&debug, &name, 30)?;
        verify()?;
        println!("{name}: the release build verifies the debug build's recording");
    }

    record(&release, "garden", 60)?;
    println!(
        "head and both hands moving: {:.2} MB a minute",
        fs::metadata(&recording)?.len() as f64 / 1e6
    );
    // A script would lose in the first watch, so the bot plays.
    let whole_night = ["sim", "shrine", "--bot", "--seed", "1", "--record", as_text(&recording)?];
    fs::remove_file(&recording)?;
    shell::output(Command::new(&release).args(whole_night))?;
    print!("{}", verify()?);
    for _ in 0..RUNS {
        let started = Instant::now();
        verify()?;
        println!("verified in {:.2} s", started.elapsed().as_secs_f32());
    }

    for _ in 0..RUNS {
        println!("`sim oni --stdio`: {:.0} round trips a second", round_trips(&release)?);
    }

    record(&release, "garden", 3600)?;
    let folder = workspace.target.join("hour");
    _ = fs::remove_dir_all(&folder);
    shell::output(
        Command::new(&release)
            .arg("replay")
            .arg(&recording)
            .arg("--to-script")
            .arg(folder.join("hour.toml")),
    )?;
    let size = fs::metadata(folder.join("hour.toml"))?.len() as f64 / 1e6;
    let peak = peak_megabytes(Command::new(&release).arg("test").arg(folder.join("hour.toml")))?;
    println!("an hour's script is {size:.0} MB, and `test` runs it in {peak:.0} MB");
    Ok(())
}

/// Each line waits for the answer to the last.
fn round_trips(game: &Path) -> Result<f64> {
    const LINES: u32 = 50_000;
    let mut game = Command::new(game)
        .args(["sim", "oni", "--stdio"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()?;
    let (mut input, answers) = game.stdin.take().zip(game.stdout.take()).context("it has pipes")?;
    let (mut answers, started) = (BufReader::new(answers).lines(), Instant::now());
    for tick in 1..=LINES {
        input.write_all(
            format!("{{\"walk\": [0, 1], \"head\": {{\"yaw\": {}}}}}\n", tick % 360).as_bytes(),
        )?;
        let answer = answers.next().context("the game has ended")??;
        ensure!(answer.starts_with(&format!("{{\"tick\":{tick},")), "it answered {answer}");
    }
    let seconds = started.elapsed().as_secs_f64();
    drop(input);
    game.wait()?;
    Ok(f64::from(LINES) / seconds)
}

/// Runs a command, which must succeed, and gives the most memory that it held.
fn peak_megabytes(command: &mut Command) -> Result<f64> {
    let (mut child, mut peak) = (command.spawn()?, 0.0);
    while child.try_wait()?.is_none() {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id()))?;
        let kibibytes =
            status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.trim().strip_suffix(" kB"));
        peak = kibibytes.map_or(Ok(peak), |it| it.parse::<f64>().map(|it| it * 1024.0 / 1e6))?;
        thread::sleep(Duration::from_millis(100));
    }
    ensure!(child.wait()?.success(), "`{}` failed", shell::show(command));
    Ok(peak)
}

/// A script whose head, hands and sticks move at every tick, and who throws each second.
fn busy_player(seconds: u32) -> String {
    let input = |tick: u32| {
        let time = f64::from(tick) / 90.0;
        let (sway, yaw) = ((time * 0.9).sin(), (time * 0.31).sin() * 90.0);
        let hand = |side: f64| {
            format!(
                "{{ pos = [{:.4}, 1.3, -0.3], yaw = {yaw:.3}, velocity = [{sway:.3}, 0, 0] }}",
                side + sway / 9.0
            )
        };
        format!(
            "[[input]]\nat = {time:.4}\nhead = {{ pos = [{:.4}, 1.6, 0], yaw = {yaw:.3} }}\nleft = {}\nright = {}\n\
             walk = [{sway:.3}, 0]\ndrive = [{sway:.3}, 1]\nthrow = {}\n",
            sway / 5.0,
            hand(-0.2),
            hand(0.2),
            tick % 90 < 20,
        )
    };
    format!("seconds = {seconds}\n{}", (0..seconds * 90).map(input).collect::<String>())
}
