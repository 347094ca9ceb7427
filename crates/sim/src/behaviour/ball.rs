//! Energy balls. Each is swept along its whole step, so none passes through anything at any speed.

use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::spirit::{self, Spirit};
use super::{follow, health};
use crate::space::{Body, Category, Mask, Motion};
use crate::{DT, Event, GRAVITY, Id, Pose, World, ticks};

pub const RADIUS: f32 = 0.06;
/// What a ball bursts on. It bounces off the rest, unless that has `health`.
pub(crate) const STRIKES: Mask =
    Mask::NONE.with(&[Category::Oni, Category::Spirit, Category::Target]);
const BOUNCES_OFF: Mask = Mask::SCENERY.with(&[Category::Car, Category::Wanderer]);
const LIFE_SECONDS: f32 = 3.0;
const RESTITUTION: f32 = 0.5;
const MOST_BOUNCES_A_TICK: usize = 3;
const KILOGRAMS: f32 = 0.05;

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Ball {
    pub velocity: Vec3,
}

impl Ball {
    pub(crate) fn new(velocity: Vec3) -> Self {
        Self { velocity }
    }
}

pub(crate) fn fly(world: &mut World, events: &mut Vec<Event>) {
    for (id, mut ball) in world.all::<Ball>() {
        let mut centre = world.pose(id).pos + Vec3::Y * RADIUS;
        ball.velocity.y -= GRAVITY * DT / 2.0;
        let victim = sweep(world, &mut centre, &mut ball.velocity);
        ball.velocity.y -= GRAVITY * DT / 2.0;
        world.set(id, Pose { pos: centre - Vec3::Y * RADIUS, ..Pose::IDENTITY });
        world.set(id, ball);

        if let Some(victim) = victim {
            events.push(Event::Hit { id: victim, pos: centre });
            follow::repel(world, victim, ball.velocity.xz());
            match world.get::<Spirit>(victim) {
                Some(_) => spirit::slay(world, victim, ball.velocity.xz(), events),
                None => health::wound(world, victim, events),
            }
        }
        if victim.is_some() || world.activity(id).age >= ticks(LIFE_SECONDS) {
            world.despawn(id);
        }
    }
}

/// Moves a ball through one tick, and gives the entity that it ended on.
fn sweep(world: &mut World, centre: &mut Vec3, velocity: &mut Vec3) -> Option<Id> {
    let mut time = DT;
    for _ in 0..MOST_BOUNCES_A_TICK {
        let end = *centre + *velocity * time;
        let strike = world.physics.cast_ball(*centre, end, RADIUS, STRIKES, true);
        let bounce = world.physics.cast_ball(*centre, end, RADIUS, BOUNCES_OFF, false);
        let Some(hit) =
            strike.into_iter().chain(bounce).min_by(|a, b| a.distance.total_cmp(&b.distance))
        else {
            *centre = end;
            break;
        };
        time -= hit.distance / velocity.length().max(1e-6);
        *centre = centre.move_towards(end, hit.distance);

        let body = world.get::<Body>(hit.id)?;
        let change = -hit.normal * velocity.dot(hit.normal).min(0.0) * (1.0 + RESTITUTION);
        if body.motion == Motion::Dynamic {
            world.physics.rigid(body).apply_impulse_at_point(-change * KILOGRAMS, *centre, true);
        }
        let can_be_hurt =
            world.get::<health::Health>(hit.id).is_some() || world.get::<Spirit>(hit.id).is_some();
        if can_be_hurt || STRIKES.has(body.category) {
            return Some(hit.id);
        }
        *velocity += change;
        *centre += hit.normal * 1e-3;
    }
    None
}
