//! The example games in the headset.

use anyhow::Result;
use onigokko_rig::{Layer, built, ensure_validated};

use crate::game::{Game, small_rig};
use crate::replay::trace_of;

#[test]
fn darumas_statue_walks_only_while_the_head_is_turned_away() -> Result<()> {
    // `cargo xtask cross outside` builds a copy of its own.
    let program = built(&std::env::var("ONIGOKKO_DARUMA").unwrap_or("daruma".into()))?;
    let mut rig = small_rig()?;
    let recording = rig.folder().join("run.onirec");
    let arguments = ["--xr", "--record", recording.to_str().unwrap()];
    let mut game = Game::start(&rig, &mut rig.command(&program), &arguments)?;
    for (yaw, speed) in [(0.0, 0.0), (100.0, 1.0), (0.0, 0.0)] {
        rig.head.yaw = yaw;
        rig.send()?;
        game.until("the head to turn", |tick| (tick.yaw("head") - yaw).abs() < 1.0)?;
        let (before, after) = (game.after(30)?, game.after(30)?);
        assert!((after.velocity_since(&before, "statue").length() - speed).abs() < 0.05, "{yaw}");
    }
    assert!(game.process.terminate()?.success());
    ensure_validated(&game.process.output()?, &[Layer::Vulkan, Layer::OpenXr])?;
    let played: Vec<_> = game.ticks().into_iter().map(|tick| tick.0).collect();
    assert!(trace_of(&program, &["replay"], &recording)? == played);
    Ok(())
}
