//! Throwing: a swing of the hand, or point and shoot.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Intent;
use crate::behaviour::ball::{Ball, STRIKES};
use crate::scene::{Knob, Tune, Unit};
use crate::space::{Body, Mask};
use crate::{GRAVITY, Id, Pose, World};

/// The ticks in 100 ms.
const SWING_TICKS: usize = 9;
/// A hand slower than this, in metres a second, is pointing and not throwing.
const SLOWEST_SWING: f32 = 1.5;
const FARTHEST_AIM: f32 = 20.0;
/// A shot that would pass this near to something that it can strike is aimed at it.
const AIM_SLACK: f32 = 0.2;
/// A ball never starts in the player's eyes.
const FROM_THE_HEAD: Vec3 = Vec3::new(0.0, -0.2, -0.1);

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Thrower {
    shot_speed: f32,
    swing_gain: f32,
    pub holding: bool,
    /// The hand's latest velocities, newest first.
    swing: [Vec3; SWING_TICKS],
}

impl Default for Thrower {
    fn default() -> Self {
        Self { shot_speed: 14.0, swing_gain: 1.5, holding: false, swing: [Vec3::ZERO; SWING_TICKS] }
    }
}

impl Tune for Thrower {
    fn knobs(&mut self) -> Vec<Knob<'_>> {
        vec![
            ("shot_speed", Unit::Speed, &mut self.shot_speed),
            ("swing_gain", Unit::Plain, &mut self.swing_gain),
        ]
    }
}

/// The balls that are let go in this tick, each with its centre.
pub(crate) fn release(world: &mut World, intent: &Intent) -> Vec<(Vec3, Ball)> {
    let mut thrown = Vec::new();
    for (id, mut thrower) in world.all::<Thrower>() {
        match intent.swing.filter(|_| id == Id::PLAYER) {
            Some(velocity) => {
                thrower.swing.rotate_right(1);
                thrower.swing[0] = velocity;
            }
            None => thrower.swing.fill(Vec3::ZERO),
        }
        if thrower.holding && !intent.controls.buttons.throw && !intent.interrupted {
            let (aim, from) = muzzle(world, id, intent);
            let peak = thrower.swing.into_iter().max_by(|a, b| a.length().total_cmp(&b.length()));
            let velocity = match peak.filter(|peak| peak.length() >= SLOWEST_SWING) {
                Some(peak) => peak * thrower.swing_gain,
                None => shot(world, aim, from, thrower.shot_speed),
            };
            thrown.push((from, Ball::new(velocity)));
        }
        thrower.holding = intent.controls.buttons.throw;
        world.set(id, thrower);
    }
    thrown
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
    let ahead = Vec3::new(0.0, size.y, -size.z / 2.0 - 2.0 * AIM_SLACK);
    let aim = world.pose(id) * Pose { pos: ahead, ..Pose::IDENTITY };
    (aim, aim.pos)
}

/// The velocity whose arc comes down on what `aim` points at.
fn shot(world: &World, aim: Pose, from: Vec3, speed: f32) -> Vec3 {
    let along = |distance| aim.pos + aim.forward() * distance;
    let scenery =
        world.physics.cast_ray(aim.pos, along(FARTHEST_AIM), Mask::SCENERY).map(|hit| hit.distance);
    let victim = world.physics.cast_ball(
        aim.pos,
        along(scenery.unwrap_or(FARTHEST_AIM)),
        AIM_SLACK,
        STRIKES,
        false,
    );
    let on_victim = victim.map(|hit| along(hit.distance) - hit.normal * AIM_SLACK * 1.5);
    match on_victim.or(scenery.map(along)) {
        Some(target) if speed > 0.0 => {
            let flight = (from.distance(target) / speed).max(1e-3);
            (target - from) / flight + Vec3::Y * GRAVITY * flight / 2.0
        }
        _ => aim.forward() * speed,
    }
}
