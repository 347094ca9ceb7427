//! The command line: the commands, and the guide that `--help` ends with.

use clap::{Parser, Subcommand};

use crate::bench::Bench;
use crate::film::Film;
use crate::inspect::Inspect;
use crate::options::{Doctor, New, Play, Replay, Simulate, Test};

const GUIDE: &str = "\
Examples:
  onigokko                              the title, in the headset or else in a window
  onigokko doctor                       if the headset is not found
  onigokko oni --model oni=mine.glb     your own glTF model
  onigokko new mine.toml                a scene to edit; `onigokko mine.toml` reloads it on each save
  onigokko sim --bot                    the bot plays a whole night, with no headset or window
  onigokko play --record bug.onirec     then: onigokko replay bug.onirec --to-script bug.toml
  onigokko test bug.toml                the same run, checked headless

Controls:
                controllers              gamepad                desktop
  walk, turn    left stick, right stick  the same               WASD, mouse
  throw, bell   right, left trigger      RT, X                  left, right click
  jump          right A                  A                      space
  drive         left grip + left stick   d-pad                  arrow keys
  menu          menu, or left Y or B     Start                  Escape

Exit status: 0 fine; 1 a check failed; 2 bad arguments or a bad file; 3 a device that was insisted on is missing;
130 a check was interrupted.";

/// A game of tag with oni, for OpenXR headsets: keep five lanterns lit until sunrise. With no command, it plays.
#[derive(Parser)]
#[command(
    version,
    args_conflicts_with_subcommands = true,
    after_help = GUIDE
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub play: Play,
}

#[derive(Subcommand)]
pub enum Command {
    /// Play in the headset; else in a window; else save a picture of a short demo
    Play(Play),
    /// Simulate as fast as possible with no headset, window or GPU, and print a summary
    Sim(Simulate),
    /// Run scripts and check their expectations
    Test(Test),
    /// Verify a recording, watch it, or turn it into a script
    Replay(Replay),
    /// Describe a glTF model and what the game guesses of it, and draw it
    Inspect(Inspect),
    /// Check the loader, runtime, headset, Vulkan, gamepads and sound, and say how to mend each
    Doctor(Doctor),
    /// Write a commented copy of a scene to start from
    New(New),
    /// Measure frames with a horde of oni, or through a whole night, and print one JSON line
    Bench(Bench),
    /// Turn a stretch of a recording into an animated GIF
    Film(Film),
    /// Print a script that completes these commands in a shell
    Completions { shell: clap_complete::Shell },
    /// Print the man page
    Manual,
}
