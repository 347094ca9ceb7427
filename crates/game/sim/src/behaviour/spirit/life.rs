//! The spirit systems: moving, hurting the player, dying and exploding.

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
use crate::{DT, Events, Id, Pose, Random, Scratch, Tick, World, state, ticks};

/// How long a killed spirit spins away before it bursts.
const DEATH_SECONDS: f32 = 0.4;
/// The number of full turns in that spin.
const DEATH_TURNS: f32 = 2.0;
/// The speed at which a spirit rises or sinks when the floor below it changes height, in m/s.
const LIFT_SPEED: f32 = 2.0;
/// A shy spirit ignores a hand that is more than this many metres above or below it.
const HAND_HEIGHT_RANGE: f32 = 0.5;
/// A shy spirit ignores a gaze from more than this many metres away.
const FARTHEST_GAZE: f32 = 6.0;
/// Below this fraction of its wandering speed, a spirit does not face along its velocity.
const STANDSTILL_FRACTION: f32 = 0.02;

/// Event: a spirit that the bell killed has exploded.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Blast {
    pub pos: Vec3,
    pub radius: f32,
}

/// Kills a spirit, and sends it spinning off in the direction `away`, or backwards if `away` is
/// zero. Does nothing if the spirit is already dead.
pub fn slay(world: &mut World, id: Id, away: Vec2, events: &mut Events) {
    let Some(mut spirit) = world.get::<Spirit>(id).filter(|spirit| spirit.death.is_none()) else {
        return;
    };
    let pose = world.pose(id);
    let away = away.normalize_or(-heading(pose.yaw()));

    // `death_flight` is how far the dying spirit flies. It is cut short by any wall that blocks the
    // spirit.
    let distance_to_wall = world.get::<Body>(id).and_then(|body| {
        let from = pose.pos + Vec3::Y * body.size.y / 2.0;
        let to = from + lift(away, 0.0) * spirit.death_flight;
        let hit = world.cast_ray(from, to, body.blocked_by).filter(|hit| hit.id != id)?;
        Some((hit.distance - body.size.x / 2.0).max(0.0))
    });
    spirit.death_flight = distance_to_wall.unwrap_or(spirit.death_flight);

    spirit.death = Some((pose, away));
    spirit.goals = Goals::default();
    world.set(id, spirit);
    world.remove::<Body>(id);
    world.update(id, |activity: &mut Activity| activity.enter(state::DYING));
    events.push(Defeated { id });
}

/// Moves every spirit by one tick.
pub fn step(Tick { world, intent, random, .. }: &mut Tick<'_>) {
    let player = world.pose(Id::PLAYER).spot();
    let spirits = world.all::<Spirit>();
    if spirits.is_empty() {
        return;
    }

    for (id, spirit) in spirits {
        if let Some((death_pose, away)) = spirit.death {
            let pose = dying_pose(death_pose, away, spirit.death_flight, world.activity(id).age);
            world.set(id, pose);
        } else {
            let stimulus = spirit.stimulus(world, id, player, intent);
            move_spirit(world, id, spirit, stimulus, random);
        }
    }
}

/// The pose of a spirit `age` ticks after its death, as it spins `distance` metres along `away`.
fn dying_pose(start: Pose, away: Vec2, distance: f32, age: u32) -> Pose {
    // This is a quadratic ease-out: the spirit starts fast, and slows to a stop.
    let remaining = 1.0 - (age as f32 / ticks(DEATH_SECONDS) as f32).min(1.0);
    let eased = 1.0 - remaining * remaining;
    let pos = start.pos + lift(away, 0.0) * distance * eased;
    Pose::new(pos, start.yaw() + DEATH_TURNS * TAU * eased, 0.0)
}

/// Steers and moves a living spirit. `stimulus` is the point that it chases or flees, if any.
fn move_spirit(
    world: &mut World,
    id: Id,
    mut spirit: Spirit,
    stimulus: Option<Vec2>,
    random: &mut Random,
) {
    let pose = world.pose(id);
    let mut activity = world.activity(id);
    activity.enter(match (stimulus, spirit.reaction) {
        (None, _) => state::WANDER,
        (Some(_), Reaction::Chase) => state::CHASE,
        (Some(_), Reaction::Flee) => state::FLEE,
    });
    spirit.steer(pose, stimulus, random);

    // Move horizontally, staying inside the spirit's bounding rectangle (its pen) and out of
    // obstacles.
    let step = spirit.rounding.horizontal_step(pose.spot(), spirit.velocity * DT);
    let wanted = spirit.pen().confine(pose.spot() + step, 0.0);
    let (spot, max_height) = spirit.keep_out_of_solids(world, id, wanted);

    // Follow the floor's height gradually, and advance the bobbing by half a cycle in each
    // `bob_time`.
    let floor = floor_under(world, lift(spot, pose.pos.y), Some(id)).unwrap_or(spirit.floor);
    spirit.floor = approach(spirit.floor, floor, LIFT_SPEED * DT);
    spirit.bob_phase = (spirit.bob_phase + PI * DT / spirit.bob_time.max(DT)) % TAU;

    // A moving spirit faces along its velocity. A stalled wanderer turns back into its pen.
    let yaw = if spirit.velocity.length() > STANDSTILL_FRACTION * spirit.speed {
        yaw_of(spirit.velocity)
    } else if stimulus.is_some() {
        pose.yaw()
    } else {
        pose.yaw() + spirit.turn_away_from_sides(pose)
    };

    activity.travel(spot.distance(pose.spot()));
    world.set(id, Pose::new(lift(spot, spirit.height().min(max_height)), yaw, 0.0));
    world.set(id, spirit);
    world.set(id, activity);
}

impl Spirit {
    /// The point that the spirit should chase or flee in this tick, or `None` if it should wander.
    fn stimulus(&self, world: &World, id: Id, player: Vec2, intent: &Intent) -> Option<Vec2> {
        let pos = world.pose(id).pos;
        // A spirit calms down at a greater distance than it reacts at, so that it does not flicker
        // between the two states.
        let range = if world.activity(id).state == state::WANDER {
            self.react_within
        } else {
            self.calm_beyond.max(self.react_within)
        };
        let stimulus =
            if self.shy { nearest_hand_or_gaze(world, pos, range, intent)? } else { player };
        (pos.xz().distance(stimulus) <= range).then_some(stimulus)
    }

    /// Slides the spirit towards the horizontal position `wanted`, along any obstacles. Returns the
    /// position that it reaches, and the greatest height that it can have there without touching a
    /// ceiling.
    fn keep_out_of_solids(&mut self, world: &World, id: Id, wanted: Vec2) -> (Vec2, f32) {
        // By default nothing blocks a spirit, so it reaches `wanted` and has no ceiling.
        let Some(body) = world.get::<Body>(id).filter(|body| body.blocked_by != Mask::NONE) else {
            return (wanted, f32::INFINITY);
        };
        let walker = Walker::new(body.size, 0.0, body.blocked_by);
        let pos = world.pose(id).pos;
        let motion = wanted - pos.xz();
        // Find the solids within the farthest that the spirit can move in this tick, sideways and
        // vertically together.
        let mut solids =
            walker.surroundings(world, pos, motion.length() + LIFT_SPEED * DT + self.bob);
        solids.retain(|solid| solid.id != id);

        let spot = slide(pos.xz(), motion, walker.radius, &walker.obstacles(&solids, pos));
        // Remove the part of the velocity that points into an obstacle.
        if let Some(outward) = (spot - wanted).try_normalize() {
            self.velocity -= outward * self.velocity.dot(outward).min(0.0);
        }

        let ceiling =
            walker.ceiling(&solids, lift(spot, pos.y)).map_or(f32::INFINITY, |(_, height)| height);
        // Leave a millimetre between the spirit's top and the ceiling.
        let max_height = ceiling - walker.height - 1e-3;
        (self.pen().confine(spot, 0.0), max_height)
    }
}

/// Hurts the player if a hostile spirit is near. This runs after the bell, so that a spirit which
/// the bell has just killed does no harm.
pub fn hurt_player(Tick { world, events, .. }: &mut Tick<'_>) {
    for (id, spirit) in world.all::<Spirit>() {
        if spirit.is_alive()
            && !spirit.shy
            && spirit.is_within_reach(world, id, Id::PLAYER, spirit.hurt_within)
        {
            player::hurt(world, id, events);
        }
    }
}

/// The killed spirits that have finished spinning away.
pub(crate) fn due_to_burst(world: &World) -> Scratch<Id> {
    world.ids_where::<(&Spirit, &Activity)>(|(spirit, activity)| {
        spirit.death.is_some() && activity.age > ticks(DEATH_SECONDS)
    })
}

/// If `id` is a spirit that the bell killed, wounds and knocks back the followers around it.
pub(crate) fn explode_if_rung(world: &mut World, id: Id, events: &mut Events) {
    let Some(spirit) =
        world.get::<Spirit>(id).filter(|spirit| spirit.was_rung && spirit.blast > 0.0)
    else {
        return;
    };
    let pos = world.pose(id).pos;
    // `spirit.blast` is the explosion's radius. The explosion always reaches down to the floor.
    let heights = [spirit.floor.min(pos.y - spirit.blast), pos.y + spirit.blast];
    events.push(Blast { pos, radius: spirit.blast });

    for (victim, _) in world.all::<Follow>() {
        let is_in_blast = world.solid(victim).is_some_and(|solid| {
            solid.outline.distance_to(pos.xz()) <= spirit.blast
                && world.space.reaches(Reach { id, from: pos, heights }, &solid)
        });
        if is_in_blast {
            follow::repel(world, victim, world.pose(victim).spot() - pos.xz());
            health::wound(world, victim, spirit.blast_hits, events);
        }
    }
}

/// The nearest thing within `range` metres that scares a shy spirit at `pos`: either a hand, or the
/// point at which the player's gaze crosses the spirit's height.
fn nearest_hand_or_gaze(world: &World, pos: Vec3, range: f32, intent: &Intent) -> Option<Vec2> {
    let distance_to = |point: Vec3| point.xz().distance(pos.xz());
    let is_in_sight_from = |viewpoint| world.space.is_in_sight(viewpoint, pos, &[]);

    let hands = [intent.left, intent.right].into_iter().flatten().map(|hand| hand.pos);
    let scary_hands = hands.filter(|&hand| {
        (hand.y - pos.y).abs() < HAND_HEIGHT_RANGE
            && distance_to(hand) <= range
            && is_in_sight_from(hand)
    });

    let head = intent.head;
    // This is the distance along the gaze at which it crosses the spirit's height. It is negative
    // or not finite if the gaze never does, which the range check below rejects.
    let gaze_length = (pos.y - head.pos.y) / head.forward().y;
    let gaze = (0.0..FARTHEST_GAZE)
        .contains(&gaze_length)
        .then(|| head.pos + head.forward() * gaze_length);
    let scary_gaze =
        gaze.filter(|&point| distance_to(point) <= range && is_in_sight_from(head.pos));

    let nearest =
        scary_hands.chain(scary_gaze).min_by(|&a, &b| distance_to(a).total_cmp(&distance_to(b)))?;
    Some(nearest.xz())
}
