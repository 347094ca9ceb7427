//! Real grips and tracked hands take things, and the runs verify headless.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::Result;
use glam::Vec3;
use onigokko_rig::{Layer, Rig, built, ensure_validated, wait_for};

use crate::game::{Game, PATIENCE, Tick, small_rig};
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

    /// Puts the right controller's grip somewhere, and waits for what it holds to come to rest.
    fn go(&mut self, position: [f32; 3]) -> Result<&mut Self> {
        self.rig.right.pivot_about_grip(position, 0.0, 0.0);
        self.settle()
    }

    /// Sends the devices' state, and waits for what the hand holds to come to rest.
    fn settle(&mut self) -> Result<&mut Self> {
        self.rig.send()?;
        self.game.after(70)?;
        Ok(self)
    }

    /// Squeezes the right controller until it holds `thing`, and then relaxes with the fingers
    /// still closed.
    fn take(&mut self, thing: &str) -> Result<&mut Self> {
        self.rig.right.fingers_open = false;
        self.rig.right.squeeze = 1.0;
        self.rig.send()?;
        self.game.until(thing, |tick| tick.is(thing, "held"))?;
        self.rig.right.squeeze = 0.0;
        Ok(self)
    }

    fn let_go(&mut self, thing: &str) -> Result<&mut Self> {
        self.rig.right.squeeze = 0.0;
        self.rig.right.fingers_open = true;
        self.rig.send()?;
        self.game.until(thing, |tick| !tick.is(thing, "held"))?;
        Ok(self)
    }

    /// Keeps the wrist turning about a still grip at `position`, and lets go of `thing` meanwhile.
    /// Returns the last tick in which it was held, and the tick after that.
    fn let_go_while_turning(&mut self, position: [f32; 3], thing: &str) -> Result<[Tick; 2]> {
        const DEGREES_PER_SECOND: f32 = 300.0;
        let opening_tick = self.game.after(1)?.number() + 60;
        let started = Instant::now();
        wait_for("the hand to let go", PATIENCE, || {
            let newest = self.game.until("a tick", |_| true)?;
            let pitch = started.elapsed().as_secs_f32() * DEGREES_PER_SECOND;
            self.rig.right.pivot_about_grip(position, pitch, DEGREES_PER_SECOND);
            self.rig.right.fingers_open = newest.number() >= opening_tick;
            self.rig.send()?;
            Ok((!newest.is(thing, "held")).then_some(()))
        })?;

        let ticks = self.game.ticks();
        let last_held = ticks.iter().rposition(|tick| tick.is(thing, "held")).unwrap();
        Ok([ticks[last_held].clone(), ticks[last_held + 1].clone()])
    }

    fn verify(&mut self, program: &Path) -> Result<()> {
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
    // The grip is on the near side of the ring.
    it.go([0.27, 0.811, -0.641])?;
    it.rig.right.squeeze = 1.0;
    it.settle()?.go([0.22, 1.161, -0.601])?;
    it.rig.right.velocity = [0.0, 2.1, -1.95];
    it.settle()?.rig.right.squeeze = 0.0;
    it.rig.right.fingers_open = true;
    it.rig.send()?;
    it.game.until("the score", |tick| tick.0["game"]["score"] == 10)?;
    it.verify(&program)
}

#[test]
fn a_controller_takes_the_key_keeps_it_through_a_pause_and_opens_the_door() -> Result<()> {
    let program = built("onigokko")?;
    let mut it = Player::start(&program, "workshop")?;
    it.go([0.0, 0.78, -0.47])?.take("drawer")?.go([0.0, 0.78, -0.2])?.let_go("drawer")?;
    it.go([0.0, 0.8, -0.36])?.take("key")?.go([0.0, 1.2, -0.36])?;

    let thief = it.rig.steal_focus()?;
    it.game.process.wait_for_output("FOCUSED\nDEBUG the session is VISIBLE")?;
    thief.give_back();
    it.go([1.0, 1.25, -2.25])?;
    assert!(it.game.after(1)?.is("key", "held"));

    // After a pause, the hand must squeeze again before opening it lets go.
    it.rig.right.squeeze = 1.0;
    it.settle()?.let_go("key")?.game.until_event("socketed")?;
    it.go([1.32, 1.0, -2.38])?.take("door")?.go([1.5, 1.0, -2.9])?.go([2.3, 1.0, -3.2])?;
    it.game.until("an open door", |tick| tick.yaw("door") < -99.0)?;
    it.let_go("door")?.settle()?.verify(&program)?;

    // This is how tests/scenarios/steps/workshop_door.toml was made.
    let test = it.rig.folder().join("door.toml");
    let mut replay = Command::new(&program);
    replay.arg("replay").arg(it.rig.folder().join("run.onirec")).arg("--to-test").arg(&test);
    assert!(replay.status()?.success());
    let text = std::fs::read_to_string(&test)?;
    let steps =
        [r#"operate = "drawer""#, r#"grab = "key""#, r#"place = "lock""#, r#"operate = "door""#];
    let places = steps.map(|step| text.find(step));
    assert!(places[0].is_some() && places.is_sorted(), "{text}");
    assert!(Command::new(&program).arg("test").arg(test).status()?.success());
    Ok(())
}

#[test]
fn a_cube_at_a_still_grip_leaves_with_no_speed_when_the_wrist_turns() -> Result<()> {
    const CUBE: &str = "gold cube";
    const RAISED_GRIP: [f32; 3] = [0.0, 1.35, -0.7];
    let program = built("onigokko")?;
    let mut player = Player::start(&program, "workshop")?;
    // The grip is at the cube's centre. The controller's tip is 11 cm away, and sweeps at 0.58 m/s.
    player.go([0.0, 1.05, -0.7])?.take(CUBE)?.go(RAISED_GRIP)?;
    let [held, free] = player.let_go_while_turning(RAISED_GRIP, CUBE)?;

    let centre = |tick: &Tick| tick.pos(CUBE) + tick.rotation(CUBE) * Vec3::Y * 0.05;
    assert!(held.right_grip().abs_diff_eq(RAISED_GRIP.into(), 0.002), "{}", held.right_grip());
    assert!(centre(&held).abs_diff_eq(RAISED_GRIP.into(), 0.01), "{}", centre(&held));
    // One tick of free fall accounts for up to 0.11 m/s.
    let velocity = (centre(&free) - centre(&held)) * 90.0;
    assert!(velocity.length() < 0.2, "{velocity}");
    player.verify(&program)
}

#[test]
fn a_bare_hand_takes_a_cube_by_a_grasp() -> Result<()> {
    let program = built("onigokko")?;
    let mut it = Player::start(&program, "workshop")?;
    (it.rig.right.active, it.rig.right.hand_tracked) = (false, true);
    it.rig.right.pose.position = [0.0, 1.12, -0.62];
    it.settle()?.rig.right.curl = 1.0;
    it.rig.send()?;
    it.game.until("the cube", |tick| tick.is("gold cube", "held"))?;
    it.rig.right.pose.position[1] += 0.3;
    let lifted = it.settle()?.game.after(1)?;
    let grip = lifted.right_grip();
    let in_cube = lifted.rotation("gold cube").inverse() * (grip - lifted.pos("gold cube"));
    assert!(grip.y > 1.3 && (in_cube - Vec3::Y * 0.05).abs().max_element() < 0.055, "{in_cube}");
    it.rig.right.curl = 0.0;
    it.rig.send()?;
    it.game.until_event("released")?;
    it.verify(&program)
}
