//! The energy balls that the player throws.
//!
//! Each ball is swept along its whole step, so it cannot tunnel through anything at any speed.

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
use crate::space::{self, Body, Category, Mask, Motion, Reach, Shape};
use crate::{DT, Events, Id, Pose, Previous, Registry, Tick, World, state, ticks};

/// The radius of a ball, in metres.
pub const RADIUS: f32 = 0.06;
const BOUNCES_OFF: Mask = Mask::SCENERY.with(&[category::CAR, category::WANDERER]);
const LIFETIME_SECONDS: f32 = 3.0;
const RESTITUTION: f32 = 0.5;
const MAX_BOUNCES_PER_TICK: usize = 3;
/// The mass with which a ball pushes a body that it hits.
const CONTACT_MASS: f32 = 0.05;
/// After a bounce, a ball is moved this many metres clear of the surface.
const BOUNCE_CLEARANCE: f32 = 1e-3;
/// A thrown ball that has bounced does no harm below this horizontal speed, in m/s.
const SPENT_SPEED: f32 = 5.0;
/// A shot that meets the ground at more than this angle was aimed at the ground, in radians. A
/// shallower one was aimed at a foe's feet, and may skip into it.
const STEEPEST_SKIP: f32 = 15_f32.to_radians();
/// A surface is ground if its normal rises by at least this much.
const LEAST_GROUND_NORMAL_Y: f32 = 0.7;

/// The radius within which a tanuki ball strikes, in metres. It still bounces with [`RADIUS`].
const BOWLING_RADIUS: f32 = 0.3;

/// Event: a ball struck `id` at `pos`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Hit {
    pub id: Id,
    pub pos: Vec3,
    /// The hit was a head shot.
    pub head: bool,
    pub throw: Throw,
    /// `None` for a weak ball.
    pub nature: Option<Nature>,
    /// 1 for the first entity that this ball has struck, 2 for the second, and so on.
    pub number: u32,
    /// The health that the victim lost, which is at most what it had left.
    pub damage: f32,
}

/// Event: the ball `id` bounced or expired before it had struck anything.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Missed {
    pub id: Id,
}

/// How a ball left the hand.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Throw {
    /// Shot in the direction that the hand or the head was pointing.
    #[default]
    Pointed,
    /// Thrown with a real swing of the arm.
    Swung,
    /// A fireball that was caught and thrown back.
    Returned,
}

/// A ball in flight.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Ball {
    pub velocity: Vec3,
    pub charge: Charge,
    #[serde(default)]
    rounding: Rounding,
    #[serde(default)]
    pub throw: Throw,
    /// The number of entities that the ball has struck.
    #[serde(default, rename = "struck")]
    victims_struck: u32,
    #[serde(default)]
    has_bounced: bool,
    /// The ball has met the ground too steeply to skip.
    #[serde(default)]
    has_dived: bool,
}

/// Registers the ball's component, its entity kind and its events.
pub(crate) fn register(game: &mut Registry) {
    game.runtime_component::<Ball>("ball");
    // An unlisted kind is one that only systems spawn. A ball has no physics body, since `fly`
    // moves it.
    game.event_of::<Hit>("hit", health::can_be_struck).unlisted_kind("ball", || {
        let shape = Kind::solid(Category::BLOCK, [2.0 * RADIUS; 3]).shaped(Shape::Ball);
        shape.made_of(Surface::Glow).changed(|kind| {
            kind.motion = None;
            kind.look.color = Some(Color::GOLD);
            kind.look.light =
                Some(Light { color: Color::GOLD, strength: 0.6, range: 2.5, height: RADIUS });
        })
    });
    // Each predicate says which entities a test script may name in that event.
    game.event_of::<Missed>("missed", |prefab| prefab.kind == "ball");
    game.limit_event("respawned", |prefab| prefab.kind != "ball");
}

/// Spawns a ball in flight, with its centre at `centre`.
pub fn spawn(tick: &mut Tick<'_>, centre: Vec3, ball: Ball) -> Id {
    let pose = Pose { pos: centre - Vec3::Y * RADIUS, ..Pose::IDENTITY };
    let id = tick.spawn(tick.scene.unlisted("ball").expect("the kind is registered"), pose);
    // The ball has no earlier pose, so drawing interpolates from where it spawned.
    tick.world.set(id, Previous(pose));
    tick.world.set(id, Activity::new(state::FLYING));
    tick.world.set(id, ball);
    id
}

/// Moves every ball by one tick, and applies its hits.
pub fn fly(Tick { world, events, .. }: &mut Tick<'_>) {
    for (id, mut ball) in world.all::<Ball>() {
        // A ball of the `Tanuki` type acts like a bowling ball: it is wide, and can hit several
        // foes.
        let is_bowling = ball.charge.nature == Some(Nature::Tanuki);
        let strike_radius = if is_bowling { BOWLING_RADIUS } else { RADIUS };
        let was_untouched = ball.victims_struck == 0 && !ball.has_bounced;

        // A ball's pose is at its base, so its centre is one radius higher. Applying half of
        // gravity before the move and half after keeps the ball on a true parabola.
        let mut centre = world.pose(id).pos + Vec3::Y * RADIUS;
        let half_gravity_step = ball.charge.gravity() * DT / 2.0;
        ball.velocity.y -= half_gravity_step;
        let touched = sweep(world, &mut centre, &mut ball, strike_radius);
        let victim = touched.filter(|_| !ball.is_spent());
        ball.velocity.y -= half_gravity_step;

        let has_expired = world.activity(id).age >= ticks(LIFETIME_SECONDS);
        // A ball is reported as a miss at most once: when it first bounces or expires without a
        // hit.
        if victim.is_some() {
            ball.victims_struck += 1;
        } else if was_untouched && (ball.has_bounced || has_expired) {
            events.push(Missed { id });
        }
        world.set(id, Pose { pos: centre - Vec3::Y * RADIUS, ..Pose::IDENTITY });
        world.set(id, ball);

        let mut is_stopped = touched.is_some();
        if let Some(victim) = victim {
            ball.strike(world, victim, centre, events);
            // A bowling ball carries on through a victim that it defeats, which loses its body.
            is_stopped = !is_bowling || world.get::<Body>(victim).is_some();
        }
        if is_stopped || has_expired {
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
            victims_struck: 0,
            has_bounced: false,
            has_dived: false,
        }
    }

    /// Whether the ball has missed for good, and can do no harm. Balls have no friction, so it could
    /// still reach a foe.
    fn is_spent(&self) -> bool {
        match self.throw {
            Throw::Swung => self.has_bounced && self.velocity.xz().length() < SPENT_SPEED,
            // A tanuki ball is meant to be bowled along the ground.
            Throw::Pointed => self.has_dived && self.charge.nature != Some(Nature::Tanuki),
            Throw::Returned => false,
        }
    }

    /// Whether the ball is flying steeply into ground that has this `normal`.
    fn dives_into(&self, normal: Vec3) -> bool {
        let sine_of_angle = -self.velocity.normalize_or_zero().dot(normal);
        normal.y >= LEAST_GROUND_NORMAL_Y && sine_of_angle > STEEPEST_SKIP.sin()
    }

    /// Damages `victim` and knocks it back, unless its shield or its invulnerability blocks the
    /// ball.
    fn strike(self, world: &mut World, victim: Id, pos: Vec3, events: &mut Events) {
        let Charge { nature, damage } = self.charge;
        let direction = self.velocity.xz();
        follow::wake(world, victim);

        let passes_shields = nature == Some(Nature::Ghost);
        if !passes_shields && shield::try_block(world, victim, direction, damage, pos, events) {
            return;
        }
        let health = world.get::<Health>(victim).unwrap_or_default();
        if health.is_invulnerable {
            events.push(Blocked { id: victim, pos });
            return;
        }

        let head = self.is_head_shot(world, victim, pos);
        let damage = if head { damage * health.head } else { damage };
        events.push(Hit {
            id: victim,
            pos,
            head,
            throw: self.throw,
            nature,
            number: self.victims_struck,
            damage: damage.min(health.hits).max(0.0),
        });

        follow::repel(world, victim, direction);
        if world.get::<Spirit>(victim).is_some() {
            spirit::slay(world, victim, direction, events);
        } else {
            health::wound(world, victim, damage, events);
        }
    }

    /// Whether the ball's arc, continued from `pos`, would pass through the victim's head.
    ///
    /// The point of contact cannot decide this, because the body's collider is wider than the head.
    fn is_head_shot(self, world: &World, victim: Id, pos: Vec3) -> bool {
        let Some((centre, radius)) = health::head_of(world, victim) else { return false };
        // This is the time at which the ball would be nearest to the head.
        let seconds = (centre - pos).dot(self.velocity) / self.velocity.length_squared().max(1e-3);
        let drop = Vec3::Y * self.charge.gravity() * seconds * seconds / 2.0;
        (pos + self.velocity * seconds - drop).distance(centre) <= radius
    }
}

/// Moves a ball through one tick, bouncing it off scenery. Returns the entity that it struck, if
/// any.
///
/// `centre` and the ball's velocity are updated in place. Each pass of the loop moves the ball to
/// its next contact, or to the end of the tick.
fn sweep(world: &mut World, centre: &mut Vec3, ball: &mut Ball, strike_radius: f32) -> Option<Id> {
    let mut seconds_left = DT;
    for _ in 0..MAX_BOUNCES_PER_TICK {
        let end = *centre + ball.rounding.step(*centre, ball.velocity * seconds_left);
        let Some(hit) = first_hit(world, *centre, end, strike_radius) else {
            *centre = end;
            break;
        };
        seconds_left -= hit.distance / ball.velocity.length().max(1e-6);
        *centre = centre.move_towards(end, hit.distance);

        let body = world.get::<Body>(hit.id)?;
        // Reflect the part of the velocity that points into the surface, and push the body back.
        let velocity_change =
            -hit.normal * ball.velocity.dot(hit.normal).min(0.0) * (1.0 + RESTITUTION);
        // A body that is lighter than the ball is pushed no harder than one of its own mass could.
        let body_mass = (body.motion == Motion::Dynamic).then(|| world.space.physics.mass(body));
        let mass = body_mass.map_or(CONTACT_MASS, |body_mass| body_mass.min(CONTACT_MASS));
        world.push(hit.id, -velocity_change * mass, *centre);

        let can_be_hurt =
            world.get::<Health>(hit.id).is_some() || world.get::<Spirit>(hit.id).is_some();
        if can_be_hurt || STRUCK_BY_BALLS.has(body.category) {
            return Some(hit.id);
        }

        ball.has_dived |= ball.dives_into(hit.normal);
        ball.velocity += velocity_change;
        ball.has_bounced = true;
        *centre += hit.normal * BOUNCE_CLEARANCE;
    }
    None
}

/// The first thing between `from` and `to` that a ball would either strike or bounce off.
fn first_hit(world: &World, from: Vec3, to: Vec3, strike_radius: f32) -> Option<space::Hit> {
    // A ball whose `strike_radius` is wider than its real radius sticks out through a wall that it
    // rolls along. It must strike nothing behind that wall, so its victim has to be in line of
    // sight.
    let is_on_this_side = |hit: &space::Hit| {
        // The line of sight starts where the ball's centre is at the moment of the hit.
        let reach = Reach::around(hit.id, from.move_towards(to, hit.distance), f32::INFINITY);
        let is_wide = strike_radius != RADIUS;
        !is_wide || world.solid(hit.id).is_some_and(|victim| world.space.reaches(reach, &victim))
    };
    // The last argument makes a victim count even if the ball starts inside it.
    let strike =
        world.cast_ball(from, to, strike_radius, STRUCK_BY_BALLS, true).filter(is_on_this_side);
    let bounce = world.cast_ball(from, to, RADIUS, BOUNCES_OFF, false);
    strike.into_iter().chain(bounce).min_by(|a, b| a.distance.total_cmp(&b.distance))
}
