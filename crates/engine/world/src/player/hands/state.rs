//! What the player's hands hold, and would take.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::activity::State;
use crate::player::swing::Swing;
use crate::{Id, Pose, World};

/// The middle of the fist, from the fingertip that a [`Hand`](crate::Hand)'s pose is at.
pub const PALM: Vec3 = Vec3::new(0.0, -0.035, 0.07);
/// Where a player with no hands holds things, from their head: in view, and clear of what they look at.
const CARRIED: Vec3 = Vec3::new(0.06, -0.14, -0.5);
/// Metres. Two hands steer a thing that they hold this far apart.
const STEERING_SPAN: f32 = 0.15;

/// One of the hands, by its name in scripts. For a left-handed player they are the other way round.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    /// The other hand.
    Left,
    /// The main hand.
    Right,
}

/// The event of a hand taking something.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Grabbed {
    /// What it takes.
    pub id: Id,
    /// Which hand.
    pub hand: Side,
}

/// The event of a hand letting go.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Released {
    /// What it held.
    pub id: Id,
    /// Which hand.
    pub hand: Side,
}

/// The player's component: the other hand, and then the main one.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Hands(pub [Grip; 2]);

/// One hand.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Grip {
    /// What it holds.
    pub hold: Option<Hold>,
    /// What it would take, while it is open.
    pub target: Option<Target>,
    /// It is closed on nothing.
    pub is_a_fist: bool,
    /// Where it was last seen, in the play space.
    pub(super) pose: Pose,
    pub(super) swing: Swing,
    /// Ticks since it was last seen. `None` until it has been.
    pub(super) unseen: Option<u32>,
    /// Ticks left in which a hand that has closed too early can still catch.
    pub(super) catching: u32,
    /// Ticks left in which it pushes nothing, so that it does not hit what it has thrown.
    pub(super) following_through: u32,
    /// How far it moved in the last tick.
    pub(super) last_step: f32,
    /// What it has pushed gently and is still near, and which way.
    pub(super) touched: Option<(Id, Vec3)>,
}

/// Something that a hand can take.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Target {
    /// Its entity.
    pub id: Id,
    /// Where it would be taken, in the world.
    pub point: Vec3,
    /// It is out of reach, and pointed at.
    pub is_remote: bool,
    /// It is the head that points.
    pub by_head: bool,
}

/// A hand's hold on something.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Hold {
    /// What is held.
    pub id: Id,
    /// The head stands in for the hand.
    pub by_head: bool,
    /// From 0, while something holds it back, to 1, while it is just where the hand wants it.
    pub freedom: f32,
    pub(super) hand_from_thing: Pose,
    /// Where it is held, in its own frame.
    pub(super) point: Vec3,
    /// The tick in which it was taken.
    pub(super) since: u64,
    pub(super) before: LastTick,
    /// The nearest that it has come since it was last close, and the ticks since it did.
    pub(super) lag: (f32, u32),
}

/// How things stood in the tick that gave a held thing its present pose. All are in the world.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(super) struct LastTick {
    /// Where the thing was wanted.
    pub wanted: Pose,
    pub hand: Pose,
    pub play_space: Pose,
}

impl Hold {
    /// What stands in for a hand when `head` aims. It stays level, so that things are set down upright.
    pub(super) fn hand_of(head: Pose) -> Pose {
        Pose::new(head.transform(CARRIED), head.yaw(), 0.0)
    }
}

impl Hands {
    /// Where hands at these poses in the world want `id` to be. `None` unless they hold it.
    pub(super) fn wanted(&self, id: Id, hands: [Pose; 2]) -> Option<Pose> {
        let held = |side: usize| {
            let hold = self.0[side].hold.filter(|it| it.id == id)?;
            Some((hold, hands[side] * hold.hand_from_thing))
        };
        let (Some((left, by_left)), Some((right, by_right))) = (held(0), held(1)) else {
            return held(0).or(held(1)).map(|it| it.1);
        };
        let [from, to] = [by_left.transform(left.point), by_right.transform(right.point)];
        let span = right.point - left.point;
        let Some(way) = (to - from).try_normalize().filter(|_| span.length() >= STEERING_SPAN)
        else {
            return Some(if left.since > right.since { by_left } else { by_right });
        };
        let rot = by_left.rot.lerp(by_right.rot, 0.5);
        let rot = (Quat::from_rotation_arc(rot * span.normalize(), way) * rot).normalize();
        Some(Pose { pos: from.midpoint(to) - rot * left.point.midpoint(right.point), rot })
    }
}

impl World {
    /// What one of the player's hands holds.
    pub fn hold(&self, side: Side) -> Option<Hold> {
        let hold = self.read::<Hands>(Id::PLAYER)?.0[side as usize].hold?;
        (self.activity(hold.id).state == State::HELD).then_some(hold)
    }

    /// Where a held thing would be if nothing held it back, for a head and hands that are newer than
    /// the last tick's. All are in the world, and a hand that is `None` is where it was last seen.
    pub fn held_pose(&self, id: Id, head: Pose, hands: [Option<Pose>; 2]) -> Option<Pose> {
        let (own, world_from_play) =
            (self.read::<Hands>(Id::PLAYER)?, self.player().world_from_play);
        let hand = |side: usize| match own.0[side].hold.is_some_and(|it| it.by_head) {
            true => Hold::hand_of(head),
            false => hands[side].unwrap_or(world_from_play * own.0[side].pose),
        };
        own.wanted(id, [0, 1].map(hand))
    }
}
