//! A spirit's tick, the harm that it does, and its death.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::component::{Reaction, Spirit, floor_under};
use crate::activity::Activity;
use crate::behaviour::follow::{self, Follow};
use crate::behaviour::health::{self, Defeated};
use crate::behaviour::steering::Goals;
use crate::math::{approach, heading, lift, yaw_of};
use crate::player::{self, Intent};
use crate::space::character_controller::{Walker, slide};
use crate::space::{Body, Mask, Reach};
use crate::{DT, Events, Id, Pose, Scratch, Tick, World, state, ticks};

const DEATH_SECONDS: f32 = 0.4;
const DEATH_TURNS: f32 = 2.0;
/// Metres a second at which it rises over what comes below it.
const LIFT_SPEED: f32 = 2.0;
/// A shy spirit minds a hand this near to its own height, and a gaze from this far.
const LOOMING: f32 = 0.5;
const FARTHEST_GAZE: f32 = 6.0;

/// A spirit that the bell caught has exploded.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Blast {
    pub pos: Vec3,
    pub radius: f32,
}

/// Sends a spirit spinning off along `away`.
pub fn slay(world: &mut World, id: Id, away: Vec2, events: &mut Events) {
    let Some(mut spirit) = world.get::<Spirit>(id).filter(|spirit| spirit.death.is_none()) else {
        return;
    };
    let pose = world.pose(id);
    let away = away.normalize_or(-heading(pose.yaw()));
    let wall = world.get::<Body>(id).and_then(|body| {
        let from = pose.pos + Vec3::Y * body.size.y / 2.0;
        let to = from + lift(away, 0.0) * spirit.death_flight;
        let hit = world.cast_ray(from, to, body.blocked_by).filter(|hit| hit.id != id)?;
        Some((hit.distance - body.size.x / 2.0).max(0.0))
    });
    spirit.death_flight = wall.unwrap_or(spirit.death_flight);
    spirit.death = Some((pose, away));
    spirit.goals = Goals::default();
    world.set(id, spirit);
    world.remove_body(id);
    world.update(id, |activity: &mut Activity| activity.enter(state::DYING));
    events.push(Defeated { id });
}

pub fn step(Tick { world, intent, random, .. }: &mut Tick<'_>) {
    let player = world.pose(Id::PLAYER).spot();
    let spirits = world.all::<Spirit>();
    if spirits.is_empty() {
        return;
    }
    for (id, mut spirit) in spirits {
        let (pose, mut activity) = (world.pose(id), world.activity(id));
        if let Some((slain, away)) = spirit.death {
            let remaining = 1.0 - (activity.age as f32 / ticks(DEATH_SECONDS) as f32).min(1.0);
            let eased = 1.0 - remaining * remaining;
            let pos = slain.pos + lift(away, 0.0) * spirit.death_flight * eased;
            world.set(id, Pose::new(pos, slain.yaw() + DEATH_TURNS * TAU * eased, 0.0));
            continue;
        }

        let alert = if activity.state == state::WANDER {
            spirit.react_within
        } else {
            spirit.calm_beyond.max(spirit.react_within)
        };
        let other = if spirit.shy { scare(world, pose.pos, alert, intent) } else { Some(player) };
        let other = other.filter(|&other| pose.spot().distance(other) <= alert);
        let reacting = other.is_some();
        activity.enter(match spirit.reaction {
            _ if !reacting => state::WANDER,
            Reaction::Chase => state::CHASE,
            Reaction::Flee => state::FLEE,
        });
        spirit.steer(pose, other, random);

        let step = spirit.rounding.level_step(pose.spot(), spirit.velocity * DT);
        let wanted = spirit.pen().confine(pose.spot() + step, 0.0);
        let (spot, highest) = spirit.keep_out_of_solids(world, id, wanted);
        let below = floor_under(world, lift(spot, pose.pos.y), Some(id)).unwrap_or(spirit.floor);
        spirit.floor = approach(spirit.floor, below, LIFT_SPEED * DT);
        spirit.bob_phase = (spirit.bob_phase + PI * DT / spirit.bob_time.max(DT)) % TAU;
        let yaw = match spirit.velocity.length() > 0.02 * spirit.speed {
            true => yaw_of(spirit.velocity),
            false if reacting => pose.yaw(),
            false => pose.yaw() + spirit.turn_from_sides(pose),
        };
        activity.travel(spot.distance(pose.spot()));
        world.set(id, Pose::new(lift(spot, spirit.height().min(highest)), yaw, 0.0));
        world.set(id, spirit);
        world.set(id, activity);
    }
    world.reindex_crowd();
}

impl Spirit {
    /// As far toward `wanted` as what blocks it allows, and the greatest height that it has room for.
    fn keep_out_of_solids(&mut self, world: &World, id: Id, wanted: Vec2) -> (Vec2, f32) {
        let Some(body) = world.get::<Body>(id).filter(|body| body.blocked_by != Mask::NONE) else {
            return (wanted, f32::INFINITY);
        };
        let (walker, pos) = (Walker::new(body.size, 0.0, body.blocked_by), world.pose(id).pos);
        let motion = wanted - pos.xz();
        let mut solids =
            walker.surroundings(world, pos, motion.length() + LIFT_SPEED * DT + self.bob);
        solids.retain(|solid| solid.id != id);
        let spot = slide(pos.xz(), motion, walker.radius, &walker.obstacles(&solids, pos));
        if let Some(outward) = (spot - wanted).try_normalize() {
            self.velocity -= outward * self.velocity.dot(outward).min(0.0);
        }
        let ceiling = walker.ceiling(&solids, lift(spot, pos.y)).unwrap_or(f32::INFINITY);
        (self.pen().confine(spot, 0.0), ceiling - walker.height - 1e-3)
    }
}

/// Runs after the bell, so that a spirit which the bell has caught does no harm.
pub fn hurt_player(Tick { world, events, .. }: &mut Tick<'_>) {
    for (id, spirit) in world.all::<Spirit>() {
        if spirit.is_alive()
            && !spirit.shy
            && spirit.meets(world, id, Id::PLAYER, spirit.hurt_within)
        {
            player::hurt(world, id, events);
        }
    }
}

/// The spirits whose death has run its course.
pub(crate) fn spent(world: &World) -> Scratch<Id> {
    world.those::<(&Spirit, &Activity)>(|(spirit, activity)| {
        spirit.death.is_some() && activity.age > ticks(DEATH_SECONDS)
    })
}

/// The explosion of a spirit that the bell caught, which wounds the followers around it.
pub(crate) fn blast(world: &mut World, id: Id, events: &mut Events) {
    let Some(spirit) = world.get::<Spirit>(id).filter(|it| it.was_rung && it.blast > 0.0) else {
        return;
    };
    let pos = world.pose(id).pos;
    let heights = [spirit.floor.min(pos.y - spirit.blast), pos.y + spirit.blast];
    events.push(Blast { pos, radius: spirit.blast });
    for (victim, _) in world.all::<Follow>() {
        let is_caught = world.solid(victim).is_some_and(|it| {
            it.outline.distance_to(pos.xz()) <= spirit.blast
                && world.space.reaches(Reach { id, from: pos, heights }, &it)
        });
        if is_caught {
            follow::repel(world, victim, world.pose(victim).spot() - pos.xz());
            health::wound(world, victim, spirit.blast_hits, events);
        }
    }
}

/// The nearest of the hands, and of the place where the gaze comes down to its height.
fn scare(world: &World, pos: Vec3, range: f32, intent: &Intent) -> Option<Vec2> {
    let (head, is_in_sight) = (intent.head, |from| world.space.is_in_sight(from, pos, &[]));
    let along = (pos.y - head.pos.y) / head.forward().y;
    let gaze = (0.0..FARTHEST_GAZE).contains(&along).then(|| head.pos + head.forward() * along);
    let hands = [intent.left, intent.right].into_iter().flatten().map(|hand| hand.pos);
    let hands = hands.filter(|hand| (hand.y - pos.y).abs() < LOOMING).map(|hand| (hand, hand));
    (hands.chain(gaze.map(|point| (point, head.pos))))
        .filter(|&(point, from)| point.xz().distance(pos.xz()) <= range && is_in_sight(from))
        .map(|(point, _)| point.xz())
        .min_by(|a, b| a.distance(pos.xz()).total_cmp(&b.distance(pos.xz())))
}
