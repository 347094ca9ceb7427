//! `cargo xtask play --virtual`, from within the sandbox.

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::Path;
use std::process::{Child, ExitStatus};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use onigokko_rig::{Display, SimulatedHeadset};
use signal_hook::consts::SIGINT;

use crate::workspace::{VIRTUAL_PICTURE, dev_game};

/// Enough for the session to be focused, and for Monado to have shown what was drawn.
const FRAMES_WITH_NO_DISPLAY: &str = "30";
const BETWEEN_SCREENSHOTS: Duration = Duration::from_millis(50);
/// A screenshot with more colours than this shows the game. While no game draws, Monado fills both
/// eyes with one colour, and even the game's empty sky is a gradient.
const MOST_COLOURS_WHEN_IDLE: usize = 16;

/// Plays on the simulated headset, and returns the game's exit status.
pub fn run(target: &Path, arguments: &[OsString]) -> Result<ExitStatus> {
    // The game handles Ctrl-C itself. This flag catches one that comes before the game has started.
    let interrupted = Arc::new(AtomicBool::new(false));
    signal_hook::flag::register(SIGINT, Arc::clone(&interrupted))?;

    let display = Display::detect();
    let headset = SimulatedHeadset::start(&display)?;
    if interrupted.load(Ordering::Relaxed) {
        return Ok(ExitStatus::default());
    }

    let mut game = headset.command(dev_game(target));
    game.arg("play").args(arguments);
    if !has_option(arguments, "--xr") {
        game.arg("--xr");
    }
    if display != Display::Hidden {
        return game.status().context("cannot start the game");
    }

    eprintln!("There is no local X display, so Monado draws to Xvfb and a picture is saved.");
    if !has_option(arguments, "--frames") {
        game.args(["--frames", FRAMES_WITH_NO_DISPLAY]);
    }
    let mut game = game.spawn().context("cannot start the game")?;
    let is_saved = save_last_picture(&headset, &mut game, &target.join(VIRTUAL_PICTURE))?;
    let status = game.wait()?;
    if status.success() && !interrupted.load(Ordering::Relaxed) {
        ensure!(is_saved, "the game ended before Monado showed any of it\n{}", headset.logs());
    }
    Ok(status)
}

/// Watches Monado's window until the game ends, and saves the last picture that the game drew.
/// Returns false if there was none.
fn save_last_picture(headset: &SimulatedHeadset, game: &mut Child, file: &Path) -> Result<bool> {
    let mut last_picture = None;
    while game.try_wait()?.is_none() {
        let screenshot = headset.screenshot()?;
        let mut colours = HashSet::new();
        let shows_the_game = screenshot.pixels().any(|pixel| {
            colours.insert(pixel.0);
            colours.len() > MOST_COLOURS_WHEN_IDLE
        });
        if shows_the_game {
            last_picture = Some(screenshot);
        }
        thread::sleep(BETWEEN_SCREENSHOTS);
    }
    let Some(picture) = last_picture else { return Ok(false) };
    picture.save(file).with_context(|| format!("cannot save {}", file.display()))?;
    eprintln!("Saved what Monado shows to {}.", file.display());
    Ok(true)
}

/// Whether `arguments` hold `--name` or `--name=VALUE`.
fn has_option(arguments: &[OsString], name: &str) -> bool {
    let mut words = arguments.iter().filter_map(|word| word.to_str());
    words.any(|word| word.split('=').next() == Some(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn options_are_found_in_both_spellings_and_not_by_prefix() {
        let arguments = ["--trace-every", "9", "--frames=5", "--xr"].map(OsString::from);
        assert!(has_option(&arguments, "--xr") && has_option(&arguments, "--frames"));
        assert!(!has_option(&arguments, "--trace"));
    }
}
