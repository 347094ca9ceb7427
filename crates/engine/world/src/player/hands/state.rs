//! The state of the player's hands: what each one holds, or is about to grab.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::grab;
use super::press::Press;
pub use crate::input::Side;
use crate::player::swing::Swing;
use crate::{Id, Pose, World};

/// The centre of the fist in metres, relative to a [`Hand`](crate::Hand)'s pose, which is at the
/// fingertip. It applies to a hand that has no [grip](crate::Input::grips).
pub const PALM: Vec3 = Vec3::new(0.0, -0.035, 0.07);
/// Where a player with no tracked hands holds objects, relative to the head. It is in view, but
/// clear of whatever they look at.
const HEAD_CARRY_OFFSET: Vec3 = Vec3::new(0.06, -0.14, -0.5);
/// Two hands aim an object together if they hold it at least this many metres apart.
const MIN_TWO_HANDED_SPAN: f32 = 0.15;

/// The event sent when a hand grabs an object.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Grabbed {
    /// The object that was grabbed.
    pub id: Id,
    /// The hand that grabbed it.
    pub hand: Side,
}

/// The event sent when a hand releases an object.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Released {
    /// The object that was released.
    pub id: Id,
    /// The hand that released it.
    pub hand: Side,
}

/// The player's component for both hands, indexed by [`Side`]: the off hand, then the main hand.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Hands(pub [Grip; 2]);

/// The state of one hand.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Grip {
    /// What the hand holds.
    pub hold: Option<Hold>,
    /// What the hand would grab if it closed. This is only set while the hand is open.
    pub target: Option<Target>,
    /// Whether the hand is closed with nothing in it.
    pub is_a_fist: bool,
    /// The fingertip's last tracked pose, in the play space.
    pub(super) pose: Pose,
    pub(super) swing: Swing,
    /// Ticks since the hand was last tracked, or `None` if it never has been.
    #[serde(rename = "unseen")]
    pub(super) ticks_since_tracked: Option<u32>,
    /// Ticks left in which a hand that closed too early can still catch an object.
    #[serde(rename = "catching")]
    pub(super) catch_ticks_left: u32,
    /// Ticks left in which the hand pushes nothing, so that it does not hit what it has just
    /// thrown.
    #[serde(rename = "following_through")]
    pub(super) follow_through_ticks_left: u32,
    /// How far the hand moved in the last tick, in metres.
    pub(super) last_step: f32,
    /// The object that the hand pushed gently and is still near, and the direction of that push.
    pub(super) touched: Option<(Id, Vec3)>,
    /// The jointed body that the fingertip is pressing on.
    #[serde(default)]
    pub(super) press: Option<Press>,
    /// The object that the hand is using, with its trigger down.
    #[serde(default)]
    pub(super) using: Option<Id>,
    /// Whether the trigger has been down since it began to use an object.
    #[serde(default)]
    pub(super) is_trigger_taken: bool,
}

/// An object that a hand can grab.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Target {
    /// The object's entity.
    pub id: Id,
    /// The point at which the object would be grabbed, in world space.
    pub point: Vec3,
    /// Whether this is a distance grab: the object is out of reach, and a ray points at it.
    pub is_remote: bool,
    /// Whether that ray comes from the head.
    pub by_head: bool,
}

/// A hand's hold on an object.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Hold {
    /// The object that is held.
    pub id: Id,
    /// Whether the head stands in for the hand.
    pub by_head: bool,
    /// How freely the object follows the hand. It eases to 1 while the object is exactly where the
    /// hand wants it, and to 0 while something obstructs it.
    #[doc(hidden)]
    pub freedom: f32,
    /// The object's intended pose, relative to the hand.
    pub(super) hand_from_thing: Pose,
    /// The grip point, in the object's local space.
    pub(super) point: Vec3,
    /// The tick in which the object was grabbed.
    #[serde(rename = "since")]
    pub(super) grabbed_at_tick: u64,
    #[serde(rename = "before")]
    pub(super) last_tick: LastTick,
    /// For detecting a stuck object: its smallest distance in metres from its intended position
    /// since it fell behind, and the ticks since that distance last shrank.
    pub(super) lag: (f32, u32),
}

/// World-space poses from the tick that gave a held object its current pose.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(super) struct LastTick {
    /// Where the hands wanted the object to be.
    pub wanted: Pose,
    pub hand: Pose,
    pub play_space: Pose,
}

impl Hold {
    /// The value of `lag` while the object keeps up with the hand.
    pub(super) const NO_LAG: (f32, u32) = (f32::MAX, 0);

    /// Returns what one of the player's hands holds.
    pub fn of(world: &World, side: Side) -> Option<Self> {
        let hold = world.read::<Hands>(Id::PLAYER)?.0[side as usize].hold?;
        grab::is_held(world, hold.id).then_some(hold)
    }

    /// Returns where the object would be if nothing obstructed it, given head and hand poses
    /// that are newer than the last tick's. All poses are in world space. For a hand that is
    /// `None`, its last tracked pose is used.
    #[doc(hidden)]
    pub fn unobstructed_pose(
        &self,
        world: &World,
        head: Pose,
        hands: [Option<Pose>; 2],
    ) -> Option<Pose> {
        let state = world.read::<Hands>(Id::PLAYER)?;
        let world_from_play = world.player().world_from_play;
        let hand_pose = |side: usize| {
            let grip = &state.0[side];
            if grip.hold.is_some_and(|hold| hold.by_head) {
                Hold::virtual_hand(head)
            } else {
                hands[side].unwrap_or(world_from_play * grip.pose)
            }
        };
        state.wanted_pose(self.id, [0, 1].map(hand_pose))
    }

    /// Returns the pose that stands in for a hand when the head aims. It stays level, so that
    /// objects are set down upright.
    pub(crate) fn virtual_hand(head: Pose) -> Pose {
        Pose::new(head.transform(HEAD_CARRY_OFFSET), head.yaw(), 0.0)
    }
}

impl Hands {
    /// Returns where hands at these world poses want the object `id` to be, or `None` if neither
    /// hand holds it.
    pub(super) fn wanted_pose(&self, id: Id, [left_hand, right_hand]: [Pose; 2]) -> Option<Pose> {
        let hold_on_object = |side: Side| self.0[side as usize].hold.filter(|hold| hold.id == id);
        match (hold_on_object(Side::Left), hold_on_object(Side::Right)) {
            (None, None) => None,
            (Some(left), None) => Some(left_hand * left.hand_from_thing),
            (None, Some(right)) => Some(right_hand * right.hand_from_thing),
            (Some(left), Some(right)) => Some(two_handed_pose(left, left_hand, right, right_hand)),
        }
    }
}

/// Returns the pose of an object that both hands hold, aligned with the line between the hands.
fn two_handed_pose(left: Hold, left_hand: Pose, right: Hold, right_hand: Pose) -> Pose {
    let wanted_by_left = left_hand * left.hand_from_thing;
    let wanted_by_right = right_hand * right.hand_from_thing;
    let left_grip = wanted_by_left.transform(left.point);
    let right_grip = wanted_by_right.transform(right.point);

    // Grips that are close together define no usable axis, so the hand that grabbed last decides.
    let local_span = right.point - left.point;
    let is_wide_grip = local_span.length() >= MIN_TWO_HANDED_SPAN;
    let Some(axis) = (right_grip - left_grip).try_normalize().filter(|_| is_wide_grip) else {
        return if left.grabbed_at_tick > right.grabbed_at_tick {
            wanted_by_left
        } else {
            wanted_by_right
        };
    };

    // Start from the mean of the rotations that the two hands want. Then turn it so that the line
    // between the object's grip points lies along the line between the hands.
    let mean_rot = wanted_by_left.rot.lerp(wanted_by_right.rot, 0.5);
    let alignment = Quat::from_rotation_arc(mean_rot * local_span.normalize(), axis);
    let rot = (alignment * mean_rot).normalize();

    // Place the object so that the midpoint of its grip points is midway between the hands.
    Pose { pos: left_grip.midpoint(right_grip) - rot * left.point.midpoint(right.point), rot }
}
