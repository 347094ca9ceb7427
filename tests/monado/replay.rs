//! A run in the headset, recorded and played again.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use onigokko_rig::{Layer, Pose, Rig, ensure_validated, game_binary};
use serde_json::Value;

use crate::game::{Game, PATIENCE, small_rig};

/// The trace of a command that needs no headset.
pub fn trace_of(program: &Path, arguments: &[&str], file: &Path) -> Result<Vec<Value>> {
    let output = Command::new(program).args(arguments).arg(file).args(["--trace", "-"]).output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout)?.lines().map(|line| Ok(serde_json::from_str(line)?)).collect()
}

fn headless(arguments: &[&str], file: &Path) -> Result<Vec<Value>> {
    trace_of(&game_binary()?, arguments, file)
}

fn flight_recording(game: &Game) -> Result<PathBuf> {
    let output = game.process.output()?;
    Ok(output
        .lines()
        .find_map(|line| line.split("this run is kept in ").nth(1))
        .context("no flight recorder")?
        .into())
}

fn fidget(rig: &mut Rig, game: &mut Game, beats: std::ops::Range<u8>) -> Result<()> {
    for beat in beats {
        let sway = f32::from(beat).sin();
        rig.head = Pose { position: [sway * 0.3, 1.5, 0.1], yaw: sway * 40.0, pitch: -sway * 9.0 };
        rig.left.pose = Pose { position: [-0.3, 1.2, sway * 0.2], yaw: 5.0, pitch: sway * 30.0 };
        rig.right.pose =
            Pose { position: [0.2, 1.3 + sway * 0.1, -0.4], yaw: -sway * 20.0, pitch: 3.0 };
        (rig.right.trigger, rig.right.velocity) = (f32::from(beat % 2), [sway, 1.0, -3.0]);
        (rig.left.stick, rig.left.squeeze) = ([sway, 0.7], f32::from(beat % 4 / 2));
        rig.send()?;
        game.after(25)?;
    }
    Ok(())
}

#[test]
fn a_headset_run_with_a_pause_replays_to_the_same_hash_at_every_tick() -> Result<()> {
    let mut rig = small_rig()?;
    let (recording, script) = (rig.folder().join("run.onirec"), rig.folder().join("run.toml"));
    let mut game = Game::play(
        &rig,
        &["shrine", "--xr", "--verbose", "--record", recording.to_str().unwrap()],
    )?;
    fidget(&mut rig, &mut game, 0..6)?;
    let thief = rig.steal_focus()?;
    game.process.wait_for_output("FOCUSED\nDEBUG the session is VISIBLE")?;
    thief.give_back();
    fidget(&mut rig, &mut game, 6..10)?;
    assert!(game.process.terminate()?.success() && game.has_seen("thrown"));

    let played: Vec<_> = game.ticks().into_iter().map(|tick| tick.0).collect();
    assert!(played.len() > 250);
    assert!(headless(&["replay", "--to-script", script.to_str().unwrap()], &recording)? == played);
    assert!(headless(&["sim", "--script"], &script)? == played);
    assert!(headless(&["replay"], &flight_recording(&game)?)? == played);

    for (screen, layers) in
        [("--xr", &[Layer::Vulkan, Layer::OpenXr][..]), ("--desktop", &[Layer::Vulkan])]
    {
        let mut viewer = rig.spawn(
            rig.command(game_binary()?)
                .arg("replay")
                .arg(&recording)
                .args([screen, "--at", "2", "--frames", "4"]),
        )?;
        assert!(viewer.wait(PATIENCE)?.success());
        ensure_validated(&viewer.output()?, layers)?;
    }
    Ok(())
}

#[test]
fn after_kill_9_the_flight_recorder_has_all_but_the_last_second() -> Result<()> {
    let rig = small_rig()?;
    let mut game = Game::play(&rig, &["oni", "--xr"])?;
    game.after(200)?;
    ensure!(
        Command::new("sh")
            .args(["-c", &format!("kill -9 {}", game.process.id())])
            .status()?
            .success()
    );
    assert_eq!(game.process.wait(PATIENCE)?.code(), None);
    let (played, kept) =
        (game.ticks().len(), headless(&["replay"], &flight_recording(&game)?)?.len());
    assert!(kept + 90 > played, "{kept} of {played}");
    Ok(())
}
