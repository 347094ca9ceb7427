//! Where each hand's fist is, for input that has grip poses.
//!
//! The rest of the hands' state is measured from the fingertip, which every hand has.

use serde::{Deserialize, Serialize};

use super::state::{Grip, Hands, PALM, Side};
use crate::{Id, Pose, World};

/// How far a typical controller's grip pose is pitched up from its aim pose, in radians.
const TYPICAL_GRIP_PITCH: f32 = 0.9;

/// The player's component that keeps each hand's entry of [`Input::grips`](crate::Input::grips), as
/// it was when that hand was last tracked. The player gets it when a hand first has a grip.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Fists([Option<Pose>; 2]);

/// Returns the grip pose of a typical controller, relative to its fingertip.
pub fn typical_grip() -> Pose {
    Pose::new(PALM, 0.0, TYPICAL_GRIP_PITCH)
}

/// Returns a hand's grip pose in the world, or `None` if the hand is not tracked or has no grip.
pub fn grip_pose(world: &World, side: Side) -> Option<Pose> {
    let hand_from_fist = hand_from_fist(world, side)?;
    let hands = world.read::<Hands>(Id::PLAYER)?;
    let hand = &hands.0[side as usize];
    let is_tracked = hand.ticks_since_tracked == Some(0);
    is_tracked.then(|| world.player().world_from_play * hand.pose * hand_from_fist)
}

/// Returns a hand's grip pose relative to its fingertip, or `None` if it has no grip.
pub(super) fn hand_from_fist(world: &World, side: Side) -> Option<Pose> {
    world.read::<Fists>(Id::PLAYER)?.0[side as usize]
}

/// Stores `new_fist`, a tracked hand's grip pose relative to its fingertip. If that pose has
/// changed, as a bare hand's does when its finger bends, a held object moves to stay in the fist.
pub(super) fn track(world: &mut World, hand: &mut Grip, side: Side, new_fist: Option<Pose>) {
    let mut fists = world.get::<Fists>(Id::PLAYER).unwrap_or_default();
    let old_fist = std::mem::replace(&mut fists.0[side as usize], new_fist);
    if new_fist == old_fist {
        return;
    }
    world.set(Id::PLAYER, fists);

    if let (Some(hold), Some(old_fist), Some(new_fist)) = (&mut hand.hold, old_fist, new_fist) {
        let fist_from_thing = old_fist.inverse() * hold.hand_from_thing;
        hold.hand_from_thing = new_fist * fist_from_thing;
        hold.hand_from_thing.rot = hold.hand_from_thing.rot.normalize();
        // The velocity at release uses the last tick's fist, which is computed from this fingertip
        // pose and the stored grip. Adjust the fingertip so that the new grip gives the same fist.
        hold.last_tick.hand = hold.last_tick.hand * old_fist * new_fist.inverse();
    }
}

/// Returns the pose to which an object's handle snaps, relative to the fingertip.
///
/// The angle between the handle and the fist is fixed, so that the handle lies in the fingers in the
/// same way with any controller. That angle makes the handle face along the aiming ray of a
/// controller with the [`typical_grip`].
pub(super) fn hand_from_handle(hand_from_fist: Option<Pose>) -> Pose {
    match hand_from_fist {
        Some(fist) => Pose { rot: fist.rot * typical_grip().rot.conjugate(), ..fist },
        None => Pose { pos: PALM, ..Pose::IDENTITY },
    }
}
