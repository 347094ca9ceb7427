//! `cargo xtask pictures`: draws the manual's screenshots from the scripts in `xtask/pictures`.

use anyhow::Result;

use crate::shell;
use crate::workspace::{Workspace, cargo, ensure_game_packages};

/// The name of each picture, the script that it shows, the program that plays that, and whose view it is.
const PICTURES: [(&str, &str, &str, &str); 10] = [
    ("shrine", "shrine", "onigokko", "player"),
    ("terraces", "terraces", "onigokko", "player"),
    ("bridge", "bridge", "onigokko", "player"),
    ("car", "car", "onigokko", "player"),
    ("hands", "hands", "onigokko", "player"),
    ("tag-player", "tag", "onigokko", "player"),
    ("tag-guest", "tag", "onigokko", "guest"),
    ("together", "together", "onigokko", "guest"),
    ("coins", "coins", "coins", "player"),
    ("wanage", "wanage", "wanage", "player"),
];
const SIZE: &str = "640x360";

pub fn run(workspace: &Workspace) -> Result<()> {
    ensure_game_packages()?;
    for (name, script, program, view) in PICTURES {
        let script = workspace.root.join(format!("xtask/pictures/{script}.toml"));
        let picture = workspace.root.join(format!("docs/images/{name}.png"));

        let mut draw =
            cargo(&format!("run --locked --bin {program} -- sim --size {SIZE} --view {view}"));
        draw.arg("--script").arg(script);
        draw.arg("--shot").arg(picture);
        shell::run(&mut draw)?;
    }
    Ok(())
}
