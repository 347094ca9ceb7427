//! From the title into the game.

use std::fs;
use std::time::Instant;

use anyhow::Result;
use onigokko_rig::{Axis, Button, Gamepad, Pose, Rig, game_binary, wait_for};

use crate::game::{Game, PATIENCE, small_rig};

const RECHARGE_TICKS: u64 = 120;
const MENU: &str = "the menu is at";

fn open_the_title(rig: &Rig) -> Result<Game> {
    let mut game = Game::start(rig, &mut rig.command(game_binary()?), &["--xr", "-vv"])?;
    game.process.wait_for_output("the session is FOCUSED")?;
    assert!(game.ticks().is_empty(), "the title's demo is no part of the run");
    Ok(game)
}

fn assert_a_first_defeat(game: &mut Game) -> Result<()> {
    game.until_event("defeated")?;
    let tick = game.until("the points", |tick| tick.0["game"]["score"].as_u64() >= Some(50))?;
    assert_eq!(tick.0["game"]["lanterns"], 5);
    Ok(())
}

#[test]
fn controllers_go_from_the_title_to_a_first_defeat_by_really_throwing() -> Result<()> {
    let mut rig = small_rig()?;
    rig.skip_welcome()?;
    let mut game = open_the_title(&rig)?;
    // The hand sways until the menu has seen it move, and then rises to the first row.
    let started = Instant::now();
    wait_for("the ray to take the focus", PATIENCE, || {
        rig.right.pose =
            Pose::at([0.1, 1.48 + 0.04 * (started.elapsed().as_secs_f32() * 3.0).sin(), -0.3]);
        rig.send()?;
        Ok((game.times_said("Title: Keep the mountain temple")? > 0).then_some(()))
    })?;
    rig.right.pose = Pose::at([0.1, 1.6, -0.3]);
    game.hear_after("Title: Keep the shrine", || rig.send())?;
    rig.right.trigger = 1.0;
    rig.send()?;
    game.until("the oni", |tick| tick.is("novice", "idle"))?;

    for _ in 0..2 {
        // The hand points at the sky, so only its swing can carry the ball to the oni.
        (rig.right.trigger, rig.right.velocity) = (0.0, [0.0; 3]);
        rig.send()?;
        game.after(RECHARGE_TICKS)?;
        (rig.right.pose, rig.right.trigger) =
            (Pose { position: [0.25, 1.7, 0.1], yaw: 0.0, pitch: 80.0 }, 1.0);
        rig.send()?;
        game.after(25)?;
        (rig.right.pose.position, rig.right.velocity) = ([0.2, 1.6, -0.2], [0.3, 0.6, -4.0]);
        rig.send()?;
        game.after(25)?;
    }
    rig.right.trigger = 0.0;
    rig.send()?;
    assert_a_first_defeat(&mut game)?;
    game.leave_headset()
}

/// Presses a button until the menu has answered with `place`, and lets go.
fn pick(game: &mut Game, pad: &mut Gamepad, button: Button, place: &str) -> Result<()> {
    game.hear_after(&format!("{MENU} {place}"), || pad.press(button))?;
    pad.release(button)
}

#[test]
fn a_gamepad_alone_goes_from_the_title_to_a_first_defeat_and_saves_a_setting() -> Result<()> {
    let mut rig = small_rig()?;
    // The controllers stay on, unused, as they would on a desk.
    rig.head.pitch = -8.0;
    rig.send()?;
    let mut game = open_the_title(&rig)?;
    let mut pad = rig.plug_gamepad()?;
    game.process.wait_for_output("gamepad connected")?;
    // The first run asks about comfort.
    game.hear_after("How do you like to move?: Continue", || pad.set(Axis::DpadY, 1.0))?;
    pad.set(Axis::DpadY, 0.0)?;
    pick(&mut game, &mut pad, Button::A, "Title: Keep the shrine")?;
    game.after_frames(3)?;
    pad.press(Button::A)?;
    game.until("the oni", |tick| tick.is("novice", "idle"))?;
    pad.release(Button::A)?;
    for _ in 0..2 {
        game.after(RECHARGE_TICKS)?;
        pad.set(Axis::RightTrigger, 1.0)?;
        game.after(25)?;
        pad.set(Axis::RightTrigger, 0.0)?;
    }
    assert_a_first_defeat(&mut game)?;

    pick(&mut game, &mut pad, Button::Start, "Paused: Resume")?;
    let paused_at = game.ticks().len();
    for row in ["Paused: Recentre", "Paused: Settings"] {
        pad.set(Axis::DpadY, -1.0)?;
        game.until_said(row, 1)?;
        pad.set(Axis::DpadY, 0.0)?;
    }
    pick(&mut game, &mut pad, Button::A, "Settings: Comfort")?;
    pick(&mut game, &mut pad, Button::A, "Comfort: Turning")?;
    pick(&mut game, &mut pad, Button::A, "Comfort: Turning Smooth")?;
    pick(&mut game, &mut pad, Button::B, "Settings")?;
    let step = |game: &mut Game, pad: &mut Gamepad, axis, way, row| -> Result<()> {
        game.hear_after(row, || pad.set(axis, way))?;
        pad.set(axis, 0.0)
    };
    step(&mut game, &mut pad, Axis::DpadY, 1.0, "Settings: Back")?;
    step(&mut game, &mut pad, Axis::DpadY, 1.0, "Settings: Two players")?;
    step(&mut game, &mut pad, Axis::DpadY, 1.0, "Settings: Accessibility")?;
    step(&mut game, &mut pad, Axis::DpadY, 1.0, "Settings: Headset")?;
    pick(&mut game, &mut pad, Button::A, "Headset: Render scale")?;
    step(&mut game, &mut pad, Axis::DpadX, -1.0, "Render scale 90%")?;
    for row in ["Least scale", "Refresh rate", "Mirror window", "Depth layer On"] {
        step(&mut game, &mut pad, Axis::DpadY, -1.0, row)?;
    }
    pick(&mut game, &mut pad, Button::A, "Headset: Depth layer Off")?;
    pick(&mut game, &mut pad, Button::B, "Settings")?;
    assert_eq!(game.times_said("playing in ")?, 1, "a setting needs no new session");
    pick(&mut game, &mut pad, Button::B, "Paused")?;
    assert_eq!(game.ticks().len(), paused_at);
    pad.press(Button::Start)?;
    pad.set(Axis::RightX, 0.4)?;
    game.until("a smooth turn", |tick| tick.yaw("head") < -5.0)?;
    game.leave_headset()?;
    assert!(
        fs::read_to_string(rig.folder().join(".config/onigokko/settings.toml"))?
            .contains("smooth_turn = true")
    );
    let progress = fs::read_to_string(rig.folder().join(".local/share/onigokko/progress.toml"))?;
    assert!(progress.contains("asked_about_comfort = true"), "{progress}");
    assert!(progress.contains("\"throw\""), "the first lesson is remembered: {progress}");
    Ok(())
}

#[test]
fn a_scene_that_the_menu_chooses_is_loaded_behind_it_and_then_begins() -> Result<()> {
    let rig = small_rig()?;
    let mut game = Game::play(&rig, &["car", "--xr", "--verbose"])?;
    let mut pad = rig.plug_gamepad()?;
    game.process.wait_for_output("gamepad connected")?;
    pick(&mut game, &mut pad, Button::Start, "Paused: Resume")?;
    for row in ["Paused: Quit", "Paused: Title", "Paused: Scenes"] {
        game.hear_after(row, || pad.set(Axis::DpadY, 1.0))?;
        pad.set(Axis::DpadY, 0.0)?;
    }
    pick(&mut game, &mut pad, Button::A, "Scenes: One oni")?;
    game.hear_after("loading oni behind the menu", || pad.press(Button::A))?;
    game.until("the oni to walk", |tick| tick.is("oni", "walk"))?;
    assert!(game.ticks()[0].of("oni").is_null());
    game.assert_unbroken();
    game.leave_headset()
}

#[test]
fn a_night_in_a_level_plays_in_japanese_and_its_stairs_are_climbed() -> Result<()> {
    let mut rig = small_rig()?;
    let mut game = Game::play(&rig, &["terraces", "--xr", "--language", "ja"])?;
    // To the foot of the western flight, and then up it.
    (rig.head.yaw, rig.left.stick) = (52.0, [0.0, 1.0]);
    rig.send()?;
    game.until("the foot of the stairs", |tick| tick.pos("player").x < -5.3)?;
    rig.head.yaw = 0.0;
    rig.send()?;
    game.until("the climb", |tick| tick.pos("player").y > 0.8)?;
    game.leave_headset()
}
