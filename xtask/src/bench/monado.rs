//! The runs on Monado. They are made inside its sandbox, and leave what they printed in files.

use std::fmt::Display;
use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use onigokko_rig::{Options, Process, Rig, sandbox, wait_for};

use super::run::{Contender, Run, Work, json_line, median};
use super::run::{FOLDER, ROUNDS};
use super::table::Table;
use crate::shell;

const PATIENCE: Duration = Duration::from_secs(900);
/// Each round starts with empty shader caches, so its first frame is slow. Monado's frame pacing
/// takes about 40 frames to recover from that.
const MEASURED: Work =
    Work { count: 100, warmup: 40, frames: 15, is_headless: false, is_packed: false };
/// The last run of each contender. It times the first frame with full caches, and gives the screenshot.
const SHORT: Work = Work { warmup: 0, frames: 6, ..MEASURED };
/// The game's arguments for frames with nothing in them, which show the cost of Monado itself.
const EMPTY: &str = "bench --empty --warmup 40 --frames 300";
/// The ending of the file with the output of a [`SHORT`] run.
const CACHED: &str = "cached";

/// Where a run of `who` leaves its output or its screenshot.
fn file(target: &Path, who: Contender, ending: impl Display) -> PathBuf {
    target.join(FOLDER).join(format!("{who:?}.{ending}"))
}

/// Does every run, and saves the outputs for [`compare`]. This must be called inside the sandbox.
pub fn run_all() -> Result<()> {
    let target = Path::new(sandbox::TARGET);
    let rig = Rig::start(Options::default())?;
    // The peer opens the loader by the name that only a development package gives it.
    let libraries = shell::output(&mut shell::command(["/sbin/ldconfig", "-p"]))?;
    let loader = libraries.split_whitespace().find(|word| word.ends_with("/libopenxr_loader.so.1"));
    symlink(
        loader.context("there is no OpenXR loader")?,
        rig.folder().join("libopenxr_loader.so"),
    )?;

    // Runs of one contender share their shader caches if they have the same `round`.
    let start = |who: Contender, work, round: usize| {
        let mut command = rig.unchecked_command(who.program(target));
        command.env("LD_LIBRARY_PATH", rig.folder());
        let caches = rig.folder().join(format!("{who:?}-{round}"));
        // Godot keeps shaders of its own among its data.
        command.envs(["MESA_SHADER_CACHE_DIR", "XDG_DATA_HOME"].map(|name| (name, &caches)));
        rig.spawn(who.add_arguments(&mut command, target, work))
    };
    let save_output = |mut process: Process, file: PathBuf| -> Result<()> {
        process.wait(PATIENCE)?;
        Ok(fs::write(file, process.output()?)?)
    };

    // Monado compiles its own shaders for its first client, which must not count against anyone.
    start(Contender::Game, SHORT, ROUNDS)?.wait(PATIENCE)?;
    for round in 0..ROUNDS {
        for who in Contender::ALL {
            save_output(start(who, MEASURED, round)?, file(target, who, round))?;
        }
    }
    let mut empty = rig.unchecked_command(Contender::Game.program(target));
    save_output(rig.spawn(empty.args(EMPTY.split(' ')))?, file(target, Contender::Game, "empty"))?;
    for who in Contender::ALL {
        let mut process = start(who, SHORT, 0)?;
        save_last_screenshot(&rig, &mut process, &file(target, who, "png"))?;
        save_output(process, file(target, who, CACHED))?;
    }
    Ok(())
}

/// Takes screenshots until `process` prints its figures, and saves the last one from before that.
fn save_last_screenshot(rig: &Rig, process: &mut Process, file: &Path) -> Result<()> {
    let mut last_screenshot = None;
    wait_for("the figures", PATIENCE, || {
        std::thread::sleep(Duration::from_millis(200));
        let screenshot = rig.screenshot()?;
        // This is asked before the output is read, so that figures printed at exit are not missed.
        let running = process.ensure_running();
        if json_line(&process.output()?).is_some() {
            return Ok(Some(()));
        }
        running?;
        last_screenshot = Some(screenshot);
        Ok(None)
    })?;
    Ok(last_screenshot.context("it ended before its picture")?.save(file)?)
}

/// Adds the rows for the outputs that [`run_all`] saved.
pub fn compare(target: &Path, table: &mut Table) -> Result<()> {
    let read = |ending: &dyn Display| {
        Contender::ALL.map(|who| Run::parse(who, &fs::read_to_string(file(target, who, ending))?))
    };
    let rounds: Vec<_> = (0..ROUNDS).flat_map(|round| read(&round)).collect::<Result<_>>()?;
    let cached: Vec<_> = read(&CACHED).into_iter().collect::<Result<_>>()?;
    table.ratio("100 oni on Monado: app CPU a frame, ms", &rounds, "app_cpu_ms", 7.0)?;
    table.ratio("100 oni on Monado: whole frame, ms", &rounds, "frame_ms_p50", 4.0)?;
    // The game overlaps its waits for Monado, and the peers do not. CPU time leaves that advantage out.
    table.ratio("the same, as the process's CPU", &rounds, "process_cpu_ms", 4.0)?;
    table.ratio("100 oni on Monado: first frame, ms", &rounds, "first_frame_ms", 4.0)?;
    table.ratio("the same, with shaders cached", &cached, "first_frame_ms", 3.0)?;
    let empty = fs::read_to_string(file(target, Contender::Game, "empty"))?;
    let empty = [Run::parse(Contender::Game, &empty)?];
    for (name, figure) in [
        ("app CPU", "app_cpu_ms"),
        ("whole frame", "frame_ms_p50"),
        ("first frame", "first_frame_ms"),
    ] {
        table.note(
            &format!("empty frames on Monado: {name}, ms"),
            median(&empty, Contender::Game, figure)?,
        );
    }
    eprintln!("What each drew is in {}.", target.join(FOLDER).display());
    Ok(())
}
