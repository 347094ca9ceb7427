//! Energy balls. Each is swept along its whole step, so none passes through anything at any speed.

use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::spirit::{self, Spirit};
use super::{follow, health, shield};
use crate::math::Rounding;
use crate::space::{Body, Category, Hit, Mask, Motion, Reach};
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

/// A tanuki ball is this wide to what it can strike.
const BOWLING_RADIUS: f32 = 0.3;
const CROW_HASTE: f32 = 1.7;

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Ball {
    pub velocity: Vec3,
    pub charge: Charge,
    #[serde(default)]
    rounding: Rounding,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Charge {
    /// `None` for a weak ball.
    pub nature: Option<Nature>,
    pub damage: f32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Nature {
    Plain,
    /// Wide, and goes on through all that it fells.
    Tanuki,
    /// Fast, and does not drop.
    Crow,
    /// Passes shields.
    Ghost,
}

impl Nature {
    pub const NAMED: [(&str, Self); 4] = [
        ("plain", Self::Plain),
        ("tanuki", Self::Tanuki),
        ("crow", Self::Crow),
        ("ghost", Self::Ghost),
    ];
}

impl Charge {
    pub(crate) const WEAK: Self = Self { nature: None, damage: 1.0 };

    pub(crate) fn gravity(self) -> f32 {
        if self.nature == Some(Nature::Crow) { 0.0 } else { GRAVITY }
    }

    pub(crate) fn haste(self) -> f32 {
        if self.nature == Some(Nature::Crow) { CROW_HASTE } else { 1.0 }
    }
}

pub(crate) fn fly(world: &mut World, events: &mut Vec<Event>) {
    for (id, mut ball) in world.all::<Ball>() {
        let mut centre = world.pose(id).pos + Vec3::Y * RADIUS;
        let bowls = ball.charge.nature == Some(Nature::Tanuki);
        let half_a_drop = ball.charge.gravity() * DT / 2.0;
        ball.velocity.y -= half_a_drop;
        let girth = if bowls { BOWLING_RADIUS } else { RADIUS };
        let victim = sweep(world, &mut centre, &mut ball, girth);
        ball.velocity.y -= half_a_drop;
        world.set(id, Pose { pos: centre - Vec3::Y * RADIUS, ..Pose::IDENTITY });
        world.set(id, ball);

        victim.into_iter().for_each(|victim| ball.strike(world, victim, centre, events));
        let is_stopped = victim.is_some_and(|victim| !bowls || world.get::<Body>(victim).is_some());
        if is_stopped || world.activity(id).age >= ticks(LIFE_SECONDS) {
            world.despawn(id);
        }
    }
}

impl Ball {
    pub(crate) fn new(velocity: Vec3, charge: Charge) -> Self {
        Self { velocity, charge, rounding: Rounding::default() }
    }

    fn strike(self, world: &mut World, victim: Id, pos: Vec3, events: &mut Vec<Event>) {
        let (flight, Charge { nature, damage }) = (self.velocity.xz(), self.charge);
        if nature != Some(Nature::Ghost)
            && shield::blocks(world, victim, flight, damage, pos, events)
        {
            return;
        }
        events.push(Event::Hit { id: victim, pos });
        follow::repel(world, victim, flight);
        match world.get::<Spirit>(victim) {
            Some(_) => spirit::slay(world, victim, flight, events),
            None => health::wound(world, victim, damage, events),
        }
    }
}

/// Moves a ball through one tick, and gives the entity that it ended on.
fn sweep(world: &mut World, centre: &mut Vec3, ball: &mut Ball, girth: f32) -> Option<Id> {
    let (Ball { velocity, rounding, .. }, mut time) = (ball, DT);
    for _ in 0..MOST_BOUNCES_A_TICK {
        let end = *centre + rounding.step(*centre, *velocity * time);
        // A wide ball bulges through a wall that it rolls along.
        let is_on_this_side = |hit: &Hit| {
            let reach =
                Reach::around(hit.id, centre.move_towards(end, hit.distance), f32::INFINITY);
            girth == RADIUS || world.solid(hit.id).is_some_and(|it| world.space.reaches(reach, &it))
        };
        let strike = world.cast_ball(*centre, end, girth, STRIKES, true).filter(is_on_this_side);
        let bounce = world.cast_ball(*centre, end, RADIUS, BOUNCES_OFF, false);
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
            world.space.physics.apply_impulse(body, -change * KILOGRAMS, *centre);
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
