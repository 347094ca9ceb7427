//! Energy balls. Each is swept along its whole step, so none passes through anything at any speed.

use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::health::{self, Health};
use super::nature::{Charge, Nature};
use super::shield::Blocked;
use super::spirit::{self, Spirit};
use super::{follow, shield};
use crate::activity::Activity;
use crate::category::{self, STRUCK_BY_BALLS};
use crate::math::Rounding;
use crate::scene::{Color, Kind, Light, Surface};
use crate::space::{self, Body, Category, Mask, Reach, Shape};
use crate::{DT, Events, Id, Pose, Previous, Registry, Tick, World, state, ticks};

pub const RADIUS: f32 = 0.06;
const BOUNCES_OFF: Mask = Mask::SCENERY.with(&[category::CAR, category::WANDERER]);
const LIFE_SECONDS: f32 = 3.0;
const RESTITUTION: f32 = 0.5;
const MOST_BOUNCES_A_TICK: usize = 3;
const KILOGRAMS: f32 = 0.05;

/// A tanuki ball is this wide to what it can strike.
const BOWLING_RADIUS: f32 = 0.3;

/// A ball struck `id`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Hit {
    pub id: Id,
    pub pos: Vec3,
    pub head: bool,
    pub throw: Throw,
    /// `None` for a weak ball.
    pub nature: Option<Nature>,
    /// From 1, among all that this ball has struck.
    pub number: u32,
}

/// The ball `id` met scenery, or ran out, before it struck anything.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Missed {
    pub id: Id,
}

/// How a ball left the hand.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Throw {
    #[default]
    Pointed,
    Swung,
    /// It is a fireball that was caught.
    Returned,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Ball {
    pub velocity: Vec3,
    pub charge: Charge,
    #[serde(default)]
    rounding: Rounding,
    #[serde(default)]
    pub throw: Throw,
    #[serde(default)]
    struck: u32,
    #[serde(default)]
    has_bounced: bool,
}

pub(crate) fn register(game: &mut Registry) {
    game.runtime_component::<Ball>("ball");
    game.event_of::<Hit>("hit", health::can_be_struck).unlisted_kind("ball", || {
        let shape = Kind::solid(Category::BLOCK, [2.0 * RADIUS; 3]).shaped(Shape::Ball);
        shape.made_of(Surface::Glow).changed(|it| {
            it.motion = None;
            it.look.color = Some(Color::GOLD);
            it.look.light =
                Some(Light { color: Color::GOLD, strength: 0.6, range: 2.5, height: RADIUS });
        })
    });
    game.event_of::<Missed>("missed", |it| it.kind == "ball");
    game.limit_event("respawned", |it| it.kind != "ball");
}

pub fn spawn(tick: &mut Tick<'_>, centre: Vec3, ball: Ball) -> Id {
    let pose = Pose { pos: centre - Vec3::Y * RADIUS, ..Pose::IDENTITY };
    let id = tick.spawn(tick.scene.unlisted("ball").expect("the kind is registered"), pose);
    tick.world.set(id, Previous(pose));
    tick.world.set(id, Activity::new(state::FLYING));
    tick.world.set(id, ball);
    id
}

pub fn fly(Tick { world, events, .. }: &mut Tick<'_>) {
    for (id, mut ball) in world.all::<Ball>() {
        let mut centre = world.pose(id).pos + Vec3::Y * RADIUS;
        let bowls = ball.charge.nature == Some(Nature::Tanuki);
        let half_a_drop = ball.charge.gravity() * DT / 2.0;
        ball.velocity.y -= half_a_drop;
        let girth = if bowls { BOWLING_RADIUS } else { RADIUS };
        let could_miss = ball.struck == 0 && !ball.has_bounced;
        let victim = sweep(world, &mut centre, &mut ball, girth);
        ball.struck += u32::from(victim.is_some());
        let has_run_out = world.activity(id).age >= ticks(LIFE_SECONDS);
        events.extend(
            (could_miss && ball.struck == 0 && (ball.has_bounced || has_run_out))
                .then_some(Missed { id }),
        );
        ball.velocity.y -= half_a_drop;
        world.set(id, Pose { pos: centre - Vec3::Y * RADIUS, ..Pose::IDENTITY });
        world.set(id, ball);

        victim.into_iter().for_each(|victim| ball.strike(world, victim, centre, events));
        let is_stopped = victim.is_some_and(|victim| !bowls || world.get::<Body>(victim).is_some());
        if is_stopped || has_run_out {
            world.despawn(id);
        }
    }
}

impl Ball {
    pub fn new(velocity: Vec3, charge: Charge) -> Self {
        Self {
            velocity,
            charge,
            rounding: Rounding::default(),
            throw: Throw::Pointed,
            struck: 0,
            has_bounced: false,
        }
    }

    fn strike(self, world: &mut World, victim: Id, pos: Vec3, events: &mut Events) {
        let (flight, Charge { nature, damage }) = (self.velocity.xz(), self.charge);
        if nature != Some(Nature::Ghost)
            && shield::blocks(world, victim, flight, damage, pos, events)
        {
            return;
        }
        let health = world.get::<Health>(victim).unwrap_or_default();
        if health.is_warded {
            return events.push(Blocked { id: victim, pos });
        }
        // The body is wider than the head, so what counts is where the ball was going.
        let head = health::head_of(world, victim).is_some_and(|(middle, radius)| {
            let seconds =
                (middle - pos).dot(self.velocity) / self.velocity.length_squared().max(1e-3);
            let drop = Vec3::Y * self.charge.gravity() * seconds * seconds / 2.0;
            (pos + self.velocity * seconds - drop).distance(middle) <= radius
        });
        let damage = if head { damage * health.head } else { damage };
        events.push(Hit { id: victim, pos, head, throw: self.throw, nature, number: self.struck });
        follow::repel(world, victim, flight);
        match world.get::<Spirit>(victim) {
            Some(_) => spirit::slay(world, victim, flight, events),
            None => health::wound(world, victim, damage, events),
        }
    }
}

/// Moves a ball through one tick, and gives the entity that it ended on.
fn sweep(world: &mut World, centre: &mut Vec3, ball: &mut Ball, girth: f32) -> Option<Id> {
    let (Ball { velocity, rounding, has_bounced, .. }, mut time) = (ball, DT);
    for _ in 0..MOST_BOUNCES_A_TICK {
        let end = *centre + rounding.step(*centre, *velocity * time);
        // A wide ball bulges through a wall that it rolls along.
        let is_on_this_side = |hit: &space::Hit| {
            let reach =
                Reach::around(hit.id, centre.move_towards(end, hit.distance), f32::INFINITY);
            girth == RADIUS || world.solid(hit.id).is_some_and(|it| world.space.reaches(reach, &it))
        };
        let strike =
            world.cast_ball(*centre, end, girth, STRUCK_BY_BALLS, true).filter(is_on_this_side);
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
        world.push(hit.id, -change * KILOGRAMS, *centre);
        let can_be_hurt =
            world.get::<Health>(hit.id).is_some() || world.get::<Spirit>(hit.id).is_some();
        if can_be_hurt || STRUCK_BY_BALLS.has(body.category) {
            return Some(hit.id);
        }
        (*velocity, *has_bounced) = (*velocity + change, true);
        *centre += hit.normal * 1e-3;
    }
    None
}
