//! Watching a run: pause, single steps, speed, seeking and a free camera, on the game's own controls.

use std::time::Duration;

use glam::{Vec2, Vec3};
use onigokko_world::control::{Controls, PUSHED};
use onigokko_world::{Input, Pacer, Pose, Sim, TICKS_PER_SECOND, seconds_at};

use super::checkpoints::Checkpoints;
use crate::failure::Result;
use crate::present::{HandPose, Viewer, world_from_play};
use crate::runtime::run::Run;

const SPEEDS: [f32; 7] = [0.125, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0];
const NORMAL_SPEED: usize = 3;
/// The length of one seek, and the first spacing of the checkpoints that make going back quick.
const SEEK_TICKS: u64 = 5 * TICKS_PER_SECOND as u64;
const FLYING_SPEED: f32 = 3.0;
const SNAP_TURN_DEGREES: f32 = 30.0;

/// Gives the input of the step that starts at a tick.
type Inputs = Box<dyn FnMut(u64) -> Result<Input>>;

pub struct Playback {
    inputs: Inputs,
    first_tick: u64,
    last_tick: u64,
    checkpoints: Checkpoints,
    playing: bool,
    speed: usize,
    pacer: Pacer,
    /// The watcher's own play space while the camera is free.
    free: Option<Pose>,
    before: Controls,
}

impl Playback {
    /// With `at`, it starts there, paused.
    pub fn new(run: &mut Run, inputs: Inputs, last_tick: u64, at: Option<u64>) -> Result<Self> {
        let first_tick = run.sim.tick();
        let mut playback = Self {
            inputs,
            first_tick,
            last_tick: last_tick.max(first_tick),
            checkpoints: Checkpoints::new(&run.sim, SEEK_TICKS),
            playing: at.is_none(),
            speed: NORMAL_SPEED,
            pacer: Pacer::default(),
            free: None,
            before: Controls::default(),
        };
        playback.seek(run, at.unwrap_or(first_tick))?;
        Ok(playback)
    }

    /// `watcher` is the watcher's own head and controls.
    pub fn advance(
        &mut self,
        run: &mut Run,
        elapsed: Duration,
        watcher: &Input,
        mut on_tick: impl FnMut(&Sim),
    ) -> Result<()> {
        let (now, before) =
            (watcher.controls, std::mem::replace(&mut self.before, watcher.controls));
        let flick = |now: f32, before: f32| {
            if now.abs() >= PUSHED && before.abs() < PUSHED { now.signum() as i8 } else { 0 }
        };
        let (pressed, tick) = (now.buttons.pressed_since(before.buttons), run.sim.tick());

        self.playing = (self.playing != pressed.jump) && !pressed.recall;
        self.speed = self
            .speed
            .saturating_add_signed(flick(now.drive.y, before.drive.y).into())
            .min(SPEEDS.len() - 1);
        let seek = i64::from(flick(now.drive.x, before.drive.x)) * SEEK_TICKS as i64;
        self.seek(run, tick.saturating_add_signed(seek + i64::from(pressed.recall)))?;
        if pressed.attack {
            self.free = self.free.xor(Some(world_from_play(&run.sim, 1.0)));
        }
        if let Some(camera) = &mut self.free {
            let (head, Vec2 { x, y }) = (*camera * watcher.head, now.walk);
            let turn = Pose::new(
                head.pos,
                -f32::from(flick(now.turn, before.turn)) * SNAP_TURN_DEGREES.to_radians(),
                0.0,
            );
            *camera = turn * Pose { pos: camera.pos - head.pos, ..*camera };
            camera.pos +=
                head.rot * Vec3::new(x, 0.0, -y) * FLYING_SPEED * elapsed.as_secs_f32().min(0.25);
        }

        let due = if self.playing {
            self.pacer.ticks_due(elapsed.mul_f32(SPEEDS[self.speed]))
        } else {
            0
        };
        for _ in 0..due.min(self.last_tick - run.sim.tick()) {
            self.step(run)?;
            on_tick(&run.sim);
        }
        Ok(())
    }

    /// Shows the recorded hands in place of the watcher's. A window also takes the recorded head,
    /// which a headset must never be forced to.
    pub fn view(&self, run: &Run, watcher: Viewer) -> Viewer {
        let tick = run.sim.tick();
        let blend = if self.playing && tick < self.last_tick { self.pacer.blend() } else { 1.0 };
        let recorded = world_from_play(&run.sim, blend);
        let world_from_play = self.free.unwrap_or(recorded);
        let hands = [run.input.left, run.input.right].map(|hand| {
            Some(HandPose::from_aim(world_from_play.inverse() * recorded * hand?.pose))
        });
        let head = if self.free.is_none() && !watcher.immersed {
            run.sim.world().player().play_from_head
        } else {
            watcher.head
        };
        let caption = format!(
            "{:.2} of {:.2} s   tick {tick}   {} ×{}{}",
            seconds_at(tick),
            seconds_at(self.last_tick),
            if self.playing { "playing" } else { "paused" },
            SPEEDS[self.speed],
            if self.free.is_some() { "   free camera" } else { "" },
        );
        Viewer {
            blend,
            world_from_play,
            head,
            hands,
            is_the_player: self.free.is_none(),
            caption: Some(caption),
            ..watcher
        }
    }

    fn seek(&mut self, run: &mut Run, target: u64) -> Result<()> {
        let target = target.clamp(self.first_tick, self.last_tick);
        if target < run.sim.tick() {
            let sim = self.checkpoints.resume_before(target);
            *run = Run::quiet(run.app, sim).finding(std::mem::take(&mut run.models));
        }
        (run.sim.tick()..target).try_for_each(|_| self.step(run))
    }

    fn step(&mut self, run: &mut Run) -> Result<()> {
        run.step((self.inputs)(run.sim.tick())?)?;
        self.checkpoints.observe(&run.sim);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;
    use crate::assets::SceneSource;

    #[test]
    fn it_pauses_steps_speeds_up_flies_and_seeks_back_to_the_same_world() {
        let app = crate::app::for_tests();
        let scene =
            SceneSource::new(app, "yard", Path::new(""), &[]).load(&mut Vec::new()).unwrap().scene;
        let mut run = Run::quiet(app, Sim::new(scene, 1));
        let mut playback =
            Playback::new(&mut run, Box::new(|_| Ok(Input::default())), 2000, Some(700)).unwrap();
        let hash = run.sim.hash();
        let mut press = |change: fn(&mut Controls)| {
            let mut watcher = Input::default();
            change(&mut watcher.controls);
            playback.advance(&mut run, Duration::from_millis(100), &watcher, |_| {}).unwrap();
            (run.sim.tick(), run.sim.hash(), playback.free.map(|camera| camera.pos.z))
        };
        assert_eq!(press(|controls| controls.drive.x = 1.0).0, 1150);
        assert_eq!(press(|_| {}).0, 1150);
        assert_eq!(press(|controls| controls.drive.x = -1.0), (700, hash, None));
        assert_eq!(press(|controls| controls.buttons.recall = true).0, 701);
        assert_eq!(press(|controls| controls.buttons.jump = true).0, 710);
        assert_eq!(press(|controls| controls.drive.y = 1.0).0, 728);
        press(|controls| controls.buttons.attack = true);
        assert!((press(|controls| controls.walk.y = 1.0).2.unwrap() + 0.3).abs() < 1e-4);
    }
}
