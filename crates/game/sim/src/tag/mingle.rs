//! What an oni in a game of tag can do. The guest and the crowd share this code, so that the guest
//! is given away only by their choices.

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::activity::{Activity, State};
use crate::math::{face_toward, lift};
use crate::scene::keys::Field;
use crate::scene::{Gait, Mover, Tune, Unit};
use crate::space::character_controller::{Walker, slide};
use crate::space::{Body, Category, DefaultMasks, Mask, Solid};
use crate::{DT, Id, Pose, Tick, World, category, state, ticks};

/// How fast an oni turns, in radians per second.
const TURN_RATE: f32 = 400_f32.to_radians();
/// The highest step that an oni climbs or descends, in metres.
const STEP_HEIGHT: f32 = 0.3;
/// A wall that is higher than this many metres stops a club.
const CLUB_HEIGHT: f32 = 1.0;
/// How long a club is raised, and how long it takes to recover from the blow.
const WIND_UP_TICKS: u32 = ticks(1.1);
const STRIKE_TICKS: u32 = ticks(0.5);
/// How long an oni of the crowd reels from a ball.
const STAGGER_TICKS: u32 = ticks(1.5);

/// Event: the club of `id` came down.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Swung {
    pub id: Id,
}

/// Makes an entity an oni in a game of tag.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Mingle {
    /// The walking speed, in m/s.
    pub speed: f32,
    /// The speed of a run, in m/s. Only the guest runs.
    run_speed: f32,
    /// For how many ticks the player has watched this oni without a break.
    pub ticks_watched: u32,
    /// Where an oni of the crowd is going.
    pub(super) errand: Option<Errand>,
    /// The ticks for which an oni of the crowd stands before its next errand.
    pub(super) ticks_to_rest: u32,
    /// How many ticks an oni of the crowd takes to freeze under the present gaze.
    pub(super) reaction_ticks: u32,
}

/// A walk of one of the crowd.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(super) struct Errand {
    pub goal: Vec2,
    /// The goal is a lantern, at which the oni swings its club to no effect.
    pub is_to_a_lantern: bool,
}

/// What an oni tries to do in one tick.
#[derive(Clone, Copy)]
pub(super) enum Deed {
    Stand,
    /// Go in this direction, whose length does not matter.
    Walk(Vec2),
    Run(Vec2),
    Swing,
}

impl Default for Mingle {
    fn default() -> Self {
        Self {
            speed: 0.9,
            run_speed: 2.6,
            ticks_watched: 0,
            errand: None,
            ticks_to_rest: 0,
            reaction_ticks: 0,
        }
    }
}

impl Tune for Mingle {
    const HELP: &str = "Makes the entity one of the oni in a game of tag";

    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            Field::new("speed", Unit::Speed, &mut self.speed).help("The walking speed"),
            Field::new("run_speed", Unit::Speed, &mut self.run_speed)
                .help("The guest's speed while they hold the jump button"),
        ]
    }
}

impl Mover for Mingle {
    const GAIT: Gait = Gait::Walks;

    fn is_in_the_crowd(_: Category) -> bool {
        true
    }

    fn blocked_by(own: Category, _: DefaultMasks) -> Mask {
        Mask::SCENERY.with(&[Category::WATER, Category::PLAYER, category::EDGE, own])
    }

    fn set_speed(&mut self, speed: f32) {
        self.speed = speed;
    }

    fn stop(&mut self) {
        self.errand = None;
        self.ticks_watched = 0;
    }
}

impl Mingle {
    /// A club reaches a lantern or a player whose centre is within this many metres.
    pub const REACH: f32 = 1.4;

    /// Whether a swing by the oni `id` would land on `target`: it is near, ahead, and not behind a wall.
    pub fn club_reaches(world: &World, id: Id, target: Id) -> bool {
        let pose = world.pose(id);
        let offset = world.pose(target).pos - pose.pos;
        let club = pose.pos + Vec3::Y * CLUB_HEIGHT;
        offset.length() <= Self::REACH
            && offset.dot(pose.forward()) >= 0.0
            && world.space.is_in_sight(club, club + offset, &[target])
    }

    /// Whether the oni `id` is swinging or reeling, and so can do nothing else.
    pub fn is_busy(world: &World, id: Id) -> bool {
        !matches!(world.activity(id).state, State::IDLE | State::WALK)
    }

    /// Does `deed` for one tick, unless the oni is busy. Returns the distance that it moved, in metres.
    pub(super) fn act(&self, tick: &mut Tick<'_>, id: Id, deed: Deed) -> f32 {
        let Activity { state: current, age, .. } = tick.world.activity(id);
        let mut distance = 0.0;
        let next = match (current, deed) {
            (state::WIND_UP, _) if age >= WIND_UP_TICKS => {
                tick.events.push(Swung { id });
                state::STRIKE
            }
            (state::STRIKE, _) if age >= STRIKE_TICKS => State::IDLE,
            (state::STAGGER, _) if age >= STAGGER_TICKS => State::IDLE,
            _ if Self::is_busy(tick.world, id) => current,
            (_, Deed::Stand) => State::IDLE,
            (_, Deed::Swing) => state::WIND_UP,
            (_, Deed::Walk(direction)) => {
                distance = advance(tick.world, id, direction, self.speed);
                State::WALK
            }
            (_, Deed::Run(direction)) => {
                distance = advance(tick.world, id, direction, self.run_speed);
                State::WALK
            }
        };
        tick.world.update(id, |activity: &mut Activity| {
            activity.enter(next);
            activity.travel(distance);
        });
        distance
    }
}

/// Moves an oni for one tick at `speed`, and turns it the same way. It slides along obstacles, and
/// stops at a drop. Returns the distance that it moved, in metres.
fn advance(world: &mut World, id: Id, direction: Vec2, speed: f32) -> f32 {
    let Some(body) = world.get::<Body>(id) else { return 0.0 };
    let pose = world.pose(id);
    let motion = direction.normalize_or_zero() * speed * DT;
    let walker = Walker::new(body.size, STEP_HEIGHT, body.blocked_by);
    let mut solids = walker.surroundings(world, pose.pos, motion.length() + STEP_HEIGHT);
    solids.retain(|solid| solid.id != id);

    let spot = slide(pose.spot(), motion, walker.radius, &walker.obstacles(&solids, pose.pos));
    let pos = step_onto_ground(walker, &solids, lift(spot, pose.pos.y)).unwrap_or(pose.pos);

    world.set(id, Pose { pos, rot: face_toward(pose.rot, direction, TURN_RATE * DT) });
    pos.xz().distance(pose.spot())
}

/// Where the oni `id` would stand if it were put at `feet`, or `None` if there is no ground there.
pub(super) fn footing(world: &World, id: Id, feet: Vec3) -> Option<Vec3> {
    let body = world.get::<Body>(id)?;
    let walker = Walker::new(body.size, STEP_HEIGHT, body.blocked_by);
    step_onto_ground(walker, &walker.surroundings(world, feet, STEP_HEIGHT), feet)
}

/// Moves `feet` up or down onto the ground, if that is within one step.
fn step_onto_ground(walker: Walker, solids: &[Solid], feet: Vec3) -> Option<Vec3> {
    let (_, height) = walker.ground(solids, feet, 0.0)?;
    (feet.y - height <= STEP_HEIGHT).then_some(feet.with_y(height))
}
