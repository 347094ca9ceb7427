//! Playing with one button: simple controllers, and bare hands.

use std::fs;

use anyhow::Result;
use glam::vec3;
use onigokko_rig::{Fault, Options, Pose, Rig, wait_for};

use crate::game::{Game, PATIENCE, small_rig};
use crate::screen::{cards, skin};

#[test]
fn simple_controllers_teleport_throw_and_open_the_menu_from_the_wrist() -> Result<()> {
    let mut rig = small_rig()?;
    let faults = rig.faults()?;
    faults.start(Fault::OnlyProfiles("simple_controller"))?;
    let mut game = Game::afflicted(&rig, &faults, &["course"])?;
    let mut click = |game: &mut Game, position, pitch| -> Result<()> {
        rig.right.pose = Pose { position, yaw: 0.0, pitch };
        rig.send()?;
        game.after(25)?;
        rig.right.trigger = 1.0;
        rig.send()?;
        game.after(25)?;
        rig.right.trigger = 0.0;
        rig.send()
    };
    click(&mut game, [0.2, 1.3, -0.4], 30.0)?;
    game.until_event("thrown")?;
    click(&mut game, [0.2, 1.3, -0.4], -70.0)?;
    game.until_event("teleported")?;
    // Straight down onto the wrist panel's low keys, over the left hand at (-0.2, 1.3, -0.4).
    click(&mut game, [-0.259, 1.55, -0.241], -90.0)?;
    game.until_event("jumped")?;
    rig.right.pose.position = [-0.141, 1.55, -0.241];
    rig.send()?;
    game.after(25)?;
    game.hear_after("the menu is at Paused", || {
        rig.right.trigger = 1.0;
        rig.send()
    })?;
    game.leave_headset()
}

#[test]
fn a_bare_hand_is_drawn_only_in_focus_pokes_the_panel_and_pinches_to_throw() -> Result<()> {
    let mut rig = Rig::start(Options { scale_percent: 25, ..Options::default() })?;
    let (faults, scene) = (rig.faults()?, rig.folder().join("panel.toml"));
    // A panel so large and level that a hand which sinks through it must cross a key.
    let panel = "{ kind = 'panel', pos = [0, 1, 0.3], yaw = 180, panel = { width = 3, height = 1.2, tilt = 90 } }, ";
    fs::write(
        &scene,
        cards(&[(vec3(0.0, 5.0, -9.0), "#808080")])
            .replace("entity = [", &format!("entity = [{panel}")),
    )?;
    (rig.left.active, rig.right.active) = (false, false);
    rig.send()?;
    let mut game = Game::afflicted(&rig, &faults, &[scene.to_str().unwrap()])?;
    game.after(30)?;
    let without = skin(&rig.screenshot()?);
    (rig.right.hand_tracked, rig.right.pose) = (true, Pose::at([0.05, 1.45, -0.35]));
    rig.send()?;
    let hand_is = |shown| {
        wait_for("the hand to come or go", PATIENCE, || {
            Ok(((skin(&rig.screenshot()?) > without + 100) == shown).then_some(()))
        })
    };
    hand_is(true)?;
    faults.start(Fault::Unfocused)?;
    hand_is(false)?;
    faults.end(Fault::Unfocused);
    hand_is(true)?;

    faults.start(Fault::Pinch)?;
    game.after(25)?;
    faults.end(Fault::Pinch);
    game.until_event("thrown")?;
    assert!(!game.has_seen("pressed"));
    for step in 0..10 {
        rig.right.pose = Pose::at([0.0, 1.2 - 0.04 * step as f32, -0.62]);
        rig.send()?;
        game.after(10)?;
    }
    assert!(game.has_seen("pressed"));
    game.leave_headset()
}
