//! `cargo xtask film`: records the bot's night at the shrine, and turns a part of it into the README's GIF.

use std::process::Command;

use anyhow::Result;

use crate::shell;
use crate::workspace::{RELEASE_BUILD, Workspace, cargo_step, ensure_game_packages, release_game};

const RECORD_NIGHT: &str = "sim shrine --bot --seed 1 --record";
/// The part of the night that is filmed, in which the oni's chief closes in on the player.
const FILM_OPTIONS: &str = "--at 408 --seconds 4.5 --size 560x315";

pub fn run(workspace: &Workspace) -> Result<()> {
    ensure_game_packages()?;
    cargo_step(RELEASE_BUILD)?;
    let game = || Command::new(release_game(&workspace.target));
    let recording = workspace.target.join("film.onirec");
    // The game never overwrites a recording, but renames it. Deleting the last one keeps copies from piling up.
    _ = std::fs::remove_file(&recording);
    shell::output(game().args(RECORD_NIGHT.split(' ')).arg(&recording))?;
    let film = workspace.root.join("docs/images/shrine.gif");
    shell::run(game().arg("film").args([&recording, &film]).args(FILM_OPTIONS.split(' ')))
}
