//! Chooses an empty hand's target, and grabs it when the grip button is down.

use glam::Vec3;

use super::grab::Grab;
use super::state::{Grabbed, Grip, Hold, LastTick, PALM, Side, Target};
use super::{fist, reach, socket};
use crate::activity::{Activity, State};
use crate::space::Body;
use crate::{Id, Pose, Tick, World, joint, ticks};

/// For this long after it closes, a hand still catches an object that comes within reach.
const CATCH_WINDOW_TICKS: u32 = ticks(0.12);
/// How far from their body a player with no tracked hand can take what cannot be pulled, in metres.
const ARMS_LENGTH: f32 = 0.8;

/// Returns whether this hand is controlled by the head, as it is for a player with a gamepad or a
/// mouse.
///
/// The head stands in for the main hand whenever no tracked hand aims. While a hand holds
/// something, the answer stays as it was at the grab.
pub(super) fn is_by_head(tick: &Tick<'_>, grip: &Grip, side: Side) -> bool {
    let head_aims = side == Side::Right && tick.intent.aiming_hand.is_none();
    grip.hold.map_or(head_aims, |hold| hold.by_head)
}

/// Updates the target of a hand that holds nothing, and grabs the target if the hand is closed.
pub(super) fn target_and_grab(tick: &mut Tick<'_>, grip: &mut Grip, side: Side, is_tracked: bool) {
    let is_down = tick.intent.controls.buttons.grab[side as usize];
    let was_just_pressed = tick.intent.pressed.grab[side as usize];
    let by_head = is_by_head(tick, grip, side);
    let player = tick.world.player();
    let hand = player.world_from_play * grip.pose;
    let hand_from_fist = fist::hand_from_fist(tick.world, side);

    // Closing the hand opens a short window in which it still catches an arriving object.
    if was_just_pressed {
        grip.catch_ticks_left = CATCH_WINDOW_TICKS;
    } else if !is_down {
        grip.catch_ticks_left = 0;
    }

    let near_target = || {
        let head = player.world_from_head().pos;
        let fist = hand_from_fist.map(|fist| hand.transform(fist.pos));
        if by_head { None } else { reach::within_reach(tick.world, head, hand.pos, fist) }
    };
    // An open or closing hand can grab near or far. A hand that has just closed can still catch a
    // near object, and a hand that has been closed for longer grabs nothing.
    let was_already_closed = is_down && !was_just_pressed;
    grip.target = if !is_tracked {
        None
    } else if !was_already_closed {
        near_target().or_else(|| remote_target(tick, side, by_head))
    } else if grip.catch_ticks_left > 0 {
        near_target()
    } else {
        None
    };

    // A tracked hand that closes with nothing to grab makes a fist, until it opens or catches
    // something.
    let closed_on_nothing = (was_just_pressed || grip.is_a_fist) && grip.target.is_none();
    grip.is_a_fist = is_down && closed_on_nothing && is_tracked && !by_head;

    if is_down && let Some(target) = grip.target.take() {
        grip.hold = Some(new_hold(tick, target, hand, hand_from_fist));
        grip.catch_ticks_left = 0;

        let id = target.id;
        socket::take_out(tick.world, id);
        tick.world.update(id, |activity: &mut Activity| activity.enter(State::HELD));
        tick.events.push(Grabbed { id, hand: side });
    }
}

/// Returns the object that this hand's ray points at, for a distance grab.
fn remote_target(tick: &Tick<'_>, side: Side, by_head: bool) -> Option<Target> {
    let intent = &*tick.intent;
    let ray = match side {
        Side::Left => intent.left?,
        Side::Right => intent.aim,
    };

    reach::pointed_at(tick.world, ray, by_head, |id| {
        let is_held = tick.world.activity(id).state == State::HELD;
        let allows_pull = tick.world.get::<Grab>(id).is_some_and(|grab| grab.pull);
        !is_held
            && (allows_pull || (by_head && is_at_arms_length(tick.world, id)))
            && (tick.scene.registry.allows_distance_grab)(tick, side, id)
    })
}

/// Whether the player could take the object `id` without a step, if they had a tracked hand.
fn is_at_arms_length(world: &World, id: Id) -> bool {
    let player = world.player_body();
    world.solid(id).is_some_and(|object| {
        object.outline.gap_to(&player.outline).distance <= ARMS_LENGTH
            && object.bottom <= player.top + ARMS_LENGTH
            && object.top >= player.bottom - ARMS_LENGTH
    })
}

/// Creates the hold of a hand that grabs `target` in this tick. `hand` is the fingertip's
/// pose in world space, and `hand_from_fist` is the grip relative to it.
fn new_hold(tick: &Tick<'_>, target: Target, hand: Pose, hand_from_fist: Option<Pose>) -> Hold {
    let world = &*tick.world;
    let is_in_other_hand = world.activity(target.id).state == State::HELD;
    let Attachment { hand_from_thing, point } =
        attachment(world, target, hand, hand_from_fist, is_in_other_hand);
    let play_space = world.player().world_from_play;
    Hold {
        id: target.id,
        by_head: target.by_head,
        freedom: 0.0,
        hand_from_thing,
        point,
        grabbed_at_tick: tick.number,
        last_tick: LastTick { wanted: hand * hand_from_thing, hand, play_space },
        lag: Hold::NO_LAG,
    }
}

/// How an object sits in the hand that holds it.
pub(super) struct Attachment {
    pub hand_from_thing: Pose,
    /// The grip point, in the object's local space.
    pub point: Vec3,
}

impl Attachment {
    /// Moves the object without turning it, so that its grip point is at `destination`, which is
    /// relative to the fingertip.
    fn with_point_at(mut self, destination: Vec3) -> Self {
        self.hand_from_thing.pos = destination - self.hand_from_thing.rot * self.point;
        self
    }
}

/// Works out how `target` sits in a hand. `hand` is the fingertip's pose in world space, and
/// `hand_from_fist` is the grip relative to it, if the hand has one.
///
/// An object that has a joint, or that the other hand holds, stays where it is. Any other object
/// comes to the hand:
/// - One with a handle snaps that handle into the fist.
/// - One that is grabbed from a distance brings the point that was pointed at.
/// - One that is within reach brings its nearest point into the fist. For a hand that has no grip,
///   it instead keeps its current pose relative to the hand.
pub(super) fn attachment(
    world: &World,
    target: Target,
    hand: Pose,
    hand_from_fist: Option<Pose>,
    is_in_other_hand: bool,
) -> Attachment {
    let handle = world.get::<Grab>(target.id).and_then(|grab| grab.handle);
    if !is_in_other_hand && let Some(handle) = handle {
        let hand_from_thing = fist::hand_from_handle(hand_from_fist) * handle.inverse();
        return Attachment { hand_from_thing, point: handle.pos };
    }

    let pose = world.pose(target.id);
    let point = pose.inverse().transform(target.point);
    let in_place = Attachment { hand_from_thing: hand.inverse() * pose, point };
    if is_in_other_hand || joint::is_jointed(world, target.id) {
        return in_place;
    }

    if target.is_remote {
        // With no grip, the point goes halfway between the fingertip and the palm.
        let destination = hand_from_fist.map_or(PALM / 2.0, |fist| fist.pos);
        return in_place.with_point_at(destination);
    }
    let Some((fist, body)) = hand_from_fist.zip(world.get::<Body>(target.id)) else {
        return in_place;
    };
    let nearest = world.space.physics.nearest_point(body, pose, hand.transform(fist.pos));
    Attachment { point: pose.inverse().transform(nearest), ..in_place }.with_point_at(fist.pos)
}
