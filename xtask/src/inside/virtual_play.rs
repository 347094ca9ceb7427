//! `cargo xtask play --virtual`, from within the sandbox.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::{Child, ExitStatus};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};
use std::{fs, mem};

use anyhow::{Context, Result, ensure};
use onigokko_rig::{Display, SimulatedHeadset, sandbox, terminate, wait_for};
use signal_hook::consts::SIGINT;

use crate::play;

/// The title has no ticks to count, so there a frame is taken to last this long.
const MENU_FRAME: Duration = Duration::from_secs(1);
/// Enough for the session to be focused, and for Monado to have shown what was drawn.
const FRAMES_BEFORE_PICTURE: usize = 30;

/// Longer than any frame, even the first on a software driver.
const FRAME_TIMEOUT: Duration = Duration::from_secs(120);

pub fn run(target: &Path, arguments: &[OsString]) -> Result<ExitStatus> {
    // The game hears Ctrl-C for itself. This catches one that comes before there is a game.
    let interrupted = Arc::new(AtomicBool::new(false));
    signal_hook::flag::register(SIGINT, Arc::clone(&interrupted))?;

    let display = Display::detect();
    let headset = SimulatedHeadset::start(&display)?;
    if interrupted.load(Ordering::Relaxed) {
        return Ok(ExitStatus::default());
    }

    let mut game = headset.command(play::game_binary(target));
    game.arg("play").args(arguments);
    if !has_option(arguments, "--xr") {
        game.arg("--xr");
    }
    if display != Display::Hidden {
        return game.status().context("cannot start the game");
    }

    let picture = target.join("virtual.png");
    eprintln!("There is no local X display, so Monado draws to Xvfb and a picture is saved.");
    let trace = option_value(arguments, "--trace").map_or_else(
        || {
            let trace = Path::new(sandbox::SCRATCH).join("trace.jsonl");
            game.arg("--trace").arg(&trace);
            trace
        },
        PathBuf::from,
    );
    ensure!(
        trace != Path::new("-"),
        "with no display, --trace must name a file to count frames in"
    );

    let mut frames = Frames::new(trace);
    let mut game = game.spawn().context("cannot start the game")?;
    photograph(&headset, &mut game, &mut frames, &picture)
        .inspect_err(|_| eprint!("{}", headset.logs()))?;
    if has_option(arguments, "--frames") || interrupted.load(Ordering::Relaxed) {
        Ok(game.wait()?)
    } else {
        terminate(&mut game)
    }
}

/// Saves what Monado shows after some frames, or as late as it can if the game ends before that.
fn photograph(
    headset: &SimulatedHeadset,
    game: &mut Child,
    frames: &mut Frames,
    picture: &Path,
) -> Result<()> {
    // A shot counts only once another frame has followed it: the last may show a closed session.
    let (mut confirmed, mut latest) = (None, None);
    for _ in 0..FRAMES_BEFORE_PICTURE {
        if !frames.wait_for_next(game)? {
            break;
        }
        confirmed = latest.replace(headset.screenshot()?);
    }
    match confirmed {
        Some(shot) => {
            shot.save(picture).with_context(|| format!("cannot save {}", picture.display()))?;
            eprintln!("Saved what Monado shows to {}.", picture.display());
        }
        None => eprintln!("warning: the game ended before there was a picture to save"),
    }
    Ok(())
}

/// The game's frames, as told by its trace, which it flushes after each.
struct Frames {
    trace: PathBuf,
    /// Of the trace, when last seen. It may begin as that of an earlier run.
    length: u64,
}

impl Frames {
    fn new(trace: PathBuf) -> Self {
        Self { length: length_of(&trace), trace }
    }

    /// False if the game ends instead.
    fn wait_for_next(&mut self, game: &mut Child) -> Result<bool> {
        let started = Instant::now();
        wait_for("the game to draw a frame", FRAME_TIMEOUT, || {
            if game.try_wait()?.is_some() {
                return Ok(Some(false));
            }
            let before = mem::replace(&mut self.length, length_of(&self.trace));
            let is_in_a_menu = self.trace.exists() && started.elapsed() > MENU_FRAME;
            Ok((self.length > before || is_in_a_menu).then_some(true))
        })
    }
}

fn length_of(file: &Path) -> u64 {
    fs::metadata(file).map_or(0, |metadata| metadata.len())
}

fn has_option(arguments: &[OsString], name: &str) -> bool {
    arguments.iter().any(|word| word == name) || option_value(arguments, name).is_some()
}

/// The value of `--name VALUE` or `--name=VALUE`.
fn option_value<'a>(arguments: &'a [OsString], name: &str) -> Option<&'a OsStr> {
    arguments.iter().enumerate().find_map(|(index, word)| {
        match word.to_str()?.strip_prefix(name)? {
            "" => arguments.get(index + 1).map(OsString::as_os_str),
            rest => rest.strip_prefix('=').map(OsStr::new),
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn options_are_found_in_both_spellings_and_not_by_prefix() {
        let arguments = ["--trace-every", "9", "--trace", "t.jsonl", "--frames=5", "--xr"];
        let arguments = arguments.map(OsString::from);
        assert_eq!(option_value(&arguments, "--trace"), Some(OsStr::new("t.jsonl")));
        assert_eq!(option_value(&arguments, "--frames"), Some(OsStr::new("5")));
        assert!(has_option(&arguments, "--xr") && has_option(&arguments, "--frames"));
        assert!(!has_option(&arguments[..2], "--trace"));
    }
}
