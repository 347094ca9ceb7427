//! A follower's settings and state.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::activity::Activity;
use crate::math::{Rounding, lift};
use crate::scene::{Gait, Knob, Mover, Tune, Unit};
use crate::space::{Category, DefaultMasks, Mask};
use crate::{Id, World, category, state, ticks};

/// A head that comes nearer than this to a follower's side makes it back away.
pub(super) const ELBOW_ROOM: f32 = 0.2;
const STAGGER_SECONDS: f32 = 0.4;
/// Below this share of its pace it is standing in a queue, not walking.
pub(super) const SHUFFLING: f32 = 0.2;

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Follow {
    pub speed: f32,
    pub(super) turn_rate: f32,
    pub(super) gap: f32,
    pub(super) step: f32,
    knock_speed: f32,
    /// Velocity that is not its own doing: a knock, and falling.
    pub(crate) thrown: Vec3,
    /// Where it is heading, if anywhere.
    pub waypoint: Option<Vec2>,
    /// The waypoint is on the way round something, and so does not move with the goal.
    pub(super) is_on_a_detour: bool,
    pub(crate) errand: Option<Destination>,
    pub(super) headway: StuckDetector,
    /// Scenery or a ledge, and not the crowd, kept it from walking in this tick.
    pub(crate) is_barred: bool,
    pub(super) rounding: Rounding,
}

/// Notices when a follower gets nowhere.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct StuckDetector {
    from: Vec2,
    ticks: u32,
    pub(super) is_stuck: bool,
}

impl StuckDetector {
    const SECONDS: f32 = 1.5;

    pub fn note(&mut self, spot: Vec2, speed: f32) {
        if self.ticks.is_multiple_of(ticks(Self::SECONDS)) {
            let is_stuck =
                self.ticks > 0 && spot.distance(self.from) < speed * Self::SECONDS * SHUFFLING;
            (self.from, self.is_stuck) = (spot, is_stuck);
        }
        self.ticks = self.ticks.wrapping_add(1);
    }
}

/// Something that a follower walks at in place of the head.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Destination {
    spot: Vec2,
    radius: f32,
    #[serde(default)]
    pub(super) height: f32,
}

impl Destination {
    pub fn to(world: &World, id: Id) -> Self {
        let radius = world.solid(id).map_or(0.0, |solid| solid.outline.reach());
        Self { spot: world.pose(id).spot(), radius, height: world.pose(id).pos.y }
    }
}

impl Follow {
    /// What a follower of this radius walks at, and how far from it it stops.
    pub(crate) fn goal(&self, radius: f32, head: Vec2) -> (Vec2, f32) {
        match self.errand {
            Some(errand) => (errand.spot, radius + errand.radius + ELBOW_ROOM),
            None => (head, radius + self.gap),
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
            thrown: Vec3::ZERO,
            waypoint: None,
            is_on_a_detour: false,
            errand: None,
            headway: StuckDetector::default(),
            is_barred: false,
            rounding: Rounding::default(),
        }
    }
}

impl Tune for Follow {
    fn knobs(&mut self) -> Vec<Knob<'_>> {
        vec![
            ("speed", Unit::Speed, &mut self.speed),
            ("turn_rate", Unit::Degrees, &mut self.turn_rate),
            ("gap", Unit::Plain, &mut self.gap),
            ("step", Unit::Range, &mut self.step),
            ("knock_speed", Unit::Speed, &mut self.knock_speed),
        ]
    }
}

impl Mover for Follow {
    const GAIT: Gait = Gait::Walks;
    const FACES_THE_PLAYER: bool = true;

    fn is_in_the_crowd(_: Category) -> bool {
        true
    }

    fn blocked_by(own: Category, _: DefaultMasks) -> Mask {
        Mask::SCENERY.with(&[Category::WATER, category::EDGE, own])
    }

    fn set_speed(&mut self, speed: f32) {
        self.speed = speed;
    }

    fn stop(&mut self) {
        self.thrown = Vec3::ZERO;
    }
}

/// Knocks a follower back along `direction`. One that cannot be knocked does not stagger either.
pub fn repel(world: &mut World, id: Id, direction: Vec2) {
    let Some(mut follow) = world.get::<Follow>(id).filter(|it| it.knock_speed > 0.0) else {
        return;
    };
    follow.thrown = lift(direction.normalize_or_zero() * follow.knock_speed, follow.thrown.y);
    world.set(id, follow);
    world.update(id, |activity: &mut Activity| activity.restart(state::STAGGER));
}

pub(super) fn is_attacking(activity: Activity) -> bool {
    matches!(
        activity.state,
        state::WIND_UP | state::STRIKE | state::RAISE | state::STOMP | state::HEAVE | state::HURL
    )
}

/// Whether it is in the middle of something, and can neither walk nor begin an attack.
pub(crate) fn is_busy(activity: Activity) -> bool {
    is_attacking(activity)
        || activity.state == state::STAGGER && activity.age < ticks(STAGGER_SECONDS)
}
