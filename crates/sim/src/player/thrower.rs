//! Throwing: a swing of the hand, or point and shoot.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Intent;
use super::aim::{self, Launch};
use super::quiver::Quiver;
use crate::behaviour::ball::{Ball, Charge};
use crate::scene::{Knob, Tune, Unit};
use crate::space::Body;
use crate::{Event, Id, Pose, Scratch, World};

/// The ticks in 100 ms.
const SWING_TICKS: usize = 9;
/// A hand slower than this, in metres a second, is pointing and not throwing.
const SLOWEST_SWING: f32 = 1.5;
/// A ball never starts in the player's eyes.
const FROM_THE_HEAD: Vec3 = Vec3::new(0.0, -0.2, -0.1);

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Thrower {
    shot_speed: f32,
    swing_gain: f32,
    aim_help: f32,
    pub holding: bool,
    /// The hand's latest velocities, newest first.
    swing: [Vec3; SWING_TICKS],
}

impl Default for Thrower {
    fn default() -> Self {
        Self {
            shot_speed: 14.0,
            swing_gain: 1.5,
            aim_help: 0.0,
            holding: false,
            swing: [Vec3::ZERO; SWING_TICKS],
        }
    }
}

impl Tune for Thrower {
    fn knobs(&mut self) -> Vec<Knob<'_>> {
        vec![
            ("shot_speed", Unit::Speed, &mut self.shot_speed),
            ("swing_gain", Unit::Plain, &mut self.swing_gain),
            ("aim_help", Unit::Degrees, &mut self.aim_help),
        ]
    }
}

/// The balls that are let go in this tick, each with its centre.
pub(crate) fn release(
    world: &mut World,
    intent: &Intent,
    events: &mut Vec<Event>,
) -> Scratch<(Vec3, Ball)> {
    let mut thrown = Scratch::default();
    for (id, mut thrower) in world.all::<Thrower>() {
        match intent.swing.filter(|_| id == Id::PLAYER) {
            Some(velocity) => {
                thrower.swing.rotate_right(1);
                thrower.swing[0] = velocity;
            }
            None => thrower.swing.fill(Vec3::ZERO),
        }
        world.update(id, Quiver::recharge);
        if thrower.holding && !intent.controls.buttons.throw && !intent.interrupted {
            let mut charge = Some(Charge::WEAK);
            world.update(id, |quiver: &mut Quiver| charge = quiver.draw());
            match charge {
                Some(charge) => thrown.push(thrower.launch(world, id, intent, charge)),
                None => events.push(Event::Empty { id }),
            }
        }
        thrower.holding = intent.controls.buttons.throw;
        world.set(id, thrower);
    }
    thrown
}

impl Thrower {
    fn launch(&self, world: &World, id: Id, intent: &Intent, charge: Charge) -> (Vec3, Ball) {
        let (aim, from) = muzzle(world, id, intent);
        let help = if world.player().aim_help { self.aim_help } else { 0.0 };
        let launch = Launch { from, gravity: charge.gravity(), help };
        let peak = self.swing.into_iter().max_by(|a, b| a.length().total_cmp(&b.length()));
        let velocity = match peak.filter(|peak| peak.length() >= SLOWEST_SWING) {
            Some(peak) => launch.swing(world, peak * self.swing_gain * charge.haste()),
            None => launch.shot(world, aim, self.shot_speed * charge.haste()),
        };
        (from, Ball { velocity, charge })
    }
}

/// The ray that aims, and where the ball starts.
fn muzzle(world: &World, id: Id, intent: &Intent) -> (Pose, Vec3) {
    if id == Id::PLAYER {
        let from = if intent.swing.is_some() {
            intent.aim.pos
        } else {
            intent.aim.transform(FROM_THE_HEAD)
        };
        return (intent.aim, from);
    }
    let size = world.get::<Body>(id).map_or(Vec3::ZERO, |body| body.size);
    let ahead = Vec3::new(0.0, size.y, -size.z / 2.0 - 2.0 * aim::SLACK);
    let aim = world.pose(id) * Pose { pos: ahead, ..Pose::IDENTITY };
    (aim, aim.pos)
}
