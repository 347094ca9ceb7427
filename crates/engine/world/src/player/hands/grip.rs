//! The hands' system. It tracks each hand, and then lets it grab, carry or release an object.

use glam::Vec3;

use super::state::{Grip, Hands, Hold, Side};
use super::{carry, custody, fist, gaze, nudge, release, socket, take, tool};
use crate::{DeviceInput, Hand, Id, Pose, Tick};

/// The most, in metres, that a hand's movement per tick can grow in one tick. Anything more is a
/// tracking glitch, and pushes nothing.
const MAX_STEP_INCREASE: f32 = 0.03;

/// One hand in one tick, in the play space. The default is a hand that is not tracked.
#[derive(Default)]
struct TrackedHand {
    fingertip: Option<Pose>,
    /// The pose and the velocity from which a throw is computed.
    at_grip: Option<Hand>,
    /// The grip pose relative to the fingertip, if the input has one.
    hand_from_fist: Option<Pose>,
}

impl TrackedHand {
    fn read(input: &DeviceInput, side: Side) -> Self {
        Self {
            fingertip: input.hand(side).map(|hand| hand.pose),
            at_grip: input.hand_at_grip(side),
            hand_from_fist: input.grips[side as usize],
        }
    }

    /// The virtual hand of a player who has no tracked hand.
    fn in_front_of(head: Pose) -> Self {
        let pose = Hold::virtual_hand(head);
        let at_grip = Some(Hand { pose, velocity: Vec3::ZERO });
        Self { fingertip: Some(pose), at_grip, hand_from_fist: None }
    }
}

/// Runs both hands for one tick, and then moves the objects that are socketed or held.
pub(crate) fn step(tick: &mut Tick<'_>) {
    let mut hands = tick.world.get::<Hands>(Id::PLAYER).unwrap_or_default();

    // The main hand goes first, so it leads if both hands grab one object in the same tick.
    for side in [Side::Right, Side::Left] {
        let grip = &mut hands.0[side as usize];
        let is_tracked = track(tick, grip, side);
        if grip.hold.is_some() {
            release::keep_or_release(tick, &mut hands, side, is_tracked);
        } else {
            take::target_and_grab(tick, grip, side, is_tracked);
        }

        let grip = &mut hands.0[side as usize];
        if is_tracked && take::is_by_head(tick, grip, side) {
            gaze::step(tick, grip);
        }
    }
    tool::step(tick, &mut hands);

    socket::forget_despawned(tick.world);
    custody::update(tick.world);
    carry::move_held_objects(tick.world, &mut hands);
    tick.world.set(Id::PLAYER, hands);
}

/// Records the hand's pose, advances its timers, and lets an empty hand push objects in its path.
/// Returns whether the hand is tracked.
///
/// For a player with no tracked hand, a virtual hand in front of the head is used instead. That
/// hand pushes nothing.
fn track(tick: &mut Tick<'_>, grip: &mut Grip, side: Side) -> bool {
    let input = tick.input;
    let player = tick.world.player();
    let by_head = take::is_by_head(tick, grip, side);
    let TrackedHand { fingertip, at_grip, hand_from_fist } = if !input.tracked {
        TrackedHand::default()
    } else if by_head {
        TrackedHand::in_front_of(player.play_from_head)
    } else {
        TrackedHand::read(&input, side)
    };

    // After a pause or a recentring the hand is somewhere else, which must not count as movement.
    let is_continuous = input.is_continuous;
    grip.swing.record(at_grip.filter(|_| is_continuous));

    // Take out the two states that last from tick to tick: the object that the hand was gently
    // pushing (`touched`), and the button that it was holding in (`press`). They are passed on
    // below if the hand can still push, and otherwise end here.
    let touched = grip.touched.take();
    let press = grip.press.take();
    grip.catch_ticks_left = grip.catch_ticks_left.saturating_sub(1);
    grip.follow_through_ticks_left = grip.follow_through_ticks_left.saturating_sub(1);

    let Some(pose) = fingertip else {
        grip.ticks_since_tracked = grip.ticks_since_tracked.map(|ticks| ticks.saturating_add(1));
        return false;
    };

    fist::track(tick.world, grip, side, hand_from_fist);

    let was_tracked = grip.ticks_since_tracked == Some(0);
    let step = pose.pos.distance(grip.pose.pos);

    // A step that is suddenly much longer than the last one is a tracking glitch.
    let is_real_motion = is_continuous && was_tracked && step <= grip.last_step + MAX_STEP_INCREASE;

    // A hand that has just let go of something is following through, and must not knock it away.
    let can_push = !by_head && grip.hold.is_none() && grip.follow_through_ticks_left == 0;
    if is_real_motion && can_push {
        let from = player.previous_world_from_play.transform(grip.pose.pos);
        let to = player.world_from_play.transform(pose.pos);
        grip.press = press;
        nudge::nudge(tick.world, grip, tick.intent.head.pos, [from, to], touched);
    }

    grip.pose = pose;
    grip.last_step = if was_tracked { step } else { 0.0 };
    grip.ticks_since_tracked = Some(0);
    true
}
