//! A picture of the game that is the same whenever and wherever it is shown.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use image::RgbImage;
use onigokko_rig::{FRAME_STARTS, sandbox, wait_for};

use crate::machine::{Machine, PATIENCE, System};

/// Opens a window on the shrine, paused.
pub const SHOW: [&str; 5] = ["replay", "shrine.toml", "--desktop", "--at", "3"];
/// A window's first frames leave some words for later ones, so its picture must last this many frames.
const STEADY_FRAMES: usize = 20;

/// What [`SHOW`] gives on Linux with X11.
pub fn on_x11(machine: &Machine) -> Result<RgbImage> {
    fs::write(machine.rig.folder().join(SHOW[1]), "scene = 'shrine'\nseconds = 5")?;
    let mut game = machine.open_window(machine.game(System::Linux, &SHOW)?.arg("-vv"))?;
    let mut last = RgbImage::default();
    let mut changed_at = 0;
    let picture = wait_for("the shrine", PATIENCE, || {
        let picture = machine.rig.screenshot()?;
        let frames = game.output()?.matches(FRAME_STARTS).count();
        if picture != last {
            last = picture.clone();
            changed_at = frames;
        }
        if frames < changed_at + STEADY_FRAMES {
            return Ok(None);
        }
        let mut colors = Vec::from_iter(picture.pixels().map(|it| it.0));
        colors.sort_unstable();
        colors.dedup();
        let is_whole = picture.pixels().all(|it| it.0 != [0; 3]);
        Ok((is_whole && colors.len() > 5000).then_some(picture))
    })?;
    game.terminate()?;
    Ok(picture)
}

/// Waits until `capture` gives `expected`. The last picture is kept as `target/cross-NAME.png`.
pub fn wait_for_match(
    name: &str,
    expected: &RgbImage,
    mut capture: impl FnMut() -> Result<RgbImage>,
) -> Result<()> {
    let file = format!("cross-{name}.png");
    wait_for("the picture that X11 shows on Linux", PATIENCE, || {
        let seen = capture()?;
        seen.save(Path::new(sandbox::TARGET).join(&file))?;
        let differing = seen.iter().zip(expected.iter()).filter(|(a, b)| a.abs_diff(**b) > 2);
        let is_alike = differing.count() < expected.len() / 1000;
        Ok((seen.dimensions() == expected.dimensions() && is_alike).then_some(()))
    })
    .with_context(|| format!("see target/{file}"))
}
