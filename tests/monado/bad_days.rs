//! What goes wrong in the middle of a game.

use std::path::Path;

use anyhow::{Context, Result};
use glam::vec3;
use onigokko_rig::{Fault, Pose, Rig, game_binary};

use crate::game::{Game, PATIENCE, Tick, small_rig};

const CONNECTED: &str = "playing in ";
const HALF_A_SECOND: usize = 45;

#[test]
fn a_runtime_that_is_killed_or_lost_comes_back_to_the_same_world() -> Result<()> {
    let mut rig = small_rig()?;
    let faults = rig.faults()?;
    let mut game = Game::afflicted(&rig, &faults, &["oni"])?;
    let arrived =
        game.until("the oni to arrive", |tick| tick.number() > 90 && tick.is("oni", "idle"))?;
    rig.right.trigger = 1.0;
    rig.send()?;
    game.after(30)?;

    rig.kill_runtime();
    game.until_said("waiting for the headset: no OpenXR runtime is running", 1)?;
    rig.right.trigger = 0.0;
    rig.start_runtime()?;
    game.until_said(CONNECTED, 2)?;
    game.after(30)?;
    game.hear_after(CONNECTED, || faults.start(Fault::LossPending))?;
    assert_eq!(game.after(30)?.pos("oni"), arrived.pos("oni"));
    assert!(!game.has_seen("thrown"));
    game.assert_unbroken();

    game.hear_after("waiting for the headset", || {
        rig.kill_runtime();
        Ok(())
    })?;
    game.leave_headset()
}

#[test]
fn a_night_pauses_while_nobody_can_see_it_and_then_counts_in_again() -> Result<()> {
    let rig = small_rig()?;
    let faults = rig.faults()?;
    faults.start(Fault::SoundDevice("{22-bb}"))?;
    let mut game = Game::afflicted(&rig, &faults, &["shrine", "--verbose"])?;
    assert_eq!(game.times_said(r#"the headset's sound device is Id("{22-bb}")"#)?, 1);

    // The session stays FOCUSED under the last two faults.
    for (fault, sign) in [
        (Fault::OffTheHead, "the session is IDLE"),
        (Fault::ShouldNotRender, "faults: frame empty"),
        (Fault::UserAbsent, "the headset is worn: false"),
    ] {
        game.hear_after(sign, || faults.start(fault))?;
        // Frames go on unless the session has stopped. Only a tick can hurt the player.
        let wait_for_frames = |game: &mut Game, frames| {
            if fault == Fault::OffTheHead { Ok(()) } else { game.after_frames(frames) }
        };
        wait_for_frames(&mut game, 2)?;
        let paused_at = game.ticks().len();
        wait_for_frames(&mut game, 10)?;
        game.hear_after("counting in: 3", || {
            faults.end(fault);
            Ok(())
        })?;
        assert_eq!(game.ticks().len(), paused_at, "{fault:?}");
        game.after(10)?;
    }
    assert_eq!(game.times_said(CONNECTED)?, 1);
    game.assert_unbroken();
    game.hear_after("the session is IDLE", || faults.start(Fault::OffTheHead))?;
    game.leave_headset()
}

#[test]
fn bad_poses_submit_nothing_and_a_recentring_recentres_the_game() -> Result<()> {
    let mut rig = small_rig()?;
    let faults = rig.faults()?;
    let mut game = Game::afflicted(&rig, &faults, &["oni"])?;
    for fault in [Fault::HeadLost, Fault::HeadZeroed] {
        game.hear_after("faults: frame empty", || faults.start(fault))?;
        let tick = game.after(20)?;
        assert_eq!(tick.0["head"]["tracked"], false, "{fault:?}");
        assert_eq!(tick.pos("head"), vec3(0.0, 1.6, 0.0), "{fault:?}");
        game.hear_after("faults: frame one swapchain", || {
            faults.end(fault);
            Ok(())
        })?;
    }

    // A hand that had jumped to the origin would throw from the floor, and at its last speed.
    (rig.right.trigger, rig.right.velocity) = (1.0, [0.0, 9.0, 0.0]);
    rig.send()?;
    game.after(20)?;
    faults.start(Fault::ControllersLost)?;
    game.after(30)?;
    rig.right.trigger = 0.0;
    rig.send()?;
    game.until_event("hit")?;
    let first_sight = game.ticks().into_iter().find(|tick| tick.is("ball", "flying")).unwrap();
    assert!(first_sight.pos("ball").y > 1.2);
    game.until_said("faults: pulse", 1)?;

    rig.head = Pose { position: [1.0, 1.6, 0.5], yaw: 70.0, pitch: 0.0 };
    rig.send()?;
    game.until("the head to move", |tick| tick.yaw("head") > 69.0)?;
    // STAGE is not the space in use, and LOCAL_FLOOR moves only two seconds after it says so.
    for space_and_delay in ["3 0", "1000426000 2"] {
        game.hear_after("faults: recentres", || faults.start(Fault::Recentre(space_and_delay)))?;
        assert!(game.after(10)?.yaw("head") > 69.0, "{space_and_delay}");
    }
    let is_turned_on_the_spot = |tick: &Tick| {
        tick.yaw("head").abs() < 0.5 && tick.pos("head").abs_diff_eq(vec3(1.0, 1.6, 0.5), 0.01)
    };
    game.until("the recentring", is_turned_on_the_spot)?;
    game.leave_headset()
}

#[test]
fn a_refused_time_costs_a_frame_and_not_the_session() -> Result<()> {
    let rig = small_rig()?;
    let faults = rig.faults()?;
    let mut game = Game::afflicted(&rig, &faults, &["oni"])?;
    for call in ["xrLocateViews", "xrLocateSpace", "xrEndFrame"] {
        let fault = Fault::TimeInvalid(call);
        game.hear_after(&format!("refused the time of {call}"), || faults.start(fault))?;
        faults.end(fault);
        game.after(20)?;
    }
    assert_eq!(game.times_said("playing in ")?, 1);
    assert!(game.ticks().iter().all(|tick| tick.0["head"]["tracked"] == true));
    game.leave_headset()
}

#[test]
fn a_shutdown_that_hangs_has_saved_first_and_still_ends() -> Result<()> {
    let rig = small_rig()?;
    let (faults, recording) = (rig.faults()?, rig.folder().join("run.onirec"));
    faults.start(Fault::DestroyHangs)?;
    let mut game = Game::afflicted(
        &rig,
        &faults,
        &["car", "--frames", "12", "--record", recording.to_str().unwrap()],
    )?;
    assert!(game.process.wait(PATIENCE)?.success());
    assert_eq!(game.times_said("the OpenXR runtime has hung")?, 1);
    assert_eq!(ticks_verified(&rig, &recording)?, game.ticks().len());
    Ok(())
}

#[test]
fn a_runtime_that_hangs_in_play_cannot_keep_the_game_or_its_recording() -> Result<()> {
    let rig = small_rig()?;
    let (faults, recording) = (rig.faults()?, rig.folder().join("run.onirec"));
    let mut game =
        Game::afflicted(&rig, &faults, &["car", "--record", recording.to_str().unwrap()])?;
    game.after(200)?;
    game.hear_after("faults: wait hangs", || faults.start(Fault::WaitHangs))?;
    assert!(game.process.terminate()?.success());
    assert_eq!(game.times_said("the OpenXR runtime has hung")?, 1);
    assert!(ticks_verified(&rig, &recording)? + HALF_A_SECOND >= game.ticks().len());
    Ok(())
}

#[test]
fn five_sessions_that_never_begin_end_the_game_with_status_3() -> Result<()> {
    let rig = small_rig()?;
    let faults = rig.faults()?;
    faults.start(Fault::BeginFails)?;
    let mut command = rig.command(game_binary()?);
    let mut game = Game::start(&rig, faults.afflict(&mut command), &["car", "--xr"])?;
    assert_eq!(game.process.wait(PATIENCE)?.code(), Some(3));
    assert_eq!(game.times_said(CONNECTED)?, 5);
    assert_eq!(game.times_said("the game is paused until the headset is back")?, 4);
    Ok(())
}

fn ticks_verified(rig: &Rig, recording: &Path) -> Result<usize> {
    let verdict =
        rig.tool(game_binary()?.to_str().unwrap(), &["replay", recording.to_str().unwrap()])?;
    let span = verdict.split_once("ticks 0 to ").and_then(|(_, rest)| rest.split_once(" verified"));
    Ok(span.with_context(|| verdict.clone())?.0.parse()?)
}
