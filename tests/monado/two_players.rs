//! A player in the headset and a guest in a window, and the bots that stand in for either.

use std::fs;

use anyhow::{Result, ensure};
use onigokko_rig::{Axis, Layer, Options, Rig, game_binary, wait_for};

use crate::game::{Game, PATIENCE, small_rig};
use crate::window_manager::close_window;

/// Each seat faces a glowing wall that only it is shown. The guest walks the `pawn`.
const SCENE: &str = "sky = 'night'
entity = [
    { kind = 'block', pos = [0, -1, 0], size = [900, 1, 900] },
    { kind = 'block', name = 'pawn', pos = [3, 0, 0], size = [0.4, 1, 0.4], on_foot = true, guest = true },
    { kind = 'block', pos = [0, 0, -5], size = [60, 30, 0.1], body = 'none', surface = 'glow', color = '#ff0000', seen_by = 'player' },
    { kind = 'block', pos = [0, 0, -6], size = [60, 30, 0.1], body = 'none', surface = 'glow', color = '#00ff00', seen_by = 'guest' },
]";

fn on_guests_window(rig: &Rig, action: &str) -> Result<String> {
    let search = ["search", "--sync", "--name", "Onigokko guest"];
    rig.tool("xdotool", &Vec::from_iter(search.into_iter().chain(action.split(' '))))
}

/// Waits until the screen has many pixels that are bright in only this colour channel.
fn until_screen_shows(rig: &Rig, channel: usize) -> Result<()> {
    let is_pure = |pixel: [u8; 3]| (0..3).all(|other| (pixel[other] > 150) == (other == channel));
    wait_for("a wall's colour", PATIENCE, || {
        let count = rig.screenshot()?.pixels().filter(|pixel| is_pure(pixel.0)).count();
        Ok((count > 5000).then_some(()))
    })
}

#[test]
fn each_seat_has_its_own_devices_and_picture_and_the_guest_can_drop_out() -> Result<()> {
    let mut rig = small_rig()?;
    let scene = rig.folder().join("two.toml");
    let recording = rig.folder().join("two.onirec");
    fs::write(&scene, SCENE)?;
    let arguments =
        [scene.to_str().unwrap(), "--xr", "--guest", "--record", recording.to_str().unwrap()];
    let mut game = Game::play(&rig, &arguments)?;
    on_guests_window(&rig, "windowsize --sync 320 180 windowmove 0 0 windowraise")?;
    until_screen_shows(&rig, 0)?;
    until_screen_shows(&rig, 1)?;

    let mut pad = rig.plug_gamepad()?;
    game.until_said("gamepad connected", 1)?;
    pad.set(Axis::LeftX, 1.0)?;
    let tick = game.until("the gamepad to move the guest", |tick| tick.pos("pawn").x > 4.0)?;
    assert!(tick.pos("player").x.abs() < 0.01);

    // The guest stops, but keeps the seat and the keyboard.
    game.hear_after("gamepad disconnected", || {
        pad.unplug();
        Ok(())
    })?;
    let stopped = game.after(120)?.pos("pawn");
    rig.left.stick = [-1.0, 0.0];
    rig.send()?;
    let tick =
        game.until("the controller to move the player", |tick| tick.pos("player").x < -1.0)?;
    assert_eq!(tick.pos("pawn"), stopped);
    on_guests_window(&rig, "windowfocus --sync keydown s")?;
    game.until("the keyboard to move the guest", |tick| tick.pos("pawn").z > 0.5)?;

    // A hidden window holds nothing back, and a closed one gives the seat up.
    on_guests_window(&rig, "keyup s windowunmap --sync")?;
    game.after(60)?;
    assert!(!game.has_seen("guest_left"));
    on_guests_window(&rig, "windowmap --sync")?;
    close_window(&rig, "Onigokko guest")?;
    game.until_event("guest_left")?;
    game.after(30)?;
    game.leave_headset()?;

    let verified = rig.unchecked_command(game_binary()?).arg("replay").arg(recording).status()?;
    ensure!(verified.success(), "the recording does not verify");
    Ok(())
}

#[test]
fn a_bot_hides_from_a_lone_player_in_the_headset() -> Result<()> {
    let rig = small_rig()?;
    let mut game = Game::play(&rig, &["tag", "--xr"])?;
    let start = game.after(1)?.pos("guest");
    game.until("the bot to walk", |tick| tick.pos("guest").distance(start) > 0.3)?;
    game.leave_headset()
}

#[test]
fn with_only_a_window_the_guest_plays_against_a_bot() -> Result<()> {
    let rig = Rig::start(Options { runtime: false, ..Options::default() })?;
    let xdotool = |words: &str| rig.tool("xdotool", &words.split(' ').collect::<Vec<_>>());
    let mut game = Game::play(&rig, &["tag", "--guest"])?;
    xdotool("search --name Onigokko windowsize --sync 320 180 windowfocus --sync")?;
    let start = game.after(1)?;
    let turned = game.until("the bot to look about", |tick| {
        (tick.yaw("head") - start.yaw("head")).abs() > 30.0
    })?;
    assert_eq!(turned.pos("guest"), start.pos("guest"));

    xdotool("keydown w")?;
    let moved = game.until("the key to move the guest", |tick| tick.is("guest", "walk"))?;
    assert!(moved.pos("player").length() < 0.01);
    xdotool("keyup w")?;
    game.quit(&[Layer::Vulkan])
}
