//! `cargo xtask pictures`: draws the manual's screenshots from the scripts in `xtask/pictures`.

use anyhow::Result;

use crate::shell;
use crate::workspace::{Workspace, cargo, ensure_game_packages};

/// The name of each picture and of its script, and the program that plays the script.
const PICTURES: [(&str, &str); 7] = [
    ("shrine", "onigokko"),
    ("terraces", "onigokko"),
    ("bridge", "onigokko"),
    ("car", "onigokko"),
    ("hands", "onigokko"),
    ("coins", "coins"),
    ("wanage", "wanage"),
];
const SIZE: &str = "640x360";

pub fn run(workspace: &Workspace) -> Result<()> {
    ensure_game_packages()?;
    for (name, program) in PICTURES {
        let script = workspace.root.join(format!("xtask/pictures/{name}.toml"));
        let picture = workspace.root.join(format!("docs/images/{name}.png"));

        let mut draw = cargo(&format!("run --locked --bin {program} -- sim --size {SIZE}"));
        draw.arg("--script").arg(script);
        draw.arg("--shot").arg(picture);
        shell::run(&mut draw)?;
    }
    Ok(())
}
