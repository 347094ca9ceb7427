//! Controllers and gamepads, from the device to the world.

use anyhow::Result;
use glam::{Vec3, vec3};
use onigokko_rig::{Axis, Button, Fault, Pose};

use crate::game::{Game, small_rig};

/// Waits for the car to be driven, and gives its velocity from then on.
fn driving(game: &mut Game) -> Result<Vec3> {
    let start = game.until("the car to drive", |tick| tick.is("car", "drive"))?;
    Ok(game.after(30)?.velocity_since(&start, "car"))
}

fn assert_stops(game: &mut Game) -> Result<()> {
    let stopped = game.until("the car to stop", |tick| tick.is("car", "idle"))?;
    assert!(game.after(45)?.pos("car").abs_diff_eq(stopped.pos("car"), 0.001));
    Ok(())
}

#[test]
fn a_controllers_stick_and_then_a_hot_plugged_gamepad_drive_the_car() -> Result<()> {
    let mut rig = small_rig()?;
    let mut game = Game::play(&rig, &["car", "--xr"])?;
    rig.left.stick = [0.0, 1.0];
    rig.send()?;
    assert!(driving(&mut game)?.abs_diff_eq(vec3(0.0, 0.0, -0.3), 0.005));
    rig.left.stick = [0.05, 0.05];
    rig.send()?;
    assert_stops(&mut game)?;

    for (plugged, axis, throttle) in [(1, Axis::LeftY, -1.0), (2, Axis::DpadY, 1.0)] {
        let mut pad = rig.plug_gamepad()?;
        game.until_said("gamepad connected", plugged)?;
        // A pad that comes back must not remember how it was held.
        assert_stops(&mut game)?;
        pad.set(axis, throttle)?;
        assert!(driving(&mut game)?.abs_diff_eq(vec3(0.0, 0.0, -0.3 * throttle), 0.005));
        pad.unplug();
        assert_stops(&mut game)?;
    }

    // Steam Input shows one pad as two, and both come at once.
    let mut pads = [rig.plug_gamepad()?, rig.plug_gamepad()?];
    game.until_said("gamepad connected", 4)?;
    pads.iter_mut().try_for_each(|pad| pad.set(Axis::LeftY, -0.575))?;
    assert!(driving(&mut game)?.abs_diff_eq(vec3(0.0, 0.0, 0.15), 0.005));
    drop(pads);
    assert_stops(&mut game)?;
    game.leave_headset()
}

#[test]
fn a_controllers_ray_holds_a_panel_arrow_and_the_car_drives() -> Result<()> {
    let mut rig = small_rig()?;
    // Straight above the panel's forward arrow, pointing down.
    rig.right.pose = Pose { position: [0.33, 1.5, -0.44], yaw: 0.0, pitch: -90.0 };
    rig.send()?;
    let mut game = Game::play(&rig, &["car", "--xr"])?;
    assert_stops(&mut game)?;
    rig.right.trigger = 1.0;
    rig.send()?;
    assert!(driving(&mut game)?.abs_diff_eq(vec3(0.0, 0.0, -0.3), 0.005));
    rig.right.trigger = 0.0;
    rig.send()?;
    assert_stops(&mut game)?;
    game.leave_headset()
}

#[test]
fn controllers_walk_turn_jump_throw_and_drive_while_gripping() -> Result<()> {
    let mut rig = small_rig()?;
    let mut game = Game::play(&rig, &["garden", "--xr"])?;
    rig.left.stick = [0.0, -1.0];
    rig.send()?;
    let walking = game.until("the player to walk", |tick| tick.pos("player").z > 1.5)?;
    let later = game.after(20)?;
    assert!(
        later.velocity_since(&walking, "head").abs_diff_eq(Vec3::Z * 2.0, 0.02)
            && later.is("car", "idle")
    );

    rig.left.squeeze = 0.45;
    rig.send()?;
    assert!(driving(&mut game)?.length() > 0.29);
    rig.left.active = false;
    rig.send()?;
    assert_stops(&mut game)?;

    (rig.left.active, rig.left.stick) = (true, [0.0; 2]);
    rig.send()?;
    game.after(45)?;
    (rig.right.stick, rig.right.a, rig.right.trigger) = ([1.0, 0.0], true, 1.0);
    rig.send()?;
    game.until("a snap turn", |tick| (tick.yaw("head") + 30.0).abs() < 0.1)?;
    game.until_event("jumped")?;
    rig.right.trigger = 0.0;
    rig.send()?;
    game.until_event("thrown")?;
    game.leave_headset()
}

#[test]
fn touchs_y_pauses() -> Result<()> {
    let mut rig = small_rig()?;
    let faults = rig.faults()?;
    faults.start(Fault::OnlyProfiles("touch_controller"))?;
    let mut game = Game::afflicted(&rig, &faults, &["oni"])?;
    game.after(10)?;
    rig.left.b = true;
    game.hear_after("Paused", || rig.send())?;
    game.leave_headset()
}

#[test]
fn a_gamepads_buttons_act_and_its_motors_answer() -> Result<()> {
    let rig = small_rig()?;
    let mut game = Game::play(&rig, &["garden", "--xr"])?;
    let mut pad = rig.plug_gamepad()?;
    game.process.wait_for_output("gamepad connected")?;
    pad.set(Axis::RightTrigger, 1.0)?;
    for (button, event) in [(Button::A, "jumped"), (Button::X, "attack"), (Button::Y, "respawned")]
    {
        assert!(!game.has_seen(event));
        pad.press(button)?;
        game.until_event(event)?;
    }
    pad.set(Axis::RightTrigger, 0.0)?;
    game.until_event("thrown")?;
    game.until_said("heavy motor 0.00, light motor 0.40", 1)?;
    pad.press(Button::LeftBumper)?;
    pad.set(Axis::LeftX, 1.0)?;
    game.until("the car to steer", |tick| tick.yaw("car") < -20.0)?;
    game.leave_headset()
}
