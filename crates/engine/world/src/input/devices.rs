//! The state of the player's devices in one tick.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::control::Controls;
use crate::Pose;

/// The head pose that is used when there is no headset.
pub(crate) const STANDING_HEAD: Pose = Pose { pos: Vec3::new(0.0, 1.6, 0.0), ..Pose::IDENTITY };

/// The poses and controls of one tick's [`Input`](crate::Input), as systems see them. Poses and
/// velocities are in the play space.
#[derive(Debug, Clone, Copy)]
pub struct DeviceInput {
    /// The head's pose, midway between the eyes.
    pub head: Pose,
    /// Whether the head is tracked. If not, `head` must be ignored.
    pub tracked: bool,
    /// The off hand.
    pub left: Option<Hand>,
    /// The main hand, which aims.
    pub right: Option<Hand>,
    /// A copy of [`Input::grips`](crate::Input::grips).
    pub grips: [Option<Pose>; 2],
    /// The sticks and buttons of all devices, before a panel or a teleport consumes any.
    pub controls: Controls,
    /// False if an input source was lost or a command was applied in this tick. The poses may then
    /// have jumped, which must not count as movement.
    pub is_continuous: bool,
}

impl DeviceInput {
    /// Returns one hand, or `None` if it is not tracked.
    pub(crate) fn hand(&self, side: Side) -> Option<Hand> {
        match side {
            Side::Left => self.left,
            Side::Right => self.right,
        }
    }

    /// Returns the pose and the velocity of a hand's grip, or of its fingertip if it has no grip.
    /// The two describe the same point, as they must to compute a throw.
    pub fn hand_at_grip(&self, side: Side) -> Option<Hand> {
        let hand = self.hand(side)?;
        let pose = self.grips[side as usize].map_or(hand.pose, |grip| hand.pose * grip);
        Some(Hand { pose, ..hand })
    }
}

/// One of the player's hands, as scripts name it. For a left-handed player, the physical hands are
/// swapped.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    /// The off hand.
    Left,
    /// The main hand.
    Right,
}

/// A tracked hand or controller.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Hand {
    /// The fingertip's pose, facing along the aiming ray.
    pub pose: Pose,
    /// The linear velocity in metres per second, or zero if the runtime does not report one. It is
    /// the velocity of the hand's [grip](crate::Input::grips), or of the fingertip if there is none.
    pub velocity: Vec3,
}
