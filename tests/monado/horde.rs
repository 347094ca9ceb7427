//! The benchmark, and what a headset does when the GPU cannot keep up.

use anyhow::{Context, Result};
use onigokko_rig::{Fault, Layer, Options, Rig, ensure_validated, game_binary};
use serde_json::Value;

use crate::game::{Game, PATIENCE, small_rig};

#[test]
fn the_benchmark_runs_one_tick_a_frame_and_tells_our_threads_from_the_drivers() -> Result<()> {
    let rig = small_rig()?;
    let arguments = ["bench", "--count", "20", "--warmup", "2", "--frames", "6"];
    let mut bench = rig.spawn(rig.command(game_binary()?).args(arguments))?;
    assert!(bench.wait(PATIENCE)?.success());
    let output = bench.output()?;
    let line = output.lines().find(|line| line.starts_with('{')).context("no figures")?;
    let figures: Value = serde_json::from_str(line)?;
    assert!(figures["frames"] == 6 && output.contains("end state: 8 steps"), "{output}");
    let [app, all] = ["app_cpu_ms", "process_cpu_ms"].map(|key| figures[key].as_f64().unwrap());
    assert!(0.0 < app && app < all, "{figures}");
    ensure_validated(&output, &[Layer::Vulkan, Layer::OpenXr])
}

#[test]
fn empty_frames_are_measured_and_are_valid() -> Result<()> {
    let rig = small_rig()?;
    let mut bench = rig.spawn(
        rig.command(game_binary()?).args("bench --empty --warmup 2 --frames 6".split(' ')),
    )?;
    assert!(bench.wait(PATIENCE)?.success());
    let output = bench.output()?;
    assert!(output.contains("{\"count\":0,\"frames\":6,"), "{output}");
    ensure_validated(&output, &[Layer::Vulkan, Layer::OpenXr])
}

#[test]
fn a_late_gpu_shrinks_the_picture_that_the_runtime_is_given() -> Result<()> {
    let rig = Rig::start(Options::default())?;
    let faults = rig.faults()?;
    // SteamVR's name makes each frame copy the shrunken picture to a swapchain for each eye.
    faults.start(Fault::RuntimeName("SteamVR/OpenXR"))?;
    let mut game = Game::afflicted(&rig, &faults, &["oni", "--least-scale", "0.5", "--debug"])?;
    game.until_said("faults: width 480", 1)?;
    game.until_said("faults: width 240", 1)?;
    game.leave_headset()
}

#[test]
fn the_next_frame_is_waited_for_while_a_slow_one_ends_and_a_stop_leaves_none_open() -> Result<()> {
    let rig = Rig::start(Options::default())?;
    let faults = rig.faults()?;
    let mut game = Game::afflicted(&rig, &faults, &["oni"])?;
    game.until_said("faults: wait overlaps the last frame", 1)?;
    game.after(30)?;
    game.hear_after("the session is IDLE", || faults.start(Fault::OffTheHead))?;
    assert_eq!(game.times_said("faults: stops with frames open: 0")?, 1);
    game.hear_after("faults: wait follows the last frame", || {
        faults.end(Fault::OffTheHead);
        Ok(())
    })?;
    game.after(10)?;
    game.assert_unbroken();
    game.leave_headset()
}
