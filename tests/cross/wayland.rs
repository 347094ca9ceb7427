//! The window and the mirror on Weston, with no X11 to fall back on.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use image::RgbImage;
use onigokko_rig::{Layer, Process, Rig, ensure_validated, game_binary, wait_for};

use crate::machine::{Machine, PATIENCE};
use crate::picture;

const SOCKET: &str = "wayland-test";

/// Its one window fills the screen. `--debug` allows screenshots.
fn start_weston(rig: &Rig) -> Result<Process> {
    let options = "--backend=headless --renderer=pixman --shell=kiosk --width=960 --height=540";
    let mut weston = rig.unchecked_command("weston");
    let mut weston = rig.spawn(weston.args(options.split(' ')).args(["--debug", "-S", SOCKET]))?;
    wait_for("Weston", PATIENCE, || {
        weston.ensure_running().map(|()| rig.folder().join(SOCKET).exists().then_some(()))
    })?;
    Ok(weston)
}

fn client(rig: &Rig, mut command: Command) -> Command {
    command.env_remove("DISPLAY").env("WAYLAND_DISPLAY", SOCKET).current_dir(rig.folder());
    command
}

fn screenshot(rig: &Rig) -> Result<RgbImage> {
    let folder = rig.folder().join("shots");
    fs::create_dir(&folder)?;
    let mut shooter = client(rig, rig.unchecked_command("weston-screenshooter"));
    ensure!(shooter.env("XDG_PICTURES_DIR", &folder).status()?.success(), "no screenshot");
    let picture = image::open(folder.read_dir()?.next().context("no screenshot")??.path())?;
    fs::remove_dir_all(folder)?;
    Ok(picture.into_rgb8())
}

fn quit(mut game: Process) -> Result<()> {
    assert!(game.terminate()?.success());
    ensure_validated(&game.output()?, &[Layer::Vulkan])
}

#[test]
fn the_window_shows_what_it_shows_on_x11() -> Result<()> {
    let machine = Machine::start()?;
    let (rig, expected) = (&machine.rig, picture::on_x11(&machine)?);
    let _weston = start_weston(rig)?;
    let game = rig.spawn(client(rig, rig.command(game_binary()?)).args(picture::SHOW))?;
    picture::wait_for_match("wayland", &expected, || screenshot(rig))?;
    quit(game)
}

#[test]
fn the_mirror_follows_the_head() -> Result<()> {
    let mut machine = Machine::start()?;
    let rig = &mut machine.rig;
    rig.start_runtime()?;
    let _weston = start_weston(rig)?;
    let card = "kind = 'block', size = [1, 1, 0], surface = 'glow'";
    let scene = format!(
        "entity = [{{ kind = 'player', on_foot = false }}, \
         {{ {card}, pos = [0, 1.1, -2], color = '#808080' }}, \
         {{ {card}, pos = [0, 1.1, 2], color = '#c0c0c0' }}]"
    );
    fs::write(rig.folder().join("cards.toml"), scene)?;
    let mut game = client(rig, rig.command(game_binary()?));
    let game = rig.spawn(game.args(["cards.toml", "--xr", "--mirror"]))?;
    for (yaw, grey) in [(0.0, 0x80), (180.0, 0xc0)] {
        rig.head.yaw = yaw;
        rig.send()?;
        wait_for("the card in the mirror", PATIENCE, || {
            let middle = screenshot(rig)?.get_pixel(480, 270).0;
            Ok(middle.iter().all(|it| it.abs_diff(grey) < 3).then_some(()))
        })?;
    }
    quit(game)
}
