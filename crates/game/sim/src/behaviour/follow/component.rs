//! The [`Follow`] component: a follower's settings and state.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::activity::Activity;
use crate::math::{Rounding, lift};
use crate::scene::keys::{Field, Flag};
use crate::scene::{Gait, Mover, Prefab, Tune, Unit};
use crate::space::{Category, DefaultMasks, Mask};
use crate::{Id, Pose, Random, World, category, state, ticks};

/// A follower backs away from a head that is within this many metres of its side. It also stops
/// this far from the side of a [`Destination`].
pub(super) const ELBOW_ROOM: f32 = 0.2;
/// A follower that veered by 90° would circle for ever, so `flank` is limited to this angle.
const WIDEST_FLANK: f32 = 70_f32.to_radians();
/// `variety` is limited to this fraction, so that every follower still walks forward.
const WIDEST_VARIETY: f32 = 0.9;
/// How long a follower staggers after a knockback.
const STAGGER_SECONDS: f32 = 0.4;
/// A follower that moves at less than this fraction of its speed counts as standing, not walking.
pub(super) const SLOWEST_WALK_FRACTION: f32 = 0.2;

/// Makes an entity turn to the player's head and walk towards it.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Follow {
    /// The walking speed, in m/s.
    pub speed: f32,
    /// The fastest turn, in radians per second.
    pub(super) turn_rate: f32,
    /// The distance that the follower leaves between its side and the head, in metres.
    pub(super) gap: f32,
    /// The highest step that the follower can climb, in metres.
    pub(super) step: f32,
    /// The speed at which a hit knocks the follower back, in m/s.
    knock_speed: f32,
    /// The angle by which the follower veers from the straight line to the head, in radians. A
    /// scene gives the widest angle, and each follower draws its own from either side of zero.
    #[serde(default)]
    pub(super) flank: f32,
    /// The fraction by which a follower's speed may differ from its prefab's.
    #[serde(default)]
    variety: f32,
    /// The follower neither walks nor attacks until a ball strikes it.
    #[serde(default)]
    pub waits: bool,
    /// The velocity from knockback and gravity, as opposed to walking, in m/s.
    #[serde(rename = "thrown")]
    pub(crate) free_velocity: Vec3,
    /// The point that the follower is walking towards, or `None` while it stands still.
    pub waypoint: Option<Vec2>,
    /// The waypoint is a corner of a route around an obstacle, so it does not move with the goal.
    pub(super) is_on_a_detour: bool,
    /// If set, the follower walks to this instead of to the head.
    #[serde(rename = "errand")]
    pub(crate) destination: Option<Destination>,
    /// Tracks whether the follower is making progress along its route.
    #[serde(rename = "headway")]
    pub(super) stuck_detector: StuckDetector,
    /// In this tick, the follower was stopped by scenery or a ledge, rather than by the crowd.
    #[serde(rename = "is_barred")]
    pub(crate) is_stopped_by_scenery: bool,
    /// The floating-point error of earlier steps, which later steps make up for.
    pub(super) rounding: Rounding,
}

/// Detects a follower that is trying to walk but is making almost no progress.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct StuckDetector {
    /// The follower's position at the last check.
    from: Vec2,
    /// Ticks since the detector was reset.
    ticks: u32,
    pub(super) is_stuck: bool,
}

impl StuckDetector {
    const CHECK_SECONDS: f32 = 1.5;

    /// Counts one tick, and checks at intervals whether the follower has moved far enough. `spot`
    /// is its position, and `speed` is its walking speed in m/s.
    pub fn update(&mut self, spot: Vec2, speed: f32) {
        if self.ticks.is_multiple_of(ticks(Self::CHECK_SECONDS)) {
            let least_progress = speed * Self::CHECK_SECONDS * SLOWEST_WALK_FRACTION;
            // The first check only records a position, since there is no earlier one to compare
            // with.
            self.is_stuck = self.ticks > 0 && spot.distance(self.from) < least_progress;
            self.from = spot;
        }
        self.ticks = self.ticks.wrapping_add(1);
    }
}

/// An entity, such as a lantern, that a follower walks to instead of the head.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Destination {
    spot: Vec2,
    /// The radius of the entity's outline, in metres.
    radius: f32,
    /// The height of the entity's base, in metres.
    #[serde(default)]
    pub(super) height: f32,
}

impl Destination {
    /// Records the position and size of the entity `id`, for a follower to walk to.
    pub fn to(world: &World, id: Id) -> Self {
        let radius = world.solid(id).map_or(0.0, |solid| solid.outline.bounding_radius());
        Self { spot: world.pose(id).spot(), radius, height: world.pose(id).pos.y }
    }
}

/// The point that a follower is walking to.
#[derive(Clone, Copy)]
pub(crate) struct Goal {
    pub spot: Vec2,
    /// The follower stops when its centre is this many metres from `spot`.
    pub stop_distance: f32,
}

impl Follow {
    /// The goal of a follower of this `radius`: its destination if it has one, or else the `head`.
    pub(crate) fn goal(&self, radius: f32, head: Vec2) -> Goal {
        match self.destination {
            Some(destination) => Goal {
                spot: destination.spot,
                stop_distance: radius + destination.radius + ELBOW_ROOM,
            },
            None => Goal { spot: head, stop_distance: radius + self.gap },
        }
    }
}

impl Default for Follow {
    fn default() -> Self {
        Self {
            speed: 0.5,
            turn_rate: 360_f32.to_radians(),
            gap: 0.5,
            step: 0.25,
            knock_speed: 3.0,
            flank: 0.0,
            variety: 0.0,
            waits: false,
            free_velocity: Vec3::ZERO,
            waypoint: None,
            is_on_a_detour: false,
            destination: None,
            stuck_detector: StuckDetector::default(),
            is_stopped_by_scenery: false,
            rounding: Rounding::default(),
        }
    }
}

impl Tune for Follow {
    const HELP: &str = "Walks at the player's head, by a route";

    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            Field::new("speed", Unit::Speed, &mut self.speed).help("Walking speed"),
            Field::new("turn_rate", Unit::Degrees, &mut self.turn_rate).help("Its fastest turn"),
            Field::new("gap", Unit::Plain, &mut self.gap)
                .help("It stops its radius and this from the head"),
            Field::new("step", Unit::Range, &mut self.step).help("The highest step that it takes"),
            Field::new("knock_speed", Unit::Speed, &mut self.knock_speed)
                .help("How fast a hit throws it back. At 0 it does not stagger"),
            Field::new("flank", Unit::Degrees, &mut self.flank).help(
                "Each copy veers to one side by up to this angle, so that a crowd spreads out",
            ),
            Field::new("variety", Unit::Factor, &mut self.variety)
                .help("Each copy's speed differs by up to this fraction"),
            Field::new("waits", Flag, &mut self.waits)
                .help("It neither walks nor attacks until a ball strikes it"),
        ]
    }
}

impl Mover for Follow {
    const GAIT: Gait = Gait::Walks;
    const FACES_THE_PLAYER: bool = true;

    /// Followers always collide through the crowd's spatial grid, instead of through the physics
    /// engine.
    fn is_in_the_crowd(_: Category) -> bool {
        true
    }

    /// A follower is blocked by scenery, water, invisible edges, and others of its `own` category.
    fn blocked_by(own: Category, _: DefaultMasks) -> Mask {
        Mask::SCENERY.with(&[Category::WATER, category::EDGE, own])
    }

    fn set_speed(&mut self, speed: f32) {
        self.speed = speed;
    }

    /// Draws this follower's own angle and speed. A follower that varies in neither uses no random
    /// number.
    fn place(&mut self, _: &World, _: &Prefab, pose: Pose, random: &mut Random) -> Pose {
        if self.flank > 0.0 {
            self.flank = random.within(self.flank.min(WIDEST_FLANK));
        }
        if self.variety > 0.0 {
            self.speed *= 1.0 + random.within(self.variety.min(WIDEST_VARIETY));
        }
        pose
    }

    fn stop(&mut self) {
        self.free_velocity = Vec3::ZERO;
    }
}

/// Knocks a follower back along `direction`, and makes it stagger.
///
/// Does nothing to an entity that is not a follower, or whose `knock_speed` is 0.
pub fn repel(world: &mut World, id: Id, direction: Vec2) {
    let Some(mut follow) = world.get::<Follow>(id).filter(|follow| follow.knock_speed > 0.0) else {
        return;
    };
    follow.free_velocity =
        lift(direction.normalize_or_zero() * follow.knock_speed, follow.free_velocity.y);
    world.set(id, follow);
    world.update(id, |activity: &mut Activity| activity.restart(state::STAGGER));
}

/// Sets a follower that [waits](Follow::waits) going.
pub(crate) fn wake(world: &mut World, id: Id) {
    world.update(id, |follow: &mut Follow| follow.waits = false);
}

/// Whether `id` is a follower that is still [waiting](Follow::waits) to be struck.
pub fn is_waiting(world: &World, id: Id) -> bool {
    world.read::<Follow>(id).is_some_and(|follow| follow.waits)
}

/// Whether the entity is winding up or carrying out an attack of any kind.
pub fn is_attacking(activity: Activity) -> bool {
    use state::{CAST, HEAVE, HURL, RAISE, STOMP, STRIKE, SUMMON, WIND_UP};
    matches!(activity.state, WIND_UP | STRIKE | RAISE | STOMP | HEAVE | HURL | SUMMON | CAST)
}

/// Whether a follower is attacking or staggering, and so can neither walk nor begin an attack.
pub(crate) fn is_busy(activity: Activity) -> bool {
    let is_staggering = activity.state == state::STAGGER && activity.age < ticks(STAGGER_SECONDS);
    is_attacking(activity) || is_staggering
}
