//! Real grips and tracked hands take things, and the runs verify headless.

use std::path::Path;

use anyhow::Result;
use onigokko_rig::{Layer, Rig, built, ensure_validated};

use crate::game::{Game, small_rig};
use crate::replay::trace_of;

struct Player {
    rig: Rig,
    game: Game,
}

impl Player {
    fn start(program: &Path, scene: &str) -> Result<Self> {
        let rig = small_rig()?;
        let recording = rig.folder().join("run.onirec");
        let arguments = [scene, "--xr", "--verbose", "--record", recording.to_str().unwrap()];
        let mut game = Game::start(&rig, &mut rig.command(program), &arguments)?;
        game.after(10)?;
        Ok(Self { rig, game })
    }

    /// Puts the right controller somewhere, and waits for what it holds to come to rest.
    fn go(&mut self, position: [f32; 3]) -> Result<&mut Self> {
        self.rig.right.pose.position = position;
        self.rig.send()?;
        self.game.after(70)?;
        Ok(self)
    }

    fn grip(&mut self, squeeze: f32, thing: &str) -> Result<&mut Self> {
        self.rig.right.squeeze = squeeze;
        self.rig.send()?;
        self.game.until(thing, |tick| tick.is(thing, "held") == (squeeze > 0.0))?;
        Ok(self)
    }

    fn verify(mut self, program: &Path) -> Result<()> {
        assert!(self.game.process.terminate()?.success());
        ensure_validated(&self.game.process.output()?, &[Layer::Vulkan, Layer::OpenXr])?;
        let played: Vec<_> = self.game.ticks().into_iter().map(|tick| tick.0).collect();
        assert!(trace_of(program, &["replay"], &self.rig.folder().join("run.onirec"))? == played);
        Ok(())
    }
}

#[test]
fn a_controller_rings_a_peg() -> Result<()> {
    let program = built("wanage")?;
    let mut it = Player::start(&program, "stall")?;
    it.go([0.27, 0.85, -0.74])?;
    it.rig.right.squeeze = 1.0;
    it.go([0.27, 0.85, -0.74])?.go([0.22, 1.2, -0.7])?;
    it.rig.right.velocity = [0.0, 2.1, -1.95];
    it.go([0.22, 1.2, -0.7])?.rig.right.squeeze = 0.0;
    it.rig.send()?;
    it.game.until("the score", |tick| tick.0["game"]["score"] == 10)?;
    it.verify(&program)
}

#[test]
fn a_controller_takes_the_key_keeps_it_through_a_pause_and_opens_the_door() -> Result<()> {
    let program = built("onigokko")?;
    let mut it = Player::start(&program, "workshop")?;
    it.go([0.0, 0.78, -0.47])?.grip(1.0, "drawer")?.go([0.0, 0.78, -0.2])?.grip(0.0, "drawer")?;
    it.go([0.0, 0.8, -0.36])?.grip(1.0, "key")?.go([0.0, 1.2, -0.36])?;

    let thief = it.rig.steal_focus()?;
    it.game.process.wait_for_output("FOCUSED\nDEBUG the session is VISIBLE")?;
    thief.give_back();
    it.go([1.0, 1.25, -2.25])?;
    assert!(it.game.after(1)?.is("key", "held"));

    it.grip(0.0, "key")?.game.until_event("socketed")?;
    it.go([1.32, 1.0, -2.38])?.grip(1.0, "door")?.go([1.5, 1.0, -2.9])?.go([2.3, 1.0, -3.2])?;
    it.game.until("an open door", |tick| tick.yaw("door") < -99.0)?;
    it.verify(&program)
}

#[test]
fn a_bare_hand_takes_a_cube_by_a_grasp() -> Result<()> {
    let program = built("onigokko")?;
    let mut it = Player::start(&program, "workshop")?;
    (it.rig.right.active, it.rig.right.hand_tracked) = (false, true);
    it.go([0.0, 1.12, -0.62])?.rig.right.curl = 1.0;
    it.rig.send()?;
    let taken = it.game.until("the cube", |tick| tick.is("gold cube", "held"))?;
    let lifted = it.go([0.0, 1.42, -0.62])?.game.after(1)?;
    assert!((lifted.pos("gold cube").y - taken.pos("gold cube").y - 0.3).abs() < 0.1);
    it.rig.right.curl = 0.0;
    it.rig.send()?;
    it.game.until_event("released")?;
    it.verify(&program)
}
