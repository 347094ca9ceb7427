//! `cargo xtask film`.

use std::process::Command;

use anyhow::Result;

use crate::shell;
use crate::workspace::{RELEASE_BUILD, Workspace, cargo_step, ensure_game_packages, release_game};

const NIGHT: &str = "sim shrine --bot --seed 1 --record";
/// The chief closes in.
const STRETCH: &str = "--at 405 --seconds 4.5 --size 560x315";

pub fn run(workspace: &Workspace) -> Result<()> {
    ensure_game_packages()?;
    cargo_step(RELEASE_BUILD)?;
    let game = || Command::new(release_game(&workspace.target));
    let recording = workspace.target.join("film.onirec");
    // The game would move an earlier one aside.
    _ = std::fs::remove_file(&recording);
    shell::output(game().args(NIGHT.split(' ')).arg(&recording))?;
    let film = workspace.root.join("docs/images/shrine.gif");
    shell::run(game().arg("film").args([&recording, &film]).args(STRETCH.split(' ')))
}
